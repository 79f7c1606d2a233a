import openpyxl
import pytest

from belief_samples.agents import InputError

TIES = [["From", "To", "Weight"], ["007", "NA", 1.234], ["NA", "Lee, Ann", 2]]
EDGES = {("007", "NA"): 1.234, ("NA", "Lee, Ann"): 2}
NOTES = [["Collected in spring"], ["Do not share"]]


def workbook(**sheets):
    def write(path):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(path)

    return write


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": TIES},
        {"Data": [["Advice survey"], [], *([None, *row] for row in TIES)]},
        {"Notes": NOTES, "Data": TIES, "Empty": []},
        {
            "Class": [["Name", "Age", "Town"], *(["Ann" * k, 12, "Ely"] for k in (9, 8))],
            "Data": TIES,
        },
        {"Nodes": [["Id", "Label"], [1, "a"], [2, "b"]], "Edges": TIES},
        {
            "Data": [
                [None, "007", "NA", "Lee, Ann"],
                ["007", 0, 1.234],
                ["NA", None, 0, 2],
                ["Lee, Ann"],
            ]
        },
    ],
)
def test_the_sheet_with_the_network_is_found(read, sheets):
    assert read(workbook(**sheets), "book.xlsx").edges == EDGES


def test_two_networks_need_a_choice(read):
    book = workbook(Spring=TIES, Autumn=[["from", "to"], [1, 2]])
    with pytest.raises(InputError, match=r"(?s)'Spring' and 'Autumn' could each.*--sheet Spring"):
        read(book, "book.xlsx")
    assert read(book, "book.xlsx", sheet="autumn").edges == {(1, 2): 1}
    with pytest.raises(InputError, match="Did you mean 'Autumn'"):
        read(book, "book.xlsx", sheet="Autum")


def test_names_on_separate_lines_of_a_cell(read):
    book = workbook(Form=[["Name", "Asks"], ["Ann Lee", "Bo\nCy"], ["Bo", "Cy\r\nAnn Lee"], ["Cy"]])
    assert len(read(book, "book.xlsx").edges) == 4


def test_a_bad_cell_is_reported_with_its_sheet_and_row(read):
    with pytest.raises(InputError, match=r"sheet 'Data', row 6: '#DIV/0!'"):
        read(workbook(Data=[[], [], *TIES, ["a", "b", "#DIV/0!"]], Notes=NOTES), "book.xlsx")


def test_a_stray_far_cell_is_refused_without_filling_memory(read):
    def write(path):
        book = openpyxl.Workbook()
        book.active["A1"], book.active["XFD1048576"] = "from", "x"
        book.save(path)

    with pytest.raises(InputError, match="far from the table"):
        read(write, "book.xlsx")
