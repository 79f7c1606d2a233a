import pickle
import shlex

import openpyxl
import pytest

from belief_samples.model.files import Column, preview_network

TWO_QUESTIONS = "Name,Friend 1,Friend 2,Advisor\nAnn,Bo,Cy,Cy\nBo,Ann,,Cy\nCy,Ann,,Bo\n"


@pytest.fixture
def preview(tmp_path):
    def preview(content, **options):
        (tmp_path / "file").write_bytes(content.encode("cp1252"))
        return preview_network(tmp_path / "file", **options)

    return preview


def test_a_question_and_then_the_network(preview):
    first = preview(TWO_QUESTIONS)
    assert (first.loaded, first.error, first.question.option) == (None, None, "relation")
    assert first.outline.rows[:2] == [
        ["Name", "Friend 1", "Friend 2", "Advisor"],
        ["Ann", "Bo", "Cy", "Cy"],
    ]
    assert first.outline.columns[3] == Column("Advisor", "Advisor", ("Cy", "Bo"))
    assert first.outline.relations == ["friend", "advisor"]
    then = preview(TWO_QUESTIONS, **first.question.suggested.options)
    assert (then.loaded.network.nodes, then.loaded.report.n_edges) == (("Ann", "Bo", "Cy"), 4)
    assert (then.outline.source, then.outline.target) == (["Name"], ["Friend 1", "Friend 2"])


@pytest.mark.parametrize(
    "content",
    [
        TWO_QUESTIONS,
        "from,to\nZoë,Ann\n",
        "from;to;weight\na;b;1.250\n",
        "from,to,weight\na,b,-1\n",
        "wer,wen\na,b\nb,a\n",
        "0 1\n1 0\n",
        "Name,Age\nAnn,12\n",
    ],
)
def test_a_question_is_in_words_and_its_first_answer_leads_on(preview, content):
    question = preview(content).question
    for words in (question.text, *(choice.label for choice in question.choices)):
        assert not {"--", "="} & {words[k : k + n] for k in range(len(words)) for n in (1, 2)}
    assert preview(content, **question.choices[0].options).loaded
    assert str(pickle.loads(pickle.dumps(question))) == str(question)


def test_an_error_comes_with_the_rows(preview):
    broken = preview("from,to,weight\na,b,lots\n")
    assert broken.error == "line 2: 'lots' is not a finite number. Correct that cell."
    assert broken.outline.rows[1] == ["a", "b", "lots"]


def test_every_sheet_is_offered(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Autumn")):
        sheet.append(["from", "to"])
        sheet.append([sheet.title, "b"])
    book.save(tmp_path / "book.xlsx")
    assert preview_network(tmp_path / "book.xlsx").question.option == "sheet"
    outline = preview_network(tmp_path / "book.xlsx", sheet="autumn").outline
    assert (outline.sheets, outline.sheet, outline.rows[1][0]) == (
        ["Sheet", "Autumn"],
        "Autumn",
        "Autumn",
    )


def test_a_name_in_a_suggested_flag_stays_text_in_a_shell(asked):
    assert f"--weight {shlex.quote('$(cost)')}" in str(asked("from,to,$(cost)\na,b,2\n"))
