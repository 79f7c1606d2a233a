import pytest

from belief_samples.agents import InputError

NODES = ["Ann Lee", "Bo", "Cy"]
EDGES = {("Ann Lee", "Bo"): 1, ("Ann Lee", "Cy"): 1, ("Cy", "Bo"): 1}
LABELS = 'labels:\n"Ann Lee",Bo,Cy\n'


@pytest.mark.parametrize(
    "content",
    [
        f"dl n=3\n{LABELS}data:\n0 1 1\n0 0 0\n0 1 0\n",
        "DL N = 3, FORMAT = FM\r\nLABELS:\r\nAnn Lee,Bo,Cy\r\nDATA: 0,1,1,0\r\n0,0,0,1,1E38",
        'DL\nNR=3 NC=3\nROW LABELS:\n"Ann Lee"\nBo\nCy\nCOLUMN LABELS:\nCy Bo "Ann Lee"\n'
        "DATA:\n1 1 0\n0 0 0\n0 1 0\n",
        f"dl n 3 diagonal = absent\n{LABELS}data:\n1 1\n0 0\n0 1\n",
        'dl n=3 labels embedded\ndata:\nBo Cy "Ann Lee"\n"Ann Lee" 1 1 0\nBo 0 0 0\nCy 1 0 0\n',
        f"dl n=3 format=edgelist1\n{LABELS}data:\n1 2\n1 3 1\n3 2\n2 1 0\n",
        'dl n=3 format=edgelist1\nlabels embedded:\ndata:\n"Ann Lee" Bo\n"Ann Lee" Cy\nCY bo\n',
        f"dl n=3 format=nodelist1\n{LABELS}data:\n1 2 3\n2\n3 2 0\n",
        'dl n=3 format=nl1 labels embedded data:\n"Ann Lee" Bo Cy\nCy Bo\n',
    ],
)
def test_each_layout(read, content):
    result = read(content)
    assert (result.nodes, result.edges) == (NODES, EDGES)


@pytest.mark.parametrize(
    "rest",
    [
        "lowerhalf data:\n0\n2 0\n0 3 0",
        "lowerhalf diagonal absent data:\n2\n0 3",
        "upperhalf data:\n0 2 0\n0 3\n0",
        "upperhalf diagonal absent data:\n2 0\n3",
    ],
)
def test_half_a_matrix_is_undirected(read, rest):
    assert read(f"dl n=3 format={rest}").edges == {(1, 2): 2, (2, 1): 2, (2, 3): 3, (3, 2): 3}


@pytest.mark.parametrize(
    "rest",
    [
        "level labels:\nlikes\navoids\ndata:\n0 1\n0 0\n0 0\n2 0\n",
        "format=edgelist1\nmatrix labels: likes, avoids\ndata:\n1 2\n!\n2 1 2\n!\n",
    ],
)
def test_several_relations(read, asked, rest):
    content = "dl n=2 nm=2\n" + rest
    assert asked(content).option == "relation"
    assert read(content, relation="avoids").edges == {(2, 1): 2}
    assert read(content, relation="all").edges == {(1, 2): 1, (2, 1): 2}


def test_codes_in_a_matrix(read, asked):
    content = "dl n=3 data:\n0 1 0\n9 9 9\n0 0 0\n"
    assert read(content, **asked(content).suggested.options).edges == {(1, 2): 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dl n=2\n0 1\n1 0\n", "must have the line 'data:'"),
        ("dl n=2 data:\n0 1\n1\n", "has 3 entries"),
        ("dl nr=2 nc=3 data:\n0 1 0\n1 0 0\n", "one number of agents"),
        ("dl n=2 format=edgelist2 data:\n1 2\n", "'edgelist2' cannot be read"),
        ("dl n=3 labels: a,b data:\n", "3 agents but has 2 labels"),
        ("dl n=2 format=edgelist1\ndata:\n1 2\n1 3\n", "line 4: '3' is not a node's number"),
        (
            "dl n=2 format=edgelist1 labels embedded\ndata:\na b\nb c\n",
            "line 4: 'c' is not one of the 2",
        ),
        ("dl n=2\ndata:\n0 1\nlots 0\n", "line 4: 'lots'"),
        ("dl n=999999999999 data:\n", "999,999,999,999 agents"),
        ("dl n=2 nm=999999999999 format=edgelist1 data:\n1 2", "too short to hold so many"),
    ],
)
def test_a_broken_file_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
