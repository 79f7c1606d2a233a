import pytest

from belief_samples.agents import InputError

ROWS = [[0, 1, 0, 0], [2.5, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
NAMES = ["Ann Lee", "Bob", "NA", "007"]


def expected(nodes):
    return {(nodes[i], nodes[j]): w for i, row in enumerate(ROWS) for j, w in enumerate(row) if w}


def text(head=None, side=None, mark=",", zero="0"):
    lines = [head] if head else []
    for index, row in enumerate(ROWS):
        lines.append(([side[index]] if side else []) + [str(w) if w else zero for w in row])
    return "".join(mark.join(line) + "\n" for line in lines)


def quoted(names):
    return [f'"{name}"' for name in names]


NUMBERS = ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        (text(), [0, 1, 2, 3]),
        (text(mark=" "), [0, 1, 2, 3]),
        (text(zero="NA"), [0, 1, 2, 3]),
        (text(zero="0.000e+00"), [0, 1, 2, 3]),
        (text(mark=";").replace(".", ","), [0, 1, 2, 3]),
        ("Who asks whom\n\n" + text(), [0, 1, 2, 3]),
        (text(["0", "1", "2", "3"]), [0, 1, 2, 3]),
        (text(["", *NUMBERS], NUMBERS), [1, 2, 3, 4]),
        (text(["id", *NUMBERS], NUMBERS), [1, 2, 3, 4]),
        (text(["0", *NUMBERS], NUMBERS), [1, 2, 3, 4]),
        (text(NUMBERS, NUMBERS, " "), [1, 2, 3, 4]),
        (text(quoted(["", "V1", "V2", "V3", "V4"]), quoted(NUMBERS)), [1, 2, 3, 4]),
        (text(["", *NAMES], NAMES), NAMES),
        (text(["", *NAMES], NAMES, "\t", zero=""), NAMES),
        (text(["ego / alter", *NAMES], NAMES, zero="-"), NAMES),
        (text(quoted(NAMES), quoted(NAMES), " "), NAMES),
        (text(quoted(["", "Ann.Lee", "Bob", "NA.", "X007"]), quoted(NAMES)), NAMES),
        (text(NAMES), NAMES),
        (text(["V1", "V2", "V3", "V4"]), ["V1", "V2", "V3", "V4"]),
        ("Advice,,,,\n,Advisers,,,\n" + text(["", *NAMES], NAMES), NAMES),
        (text(["", *NAMES], NAMES).replace("\n", ",checked\n"), NAMES),
        (",7B,7B,7C,7C\n" + text(["", *NAMES], NAMES), NAMES),
        (text(["", "0", "1", "2", "3"], ["11", "12", "13", "14"]), [11, 12, 13, 14]),
        (text(None, list("abcd")), list("abcd")),
    ],
)
def test_a_matrix_with_or_without_labels(read, content, nodes):
    result = read(content)
    assert result.nodes == nodes
    assert result.edges == expected(nodes)
    assert not result.report.cautions


def test_columns_are_matched_to_rows_by_label(read):
    assert set(read(",c,a,b\na,0,0,1\nb,x,,\nc,0,TRUE,0\n").edges) == {
        ("a", "b"),
        ("b", "c"),
        ("c", "a"),
    }


def test_the_grid_of_a_form(read):
    result = read("Timestamp,Name,Ask [b],Ask [c],Ask [a]\n1/1,a,Yes,No,\n1/1,b,,Yes,\n1/2,c,,,Yes")
    assert set(result.edges) == {("a", "b"), ("b", "c"), ("c", "a")}


def test_an_empty_diagonal_is_no_header(read):
    result = read(",1,0,0\n0,,1,0\n0,0,,1\n1,0,0,\n")
    assert set(result.edges) == {(0, 1), (1, 2), (2, 3), (3, 0)}


def test_ranks_with_a_missing_diagonal_have_no_header(read):
    result = read("NA,1,2,3\n2,NA,1,3\n1,3,NA,2\n3,1,2,NA\n")
    assert (result.nodes, len(result.edges), result.edges[0, 3]) == ([0, 1, 2, 3], 12, 3)
    assert read("NA,1,0\n0,NA,1\n1,0,NA\n").edges == {(0, 1): 1, (1, 2): 1, (2, 0): 1}


def test_two_agents_with_labels_are_a_matrix(read):
    assert read(",a,b\na,0,1\nb,3,0\n").edges == {("a", "b"): 1, ("b", "a"): 3}


def test_a_column_without_a_row_may_be_an_agent_who_did_not_answer(read, asked):
    content = ",a,b,c\na,0,1,1\nb,1,0,0\n"
    assert asked(content).option == "missing"
    assert read(content, missing=[]).nodes == read(content, layout="matrix").nodes == list("abc")
    assert read(content, missing="c").edges == {("a", "b"): 1, ("b", "a"): 1}


def test_ticked_boxes_that_hold_names_and_words_that_are_no_weights(read):
    content = "Name,Whom? - a,Whom? - b\na,,b\nb,,\n"
    assert read(content).edges == {("a", "b"): 1}
    assert read(content.replace(",,b", ",,Often")).edges == {("a", "b"): 1}
    with pytest.raises(InputError, match="line 2: 'Often'"):
        read(content.replace(",,b", ",2,Often"))


@pytest.mark.parametrize("header", ["a,b,c,Name", "Ask [a],Ask [b],Ask [c],Name"])
def test_the_names_may_come_last(read, header):
    result = read(header + "\n,x,,a\n,,x,b\nx,,,c\n")
    assert set(result.edges) == {("a", "b"), ("b", "c"), ("c", "a")}


def test_numbers_in_any_order_may_label_a_matrix_of_marks(read):
    result = read("0,3,1,2,4\n3,0,1,0,0\n1,0,0,0,1\n2,0,0,0,0\n4,0,0,1,0\n")
    assert set(result.edges) == {(3, 1), (1, 4), (4, 2)}


def test_totals_are_no_agents(read):
    result = read(",a,b,Total\na,0,1,1\nb,1,0,1\nTotal,1,1,2\n")
    assert result.edges == {("a", "b"): 1, ("b", "a"): 1}


def test_a_first_row_that_counts_up_may_be_values(read):
    assert read("0,1,2,3\n5,0,1,1\n2,1,0,7\n4,4,1,0\n").edges[0, 3] == 3


def test_a_column_of_text_is_no_agent(read):
    assert set(read(",sex,a,b\na,F,0,1\nb,M,0,0\n").edges) == {("a", "b")}


def test_two_grids_in_a_form_are_two_relations(read, asked):
    content = "Name,Age,Like [a],Like [b],Avoid [a],Avoid [b]\na,12,,x,,\nb,13,,,x,\n"
    assert [choice.options["relation"] for choice in asked(content).choices][:2] == [
        "Like",
        "Avoid",
    ]
    assert read(content, relation="Avoid").edges == {("b", "a"): 1}


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ("0 1 0 0 10|1 0 0 0 10|0 0 0 0 10|9 9 9 9 10|10 10 10 10 10", [9, 10]),
        ("0 1 0 0 0|1 0 0 9 0|0 0 0 0 0|0 0 9 0 0|0 0 0 0 0", [9]),
        ("0 1 0 0 0|1 0 0 0 0|6 6 0 6 6|0 0 0 0 0|0 0 0 0 0", [6]),
    ],
)
def test_large_values_that_stand_apart_may_be_codes(read, asked, rows, codes):
    content = rows.replace("|", "\n")
    assert asked(content).suggested.options == {"missing": codes}
    assert read(content, missing=codes).edges == {(0, 1): 1, (1, 0): 1}
    assert max(read(content, missing=[]).edges.values()) == codes[-1]


@pytest.mark.parametrize("header", ["", "wer,wen,mails,calls,visits\n"])
@pytest.mark.parametrize("n_rows", [5, 6])
def test_a_wide_table_of_interactions_is_no_matrix(read, asked, header, n_rows):
    rows = ["1,2,4,0,2", "2,3,1,1,0", "3,1,7,0,0", "1,3,2,5,1", "2,1,3,0,4", "3,2,1,1,1"]
    content = header + "\n".join(rows[:n_rows])
    assert asked(content).choices
    assert read(content, source=1, target=2, weight=3).edges[3, 1] == 7


@pytest.mark.parametrize(
    "content", ["0 1\n1 0\n", "0,1,1\n1,0,1\n1,1,0\n", "a,b,c\n0,1,1\n1,0,1\n1,1,0"]
)
def test_a_small_square_could_be_either(read, content):
    with pytest.raises(InputError, match=r"(?s)--layout matrix.*--layout edges"):
        read(content)
    assert read(content, layout="matrix").report.format.startswith("adjacency matrix")
    assert read(content, layout="edges").report.format.startswith("edge list")


def test_fractions_cannot_be_agents(read):
    assert read("0.5 0.5\n0.25 0.75\n").edges[1, 0] == 0.25


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,0,1,0\n1,0,1,0,0\n0,1,0,1\n1,0,1,0,1\n0,0,0,1,0\n", "line 3"),
        ("0,1,0,1,0\n1,0,1,0,0\n0,1,0,1,0,1\n1,0,1,0,1\n0,0,0,1,0\n", "line 3"),
        ("0,1,0,1,0\n1,0,1,0,0\n0,1,0,1,1\n1,0,1,0,1\n", "not a square"),
        ("0,1,0,1,0\n1,0,1,0,0\n0,1,0,1,1\n" * 2, "not a square"),
        ("0,.1,0,3,0\n1,0,1,0,0\n0,7,0,1,1\n1,0,1,0,1\n", "not a square"),
        (",x,y,z\na,0,1,0\nb,1,0,0\nc,1,1,0\nd,0,0,1\n", "not a square"),
        (",a,b,c\na,0,1,0\nb,1,0,one\nc,1,1,0\n", "line 3: 'one'"),
        (",a,b,c\na,0,1,0\nb,1,0,-1\nc,1,1,0\n", "(?s)line 3.*--negative drop"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nd,1,1,0\n", r"rows without a column \('d'\)"),
        (",a,b,b\na,0,1,0\nb,1,0,1\nb,1,1,0\n", "more than one row"),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\nSource: me,,,\n", "no column: 'Source: me'"),
    ],
)
def test_a_broken_matrix_is_not_read_as_a_list(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
