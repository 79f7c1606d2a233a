"""One class, as forms and programs export it. Each file is read right, or raises a question."""

import csv
import io

import pytest

ASKS = {"Ann": ["Bo", "Cy"], "Bo": ["Cy", "Di"], "Cy": ["Di"], "Di": ["Ed", "Ann"], "Ed": ["Ann"]}
TIES = [(name, other) for name, others in ASKS.items() for other in others]
LAST = dict(zip(ASKS, ["Lee", "Chen", "Diaz", "Roy", "Kim"], strict=True))
NUMBER = {name: k for k, name in enumerate(ASKS, 1)}
AVOIDS = dict(zip(ASKS, ["Ed", "Ann", "Bo", "Cy", "Di"], strict=True))


def table(header, rows, mark=","):
    text = io.StringIO()
    csv.writer(text, delimiter=mark).writerows(
        [*(row.split("|") for row in header.split("\n")), *rows]
    )
    return text.getvalue()


def form(header, row, mark=",", between=", ", spell=str, blank=""):
    """`row` has a field for each column: her name, her answers, or one of them."""
    rows = []
    for k, (name, others) in enumerate(ASKS.items(), 1):
        first, second = [*map(spell, others), blank][:2]
        fields = {
            "k": k,
            "name": name,
            "last": LAST[name],
            "own": spell(name),
            "avoids": spell(AVOIDS[name]),
        }
        fields |= {"all": between.join(map(spell, others)), "a": first, "b": second}
        fields |= {"time": f"3/9/2026 10:0{k}:11", "rating": k % 3 + 1}
        rows.append(row.format(**fields).split("|"))
    return table(header, rows, mark)


def ties(header, row, mark=",", spell=str):
    rows = (
        row.format(k=k, a=spell(a), b=spell(b), t=20 * k + 100) for k, (a, b) in enumerate(TIES)
    )
    return table(header, [row.split("|") for row in rows], mark).lstrip('"\r\n')


def numbered(name):
    return str(NUMBER[name])


def full(name):
    return f"{name} {LAST[name]}"


def last_first(name):
    return f"{LAST[name]}, {name}"


def address(name):
    return f"{name.lower()}@example.org"


IDS = '{"ImportId":"startDate"}|{"ImportId":"progress"}|{"ImportId":"QID1"}|{"ImportId":"QID2"}'
QUALTRICS = "StartDate|Progress|Q1|Q2\nStart Date|Progress|Your name|Whom do you ask?"


@pytest.mark.parametrize(
    ("content", "spell"),
    [
        (form("Timestamp|Your name|Class|Whom do you ask?", "{time}|{name}|7B|{all}"), str),
        (
            form(
                "Timestamp|Score|Name|Whom?|How sure?|Comments", "{time}|0|{name}|{all}|{rating}|ok"
            ),
            str,
        ),
        (form("Timestamp|Whom do you ask?|Your name", "{time}|{all}|{name}"), str),
        (
            form("Timestamp|Email Address|Name|Whom?", "{time}|{own}|{name}|{all}", spell=address),
            address,
        ),
        (form("Zeitstempel|Klasse|Wer bist du|Rat", "{time}|7b|{name}|{all}", ";"), str),
        (
            form(
                "Horodateur|Nom|Ami 1|Ami 2|Âge", "{time}|{name}|{a}|{b}|12", ";", blank="personne"
            ),
            str,
        ),
        (
            form(
                "ID|Start time|Email|Name|Your name|Mood|Whom?",
                "{k}|{time}|anonymous|{name}|{name}|{rating}|{all};",
                between=";",
            ),
            str,
        ),
        (
            form(
                "ID|Start time|Name|Whom?", "{k}|{time}|{own}|{all};", between=";", spell=last_first
            ),
            last_first,
        ),
        (form(QUALTRICS, "{time}|100|{name}|{all}", between=","), str),
        (form(f"{QUALTRICS}\n{IDS}", "{time}|100|{name}|{all}", between=","), str),
        (
            form(f"{QUALTRICS}\n{IDS}", "{time}|100|{own}|{all}", between=";", spell=numbered),
            NUMBER.get,
        ),
        (
            form(
                "Respondent ID|Start Date|Name|Whom?|\n||Open-Ended Response|1|2",
                "11{k}|{time}|{name}|{a}|{b}",
            ),
            str,
        ),
        (form("Whom do you ask?|Name", "{all}|{name}"), str),
        (form("Respondent ID|Name|Whom?|\n|Response|1|2", "11{k}|{name}|{a}|{b}"), str),
        (form("Timestamp|Name|Whom?|Score", "{time}|{name}|{all}|{rating}"), str),
        (form("Name|Whom?", "{own}|{all}", spell=last_first), last_first),
        (form("Name|Erste Wahl|Zweite Wahl", "{name}|{a}|{b}", ";"), str),
        (ties("ego|wave_no|peer", "{a}|1|{b}", spell=numbered), NUMBER.get),
        (form("Name|Best friend|Second friend", "{name}|{a}|{b}"), str),
        (
            form("Name|Who is your best friend?|Who is your second best friend?", "{name}|{a}|{b}"),
            str,
        ),
        (form("Pupil|Gender|1st choice|2nd choice", "{name}|F|{a}|{b}", blank="N/A"), str),
        (form("Name|Q2_1|Q2_2", "{name}|{a}|{b}", "\t", blank="-"), str),
        (form("Name|Friend 1|Friend 2", "{name}|{a}|{b}", spell=str.upper, blank="none"), str),
        (form("Name|Asks", "{name}|{all}", between="\n"), str),
        (form("Name|Asks", "{name}|{all}", between=" and "), str),
        (form("Name|Asks", "{name}|{all}", between=" / "), str),
        (form("Name|Asks", "{name}|{all}", between=" "), str),
        (form("id|friends", "{own}|{all}", between=" ", spell=numbered), NUMBER.get),
        ("Class 7B\n\n" + form(f"{QUALTRICS}\n{IDS}", "{time}|100|{name}|{all}"), str),
        (form("First name|Last name|Friend 1|Friend 2", "{name}|{last}|{a}|{b}", spell=full), full),
        (form("Nachname|Vorname|Wen fragst du?", "{last}|{name}|{all}", ";", spell=full), full),
        (
            form("id|name|age|friend1|friend2", "{k}|{name}|{rating}|{a}|{b}", spell=numbered),
            NUMBER.get,
        ),
        (form("Respondent ID|Name|Nominees", "{k}|{name}|{all}"), str),
        (form("Start|End|Name|Whom?", "{time}|{time}|{name}|{all}"), str),
        (ties("start_time|end_time|one|other", "{t}|{t}|{a}|{b}"), str),
        (ties("time|receiver|sender", "{t}|{b}|{a}"), str),
        (ties("Shared Name|Shared Interaction", "{a} (pp) {b}|pp"), str),
        (ties("SUID|interaction|name|selected", "{t}|pp|{a} (pp) {b}|false"), str),
        (ties("from|to", "{a}|{b}", "\t").replace("Di\tEd", "Di Ed"), str),
        (ties("from|to", "{a}|{b}", "\t").replace("from\tto\r\nAnn\tBo", "Ann Bo"), str),
    ],
)
def test_a_file_with_one_reading_is_read(read, content, spell):
    result = read(content)
    assert set(result.nodes) == set(map(spell, ASKS))
    assert result.edges == {(spell(a), spell(b)): 1 for a, b in TIES}
    assert "--" not in str(result.report)


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (form("Name|Friend 1|Friend 2|Advisor 1", "{name}|{a}|{b}|{avoids}"), "relation"),
        (form("Name|Best friend|Next friend|Worst friend", "{name}|{a}|{b}|{avoids}"), "relation"),
        (
            form(
                "Timestamp|Name|Whom do you like?|Whom do you avoid?",
                "{time}|{name}|{all}|{avoids}",
            ),
            "relation",
        ),
        (form("Name|Q2|Q3", "{name}|{all}|{avoids}"), "relation"),
        (form("Name|Friends wave 1|Friends wave 2", "{name}|{all}|{avoids}"), "relation"),
        (form("Name|Friends (school)|Friends (home)", "{name}|{all}|{avoids}"), "relation"),
        (form("id|friend1|friend2|enemy", "{own}|{a}|{b}|{avoids}", spell=numbered), "relation"),
        (form("id|friend1|friend2", "{own}|{a}|{b}", spell=numbered, blank="0"), "missing"),
        (form("id|friend1|friend2", "{own}|{a}|{b}", spell=numbered, blank="-99"), "missing"),
        (form("Name|Friend 1|Friend 2", "{name}|{a}|{b}", blank="I don't know"), "missing"),
        (form("Name|Friend 1|Friend 2", "{name}|{a}|{b}", blank="Bo (a bit)"), "missing"),
        (form("Name|Friend 1|Friend 2", "{name}|{a}|{b}", blank="sometimes Bo"), "missing"),
        (
            form("Time|Name|Class|Whom?", "{time}|{name}|7B|{all}") + "3/9/2026,Ed,7B,Ann\n",
            "relation",
        ),
        (ties("ego|batch|peer", "{a}|1|{b}", spell=numbered), "source"),
        ("1,2,3\n2,3,4\n3,4,\n4,5,1\n5,1,\n", "source"),
        (form("id|grade|friend1|friend2", "{k}|{rating}|{a}|{b}", spell=numbered), "relation"),
        (ties("room|who|whom", "R{k}|{a}|{b}"), "source"),
        (ties("", "{a}|1|{b}", " ", spell=numbered), "source"),
        (ties("", "{t}|{a}|{b}", " "), "source"),
        (ties("", "{a}|asks|{b}", "\t"), "source"),
    ],
)
def test_a_file_with_more_readings_asks_and_suggests_the_right_one(read, asked, content, option):
    question = asked(content)
    assert question.option == option
    edges = read(content, **question.suggested.options).edges
    assert edges in (dict.fromkeys(TIES, 1), {(NUMBER[a], NUMBER[b]): 1 for a, b in TIES})


@pytest.mark.parametrize(
    "content",
    [
        form("Name|Age|Gender", "{name}|1{rating}|F"),
        form("Name|Class", "{name}|7B"),
        form("Timestamp|Your name|Class|Whom?", "{time}||7B|{all}"),
        "Name,Nickname\nAnn,Annie\nBo,Bo\nCy,Cyrus\n",
        "First name,Last name\nAnn,Lee\nLee,Chen\nCy,Diaz\n",
        form("Timestamp|Your name|Year group", "{time}|{name}|7{rating}"),
        form("Id|Label", "{k}|{name}"),
        form("Id|Label|timeset|degree", "{k}|{name}||{rating}"),
        form("ID|Age", "{k}|{rating}"),
        form("ID|Start time|How do you feel?", "{k}|{time}|{rating}"),
        form("First name|Last name|Town", "{name}|{last}|Ely"),
        "person,club\n1,11\n2,12\n3,13\n3,11\n",
    ],
)
def test_a_roster_is_no_network(asked, content):
    assert asked(content).option == "source"


def test_ratings_beside_numbered_friends_are_no_question(read):
    rows = [[k, k % 5 + 1, k % 20 + 1, (k + 2) % 20 + 1] for k in range(1, 21)]
    edges = read(table("id|mood|friend1|friend2", rows)).edges
    assert set(edges) == {(row[0], friend) for row in rows for friend in row[2:]}


def test_ids_from_zero_are_not_marks(read):
    assert len(read("ego,nominee1,nominee2\n0,1,2\n1,0,2\n2,0,1\n").edges) == 6


def test_a_pupil_who_was_absent_is_an_agent(read):
    result = read("Name,Friend 1,Friend 2\nAnn,Bo,\nBo,Ann,Flo\n")
    assert set(result.edges) == {("Ann", "Bo"), ("Bo", "Ann"), ("Bo", "Flo")}
    assert "These agents are named, but have no row: 'Flo'." in result.report.notes


def test_columns_can_be_chosen_by_code_by_question_and_several_at_once(read):
    content = form(QUALTRICS, "{time}|100|{name}|{all}")
    assert set(read(content, source="Q1", target="Whom do you ask?").edges) == set(TIES)
    content = form("A|B|C|D", "{name}|{last}|{a}|{b}", spell=full)
    chosen = read(content, source=["A", "B"], target=[3, "D"])
    assert set(chosen.edges) == {(full(a), full(b)) for a, b in TIES}


def test_and_separates_names_also_where_someone_answered_twice(read):
    rows = [["Ann Lee", "Bo Chen, Cy Diaz"], ["Bo Chen", "Ann Lee"], ["Ann Lee", "Bo Chen"]]
    content = table("Your name|Whom do you ask?", [*rows, ["Cy Diaz", "Ann Lee and Bo Chen"]])
    loaded = read(content, relation="all")
    assert loaded.nodes == ["Ann Lee", "Bo Chen", "Cy Diaz"]
    assert {("Cy Diaz", "Ann Lee"), ("Cy Diaz", "Bo Chen")} <= loaded.edges.keys()
