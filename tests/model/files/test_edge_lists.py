import bz2
import gzip
import re

import pytest

from belief_samples.agents import InputError
from belief_samples.model import SocialLearningModel, read_network
from belief_samples.model.files import NetworkFileWarning

CLEAN = "source,target,weight\nAnn,Bob,0.5\nBob,Zoë,2\nZoë,Ann,1500.25\n"
WEIGHTED = {("Ann", "Bob"): 0.5, ("Bob", "Zoë"): 2, ("Zoë", "Ann"): 1500.25}
NAMED = dict.fromkeys(WEIGHTED, 1)
RING = {(1, 2): 1, (2, 3): 1, (3, 4): 1, (4, 1): 1}


def both_ways(edges):
    return edges | {(b, a): weight for (a, b), weight in edges.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        bz2.compress(CLEAN.encode()),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",\n", "\n,,\n")),
        *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", "   ", ", ", " ; ")),
        *(CLEAN.replace(",", mark).replace(".", ",") for mark in (";", "\t", " ")),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("1500.25", "1.500,25"),
        CLEAN.replace("1500.25", '"1,500.25"'),
        CLEAN.replace("0.5", "5E-01"),
        CLEAN.replace("Bob,Zoë", "Bob,Zoe\u0308"),
        CLEAN.replace("source,target,weight", " SOURCE , Target ,Weight (hours)"),
        CLEAN.replace("source,target,weight", "From,To,Strength"),
        CLEAN.replace("source,target,weight", "# source, target, weight"),
        CLEAN.replace("source,target,weight", "#source,target,weight"),
        CLEAN.replace("source,target,weight", "Wer,Wen,Gewicht"),
        CLEAN.removeprefix("source,target,weight\n"),
        "Advice survey, spring\n\n" + CLEAN,
        "Advice survey,,\n,,\n" + CLEAN,
        "Advice survey\n" + CLEAN.removeprefix("source,target,weight\n"),
        "Advice survey, spring, 2nd wave\n" + CLEAN.replace(",", ";"),
        "Advice in our class this spring\n\n" + CLEAN.replace(",", " "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "```csv\n" + CLEAN + "```\n",
        "weight,target,source\n0.5,Bob,Ann\n2,Zoë,Bob\n1500.25,Ann,Zoë\n",
        # R's write.csv and write.table, pandas, and networkx's write_edgelist
        '"","from","to","weight"\n"1","Ann","Bob",0.5\n"2","Bob","Zoë",2\n"3","Zoë","Ann",1500.25',
        '"from" "to" "weight"\n"1" "Ann" "Bob" 0.5\n"2" "Bob" "Zoë" 2\n"3" "Zoë" "Ann" 1500.25',
        ",who,whom,value\n0,Ann,Bob,0.5\n1,Bob,Zoë,2\n2,Zoë,Ann,1500.25\n",
        "Ann Bob {'weight': 0.5}\nBob Zoë {'a': 1, 'weight': 2}\nZoë Ann {'weight': 1500.25}\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    result = read(content)
    assert result.nodes == ["Ann", "Bob", "Zoë"]
    assert result.edges == WEIGHTED
    assert not result.report.cautions


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n3 4\n4 1\n",
        "1 2\n2\t3\n3  4\n 4 1 \n",
        "1 2 # first\n2 3\n#3 1\n3 4\n% fourth\n4 1\n",
        "1.0,2.0\n2,3\n3,4\n4,1\n",
        "1.000e+00 2.000e+00\n2.000e+00 3.000e+00\n3.000e+00 4.000e+00\n4.000e+00 1.000e+00\n",
        "1 2 {}\n2 3 {}\n3 4 {}\n4 1 {}\n",
        "1,2,,,\n2,3,,,\n3,4,,,\n4,1,,,\n",
        "# Directed graph: x\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t4\n4\t1\n",
        "Friendship network\n1 2\n2 3\n3 4\n4 1\n",
        "Wave 1\n\n1 2\n2 3\n3 4\n4 1\n",
        "Friends in the third year\nspring\na b\n1 2\n2 3\n3 4\n4 1\n",
        "id_1,id_2\n1,2\n2,3\n3,4\n4,1\n",
        "numeric_id_1,numeric_id_2\n1,2\n2,3\n3,4\n4,1\n",
        '"","V1","V2"\n"1",2,3\n"2",1,2\n"3",3,4\n"4",4,1\n',
        ",0,1\n0,1,2\n1,2,3\n2,3,4\n3,4,1\n",
        "time,i,j\n20,1,2\n40,2,3\n40,3,4\n60,4,1\n",
        "ego,alter\n1,2\n2,3\n3,4\n4,1\n4,NA\n",
        "% asym unweighted\n1 2\t1\t1200000000\n2 3\t1\t1200000001\n3 4\t1\t1200000002\n4 1\n",
    ],
)
def test_numbered_agents_become_sorted_integers(read, content):
    result = read(content)
    assert (result.nodes, result.edges) == ([1, 2, 3, 4], RING)
    assert not result.report.cautions


@pytest.mark.parametrize(
    "content",
    [
        "Ann Bob\nBob Zoë\nZoë Ann\n",
        "Ann,Bob\nBob,Zoë\nZoë,Ann\nAnn,Bob\n",
        "Respondent,Best friend\nAnn,Bob\nBob,Zoë\nZoë,Ann\n",
        "alter_id,ego_id\nBob,Ann\nZoë,Bob\nAnn,Zoë\n",
        "Class 3b,\nYour name,Who helps you?\nAnn,Bob\nBob,Zoë\nZoë,Ann\n",
        "Timestamp,Your name,Whom do you ask?\n1/2/24,Ann,Bob\n1/2/24,Bob,Zoë\n1/3/24,Zoë,Ann\n",
        "from,to,year\nAnn,Bob,2001\nBob,Zoë,2005\nZoë,Ann,1999\n",
        "from,to,note\nAnn,Bob,kin\nBob,Zoë,mutual\nZoë,Ann,work\n",
        "ego,alter,asks\nAnn,Bob,1.0E+00\nAnn,Zoë,0\nBob,Ann,NA\nBob,Zoë,1\nZoë,Ann,1\nZoë,Bob,0\n",
        "ego,alter,asks\nAnn,Bob,Yes\nAnn,Zoë,No\nBob,Ann,\nBob,Zoë,Yes\nZoë,Ann,TRUE\n",
        "Ann,Bob,1\nAnn,Zoë,0\nBob,Ann,NA\nBob,Zoë,1\nZoë,Ann,1\nZoë,Bob,0\n",
        "id,name,friend\n1,Ann,Bob\n2,Bob,Zoë\n3,Zoë,Ann\n",
        "name,other,friend\nAnn,Bob,1\nAnn,Zoë,0\nBob,Zoë,1\nZoë,Ann,1\n",
        "Ann,Bob,01.02.2020\nBob,Zoë,03.02.2020\nZoë,Ann,03.02.2020\n",
        "id,name,friend1,friend2\n1,Ann,Bob,NA\n2,Bob,,Zoë\n3,Zoë,Ann,-\n",
    ],
)
def test_survey_exports(read, content):
    result = read(content)
    assert (result.nodes, result.edges) == (["Ann", "Bob", "Zoë"], NAMED)
    assert not result.report.cautions


def test_ticked_boxes_in_one_cell_are_several_ties(read):
    result = read('Name,Whom do you ask?\nAnn,"Bob, Cy"\nBob,Ann\nCy,\n')
    assert result.edges == {("Ann", "Bob"): 1, ("Ann", "Cy"): 1, ("Bob", "Ann"): 1}


def test_semicolons_between_answers_are_not_the_separator(read):
    result = read("Name,Whom do you ask?\nAnn,Bob;Cy\nBob,Ann;Cy\nCy,Ann;Bob\n")
    assert (result.nodes, len(result.edges)) == (["Ann", "Bob", "Cy"], 6)


def test_a_name_may_hold_the_separator(read):
    result = read('from,to\n"Lee, Ann","Roy, Bob"\n"Roy, Bob","Day, Cy"\n')
    assert result.nodes == ["Lee, Ann", "Roy, Bob", "Day, Cy"]


def test_adjacency_lists(read):
    result = read("1 2 3\n2 3\n3 1\n4\n", layout="lists")
    assert result.nodes == [1, 2, 3, 4]
    assert set(result.edges) == {(1, 2), (1, 3), (2, 3), (3, 1)}


def test_labels_and_isolated_agents_survive(read):
    result = read(
        "source,target,weight\n007,7,1\nNA,007,1\n7,NA,1\nnull,,\nJosé,#tag,0\n#tag,7,1\n"
    )
    assert result.nodes == ["007", "7", "NA", "null", "José", "#tag"]
    assert set(result.edges) == {("007", "7"), ("NA", "007"), ("7", "NA"), ("#tag", "7")}
    assert result.report.n_isolated == 2


def test_na_who_is_only_named_may_be_a_person(read, asked):
    content = "from,to\nAnn,Bob\nBob,NA\n"
    assert asked(content).suggested.options == {"missing": ["NA"]}
    assert read(content, missing=[]).nodes == ["Ann", "Bob", "NA"]
    assert read(content, missing="NA").nodes == ["Ann", "Bob"]


def test_spellings_in_a_list_are_merged_only_on_request(read, asked):
    content = "from,to\nAnn,Bob\nbob,Ann\n"
    assert asked(content).option == "ignore_case"
    assert set(read(content, ignore_case=True).edges) == {("Ann", "Bob"), ("Bob", "Ann")}
    assert read(content, ignore_case=False).nodes == ["Ann", "Bob", "bob"]


@pytest.mark.parametrize(
    "times",
    [
        (1999, 2004, 2001, 2020, 2003),
        (1.2e9, 1.1e9, 1.3e9, 1.25e9 + 0.5, 1.2e9),
        (46090, 46075, 46101, 46075, 46080),
        (0, 900, 1800, 2700, 3600),
        (1, 1, 2, 3, 3),
    ],
)
def test_an_unnamed_column_that_could_hold_times_is_asked_about(read, asked, times):
    ties = dict(zip([*RING, (1, 3)], times, strict=True))
    content = "".join(f"{a} {b} {time}\n" for (a, b), time in ties.items())
    assert asked(content).suggested.options == {"unweighted": True}
    assert read(content, unweighted=True).edges == dict.fromkeys(ties, 1)
    assert read(content, weight=3).edges == {tie: time for tie, time in ties.items() if time}
    assert read("from to count\n" + content).edges == read(content, weight=3).edges


def test_an_unknown_column_of_numbers_is_asked_about_unless_columns_are_chosen(read, asked):
    content = "from,to,emails\nAnn,Bob,4\nBob,Ann,9\n"
    assert asked(content).suggested.options == {"weight": "emails"}
    assert read(content, weight="emails").edges == {("Ann", "Bob"): 4, ("Bob", "Ann"): 9}
    assert set(read(content, source="from", target="to").edges.values()) == {1}


def test_a_list_without_cycles_suggests_mutual_ties(read):
    assert "made mutual" in str(read("".join(f"{k} {k + 1}\n" for k in range(12))).report)


@pytest.mark.parametrize("header", ["from,to,relation\n", "Source,Target,Type\n", ""])
def test_kinds_of_tie_are_merged_only_on_request(read, asked, header):
    content = header + "Ann,Bob,likes\nBob,Ann,likes\nBob,Cy,dislikes\n"
    choices = [choice.options["relation"] for choice in asked(content).choices]
    assert choices == ["likes", "dislikes", "all"]
    disliked = read(content, relation="Dislikes")
    assert (disliked.nodes, disliked.edges) == (["Ann", "Bob", "Cy"], {("Bob", "Cy"): 1})
    assert len(read(content, relation="all").edges) == 3
    assert len(read(content, relation=["likes", "dislikes"]).edges) == 3


@pytest.mark.parametrize("codes", [[9, "?"], "9,?"])
def test_codes_among_weights_are_no_ties(read, codes):
    content = "from,to,weight\n1,2,9.0\n2,9,?\n9,1,2\n"
    assert read(content, missing=codes).edges == {(9, 1): 2}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "mac_roman", "cp850", "utf_16_le"])
def test_encodings_go_by_pythons_names_too(read, encoding):
    assert read(CLEAN.encode(encoding), encoding=encoding).edges == WEIGHTED


def test_repeats_add_their_weights(read):
    result = read("from,to,weight\na,b,2\na,b,3\nb,a,1\n")
    assert result.edges == {("a", "b"): 5, ("b", "a"): 1}
    assert "Merged 1 repeated edge, and added up their weights." in result.report.notes


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("% sym unweighted\n1 2\n2 3\n3 4\n4 1\n", both_ways(RING)),
        ("%sym\n1 2\n2 3\n3 4\n4 1\n2 1\n", both_ways(RING)),
        ("# Undirected graph: x\n1\t2\n2\t3\n3\t4\n4\t1\n", both_ways(RING)),
        ("% sym posweighted\n1 2 3\n2 1 3\n1 1 5\n", {(1, 2): 3, (2, 1): 3, (1, 1): 5}),
        ("% sym posweighted\n1 2 3\n2 1 4\n1 1 5\n", {(1, 2): 7, (2, 1): 7, (1, 1): 5}),
        ("1,2,Undirected\n2,3,Directed\n", {(1, 2): 1, (2, 1): 1, (2, 3): 1}),
        ("% bip unweighted\n1 1\n2 1\n", both_ways({("L1", "R1"): 1, ("L2", "R1"): 1})),
        (
            "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,2\n2,3,Directed,1,,1\n",
            {(1, 2): 2, (2, 1): 2, (2, 3): 1},
        ),
    ],
)
def test_declared_direction_is_obeyed(read, content, expected):
    assert read(content).edges == expected


def test_konect_counts_isolated_nodes_and_reveals_a_cut_file(read):
    result = read("% asym unweighted\n% 2 4 4\n1 2\n2 4\n")
    assert (result.nodes, set(result.edges)) == ([1, 2, 3, 4], {(1, 2), (2, 4)})
    with pytest.raises(InputError, match="may be incomplete"):
        read("% asym unweighted\n% 3 4 4\n1 2\n2 4\n")


def test_options_change_the_network_and_say_so(read):
    content = "from,to,weight\na,b,2\nb,a,3\nb,c,4\nc,d,-1\n"
    turned = read(content, negative="drop", reverse=True)
    assert turned.edges == {("b", "a"): 2, ("a", "b"): 3, ("c", "b"): 4}
    assert "reversed" in str(turned.report)
    mutual = read(content, negative="absolute", mutual=True)
    assert mutual.edges == both_ways({("a", "b"): 3, ("b", "c"): 4, ("c", "d"): 1})
    assert "made mutual, adding 2 edges" in str(mutual.report)
    core = read(content, negative="drop", largest_component=True, unweighted=True)
    assert (core.nodes, core.edges) == (["a", "b"], both_ways({("a", "b"): 1}))
    assert "2 of 4 nodes" in str(core.report)


CONTACTS = "".join(f"{31220 + 500 * k} {k % 4} {(k + 1) % 4}\n" for k in range(12))


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("a,b,1\nb,c,-2\n", "line 2: the edge from 'b' to 'c' has the", {"negative": "drop"}),
        ("1 2 1\n2 3 1\n3 1 1\n", "could be a matrix or a list", {"layout": "edges"}),
        ("wer,wen\na,b\nb,a\n", "line 1 could be an edge, or a header", {"header": True}),
        ("a;b;1,250\nb;a;3\n", "line 1: '1,250' could hold a decimal mark", {"decimal": ","}),
        ("a;b;1.250\nb;a;3\n", "line 1: '1.250' could hold a decimal mark", {"decimal": "."}),
        ("from,to\nZoë,Ann\n".encode("cp1252"), "line 2 is not UTF-8", {"encoding": "cp1252"}),
        ("from,to,count,score\na,b,1,2\n", "'count' and 'score' could say", {"weight": "count"}),
        ("from,to,kin\na,b,0\nb,c,1\nc,d,1\n", "whether it exists", {"unweighted": True}),
        ("from,to,kin\na,b,0\nb,a,1\nb,c,1\n", "whether it exists", {"unweighted": True}),
        ("1 2\n2 3\n3 1 2 4\n4 1\n5 1\n", "line 3 ('3 1 2 4') does not", {"layout": "lists"}),
        ("a,b,c\nb,c,a\nc,a,d\nd,a,b\n", "more than one way", {"source": 1, "target": [2, 3]}),
        ("1 2\n2 3\n3 4\nl 4\n", "not numbers like the rest: 'l'", {"missing": []}),
        ("a:b\nb:a\n", "have one column", {"separator": ":"}),
        ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "numbers of nodes and edges", {"header": True}),
        ("Wave 1\n1 2\n2 3\n3 1\n", "not numbers like the rest: 'Wave'", {"missing": []}),
        ("from,to,calls\na,b,2\nb,c,0\nc,d,3\n", "whether it exists", {"weight": "calls"}),
        (CONTACTS, "column 2 listen to column 3", {"source": 2, "target": 3}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, remedy):
    with pytest.raises(InputError, match=re.escape(message)) as refusal:
        read(content)
    for name in remedy:
        assert f"{name}=" in str(refusal.value)
        assert f"(--{name}" in str(refusal.value)
    assert read(content, **remedy).edges


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("from,to,weight\n\na,b,1\n# aside\nb,c,lots\n", 5),
        ("a b 1\r\nb c 2\r\nc a x1\r\na c 1\r\n", 3),
        ("from,to,weight\na,b,1\nb,c,inf\n", 3),
        ("from,to,weight\na,b,1\nb,c\n", 3),
        ("from,to,weight\na,b,1\nb,c,0,5\n", 3),
        ("from,to,weight\na,b,1\nb,,2\n", 3),
        ("from,to,weight\na,b,1\nTotal,,1\n", 3),
        ("from,to\na,b\nc\nb,a\n", 3),
        ("from,to\na,b\n,c\n", 3),
        ("from,to\na,b\n#N/A,c\n", 3),
        ("from,to\na,b\nfrom,to\nb,a\n", 3),
        ('from,to\n"a\nb",c\n"d,e\nf,g\n', 4),
        ("1 2\n2 3\n3\n3 1\n", 3),
        ("a b\nb c\noops\nc a\n", 3),
        ("Ann Bob\nBob Cy\nAnn Lee Cy\nCy Ann\n", 3),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirectd\n", 3),
    ],
)
def test_a_bad_row_is_reported_with_its_line(read, content, line):
    with pytest.raises(InputError, match=rf"^network\.txt: line {line}\b"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reversed": True}, "Did you mean 'reverse'"),
        ({"mutual": "no"}, "mutual cannot be 'no'"),
        ({"layout": "list"}, "layout must be 'edges' or"),
        ({"weight": "wieght"}, "Did you mean 'weight'"),
        ({"encoding": "zip"}, "not an encoding"),
        ({"relation": "likes"}, "names no relations"),
        ({"missing": [[9]]}, "missing cannot be"),
        ({"encoding": "klingon"}, "not an encoding"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


def test_questions_and_warnings_reach_the_user_of_the_model(tmp_path):
    path = tmp_path / "ring.txt"
    path.write_text("1 2 2001\n2 3 2002\n3 4 2001\n4 1 2003\n")
    with pytest.raises(InputError, match=r"^ring\.txt: column 3 could hold weights"):
        SocialLearningModel(str(path))
    assert "4 nodes, 4 edges" in read_network(path, unweighted=True).graph["report"]
    path.write_text("from,to,weight\na,b,0\n")
    with pytest.warns(NetworkFileWarning, match="no edges") as caught:
        read_network(path)
    assert caught[0].filename == __file__


PAIRS = "from,to\nAnn,Bob\nBob,Zoë\nZoë,Ann\n"
FORM = "name,friend1,friend2\nAnn,Bob,\nBob,Zoë,none\nZoë,Ann,\n"


@pytest.mark.parametrize(
    ("content", "footer"),
    [
        (PAIRS + "Exported in May,\n", ["Exported in May"]),
        (PAIRS + "\nClass 3b,\nspring,\n", ["Class 3b", "spring"]),
        (PAIRS.replace("from,to\n", "") + "End of list,\n", ["End of list"]),
        (FORM + "Thanks\n", ["Thanks"]),
    ],
)
def test_a_last_line_that_could_be_a_note_is_asked_about(read, asked, content, footer):
    assert asked(content).suggested.options == {"missing": footer}
    without = read(content, missing=footer)
    assert (without.nodes, without.edges) == (["Ann", "Bob", "Zoë"], NAMED)
    assert read(content, missing=[]).nodes == ["Ann", "Bob", "Zoë", *footer]


@pytest.mark.parametrize(
    ("content", "last"),
    [
        (PAIRS + "Dana,\n", "Dana"),
        (PAIRS + "\nDana,\n", "Dana"),
        (PAIRS + "Mary Jo,\n", "Mary Jo"),
        (PAIRS + "Ann,Jo van Dam\nJo van Dam,\n", "Jo van Dam"),
        (FORM + "Dana,,\n", "Dana"),
        (FORM.replace(",\n", "\n") + "Dana\n", "Dana"),
    ],
)
def test_a_last_row_with_only_a_name_is_an_agent(read, content, last):
    assert read(content).nodes == ["Ann", "Bob", "Zoë", last]
