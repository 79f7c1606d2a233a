"""Kinds of tie, waves and repeated answers are merged only on request."""

import pytest

from belief_samples.agents import InputError

LIKES = [("Ann", "Bo"), ("Ann", "Cy"), ("Bo", "Cy"), ("Bo", "Di"), ("Cy", "Di"), ("Di", "Ann")]
OTHER = [("Ann", "Di"), ("Bo", "Ann"), ("Cy", "Bo"), ("Di", "Cy")]
LATER = LIKES[:3] + OTHER
NAMES = ["Ann", "Bo", "Cy", "Di"]


def rows(ties, *cells):
    return "".join(",".join([*tie, *cells]) + "\n" for tie in ties)


def grid(header, cell):
    lines = (",".join([a, *(cell((a, b)) for b in NAMES)]) for a in NAMES)
    return "\n".join([",".join(["Name", *map(header.format, NAMES)]), *lines])


@pytest.mark.parametrize("options", [{}, {"source": 1, "target": 2}])
@pytest.mark.parametrize(
    ("column", "first", "second", "ties"),
    [
        ("Label", "likes", "dislikes", OTHER),
        ("feeling", "warm", "cold", OTHER),
        ("sign", "+", "-", OTHER),
        ("type", "friend", "enemy", OTHER),
        ("wave", "2", "1", OTHER),
        ("time", "T1", "T2", OTHER),
        ("year", "2025", "2026", LATER),
        ("date", "2025-09-01", "2026-03-01", LATER),
        ("Messung", "1", "2", LATER),
    ],
)
def test_a_column_that_sorts_the_ties(read, asked, options, column, first, second, ties):
    content = f"source,target,{column}\n" + rows(LIKES, first) + rows(ties, second)
    assert asked(content, **options).suggested.options == {"relation": first}
    assert read(content, relation=first, **options).edges == dict.fromkeys(LIKES, 1)
    assert read(content, relation=second, **options).edges == dict.fromkeys(ties, 1)
    assert read(content, relation="all", **options).edges == dict.fromkeys(LIKES + ties, 1)


def test_unnamed_numbers_that_tell_a_pairs_rows_apart_are_waves_or_weights(read, asked):
    content = rows(LIKES, "1") + rows(LATER, "2")
    first, *_, last = asked(content).choices
    assert read(content, **first.options).edges == dict.fromkeys(LIKES, 1)
    assert read(content, **last.options).edges["Ann", "Bo"] == 3


def test_days_are_noticed_however_far_apart_a_pairs_rows_are(asked):
    days = (
        f"{k} {(k * k + 1) % 6000} {(k * day) % 97 + 1}\n" for day in (3, 5) for k in range(6000)
    )
    assert asked("".join(days)).suggested.options == {"unweighted": True}


def test_columns_that_describe_one_end_and_rows_without_a_tie_are_no_relations(read):
    form = dict(zip(NAMES, ["7B", "7B", "7C", "7C"], strict=True))
    content = "from,to,a,b,type\n" + "".join(
        f"{a},{b},{form[a]},{form[b]},asks\n" for a, b in LIKES + OTHER
    )
    result = read(content + "Ed,,,,\n")
    assert (len(result.nodes), result.edges) == (5, dict.fromkeys(LIKES + OTHER, 1))


@pytest.mark.parametrize(
    "content",
    [
        "from,to,type,wave\n"
        + rows(LIKES, "friend", "1")
        + rows(OTHER, "enemy", "1")
        + rows(LATER, "friend", "2"),
        "Name,Wave,Friend 1,Friend 2,Enemy\nAnn,1,Bo,Cy,Di\nBo,1,Cy,Di,Ann\nCy,1,Di,,Bo\n"
        "Di,1,Ann,,Cy\nAnn,2,Di,,Bo\nBo,2,Ann,,Cy\n",
    ],
)
def test_a_relation_and_then_a_wave(read, asked, content):
    then = asked(content, **asked(content).suggested.options)
    assert then.suggested.options == {"relation": ["friend", "1"]}
    assert read(content, **then.suggested.options).edges == dict.fromkeys(LIKES, 1)
    with pytest.raises(InputError, match="no relation 'spring'"):
        read(content, relation=["friend", "1", "spring"])


def test_someone_who_answers_twice(read, asked):
    content = "Name,Whom?\nAnn,Di\nBo,Cy;Di\nCy,Di\nDi,Ann\nAnn,Bo;Cy\n"
    assert read(content, **asked(content).suggested.options).edges == dict.fromkeys(LIKES, 1)
    assert set(read(content, relation="all").edges) == {*LIKES, ("Ann", "Di")}


@pytest.mark.parametrize("header", ["{}", "How often? [{}]"])
def test_the_words_in_a_grid_are_its_relations(read, asked, header):
    content = grid(header, lambda tie: "Often" if tie in LIKES else "Never")
    assert read(content, **asked(content).suggested.options).edges == dict.fromkeys(LIKES, 1)
    ticked = grid(header, lambda tie: "\u2713" if tie in LIKES else "")
    assert read(ticked).edges == dict.fromkeys(LIKES, 1)


def test_labels_on_the_edges_of_a_graph(read, asked):
    def gml(label):
        edges = (
            f'edge [ source "{a}" target "{b}" label "{label(a, b)}" ]' for a, b in LIKES + OTHER
        )
        return f"graph [ directed 1 {' '.join(edges)} ]"

    content = gml(lambda *tie: "likes" if tie in LIKES else "dislikes")
    assert set(read(content, **asked(content).suggested.options).edges) == set(LIKES)
    assert set(read(gml("{} to {}".format)).edges) == {*LIKES, *OTHER}
