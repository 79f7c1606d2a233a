import pytest

from belief_samples.agents import InputError

MIXED = {("Ann Lee", "Bob"): 0.5, ("Bob", "Zoë"): 1, ("Zoë", "Bob"): 1}
NODES = ["Ann Lee", "Bob", "Zoë", "Dana"]
VERTICES = '*Vertices 4\n1 "Ann Lee" 0.1 0.2 box\n2 Bob\n3 "Zoë"\n4 "Dana"\n'

GML = """Creator "someone"
graph
[
  # a comment
  node [ id 0 label "Ann Lee" graphics [ x 1.0 label "no" ] ]
  node [ id 1 label "Bob" ] node [ id 2 label "Zo&#235;" ]
  node [ id 3 label "Dana" note "a [ bracket" ]
  edge [ source 0 target 1 value 0.25 ]
  edge [ source 0 target 1 value 0.25 ]
  edge [ source 1 target 2 value 1 ] edge [ source 2 target 1 value 1 ]
  directed 1
]"""

YED = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d0" yfiles.type="nodegraphics"/>
<key for="node" id="d2" attr.name="weight"/>
<key for="edge" id="d1" attr.name="Weight"><default>0.5</default></key>
<graph edgedefault="directed">
{}
<edge source="n0" target="n1"/>
<edge source="n1" target="n2" directed="false"><data key="d1"> 1 </data></edge>
</graph></graphml>""".format(
    "".join(
        f'<node id="n{index}"><data key="d2">9</data><data key="d0"><y:ShapeNode>'
        f"<y:NodeLabel>{name}<y:LabelModel/>\n</y:NodeLabel></y:ShapeNode></data></node>"
        for index, name in enumerate(NODES)
    )
)

GEXF = """<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="directed">
<attributes class="edge"><attribute id="0" title="note"/></attributes>
<nodes>{}</nodes><edges>
<edge source="0" target="1" weight="0.5">
<attvalues><attvalue for="0" value="kin"/></attvalues></edge>
<edge source="1" target="2" type="mutual"/><edge source="3" target="0" weight="0"/>
</edges></graph></gexf>""".format(
    "".join(f'<node id="{index}" label="{name}"/>' for index, name in enumerate(NODES))
)


@pytest.mark.parametrize(
    "content",
    [
        GML,
        GML.replace("] edge [ source 2 target 1 value 1 ]", "directed 0 ]"),
        YED,
        YED.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        GEXF,
        GEXF.encode("utf-16"),
        VERTICES + "*Arcs\n1 2 0.5 c Blue\n*Edges\n2 3 c Red\n",
        "% about\n*Network x\n" + VERTICES.lower().title() + "*arcs\n1 2 0,5\n*Edgeslist\n2 3\n",
        VERTICES + "*Arcs\n1 2 .5\n*Edges\n*Arcslist\n2 3\n3 2\n4\n",
        VERTICES + "*Matrix\n0 0.5 0 0\n0 0 1 0\n0 1\n0 0\n0 0 0 0\n",
    ],
)
def test_each_format_declares_labels_weights_and_direction(read, content):
    result = read(content)
    assert (result.nodes, result.edges) == (NODES, MIXED)
    assert not result.report.cautions


def test_gml_is_undirected_unless_it_says_otherwise(read):
    result = read("graph [ node [ id 5 ] node [ id 2 ] edge [ source 5 target 2 ] ]")
    assert (result.nodes, result.edges) == ([5, 2], {(5, 2): 1, (2, 5): 1})


def test_namesakes_stay_apart(read):
    result = read('*Vertices 4\n1 "Ann"\n2 "Ann"\n3 "Bob"\n*Arcs\n1 2\n')
    assert result.nodes == ["Ann (1)", "Ann (2)", "Bob", "4"]


def test_an_attribute_is_a_weight_by_its_name_alone(read, asked):
    content = "graph [ directed 1 edge [ source 1 target 2 value 1999 ] ]"
    assert read(content).edges == {(1, 2): 1999}
    assert read(content.replace("value", "year")).edges == {(1, 2): 1}
    assert asked(content.replace("value", "calls")).suggested.options == {"weight": "calls"}


def test_an_edge_without_a_weight_among_edges_with_one(read, asked):
    content = YED.replace("<default>0.5</default>", "")
    assert asked(content).option == "missing_weight"
    assert read(content, missing_weight=1).edges == dict.fromkeys(MIXED, 1)
    assert set(read(content, missing_weight=0).edges) == {("Bob", "Zoë"), ("Zoë", "Bob")}


def graphml(body, keys=""):
    return f'<graphml xmlns:y="y">{keys}<graph edgedefault="directed">{body}</graph></graphml>'


def gexf(nodes, edges, mode="static"):
    graph = f'<graph defaultedgetype="directed" mode="{mode}">'
    return f"<gexf>{graph}<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"


A, B, A_TO_B = '<node id="a"/>', '<node id="b"/>', '<edge source="a" target="b"/>'
ARROWS = (
    '<edge source="a" target="b"><data key="g"><y:Arrows source="{}" target="{}"/></data></edge>'
)
YED_GML = """Creator "yFiles" graph [ directed 1 node [ id 0 label "a" gid 2 ]
node [ id 1 label "b" ]
node [ id 2 label "Group" isGroup 1 ] edge [ source 0 target 1 graphics [ {} ] ] ]"""


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        (graphml(f'<node id="g"><graph>{A}{B}</graph></node>{A_TO_B}'), "ab"),
        (
            graphml(f'<node id="g"><graph edgedefault="undirected">{A}{B}{A_TO_B}</graph></node>'),
            "ab ba",
        ),
        (
            graphml(f'<node id="g"><graph edgedefault="undirected">{A}</graph></node>{B}{A_TO_B}'),
            "ab",
        ),
        (graphml(A + B + ARROWS.format("none", "standard")), "ab"),
        (graphml(A + B + ARROWS.format("standard", "none")), "ba"),
        (graphml(A + B + ARROWS.format("none", "none")), "ab ba"),
        (graphml(A + B + ARROWS.format("delta", "delta")), "ab ba"),
        (YED_GML.format('targetArrow "standard"'), "ab"),
        (YED_GML.format('sourceArrow "standard"'), "ba"),
        (YED_GML.format('fill "#000000"'), "ab ba"),
        (gexf(f'<node id="g"><nodes>{A}{B}</nodes></node>', A_TO_B), "ab"),
        (gexf(f'<node id="g"/><node id="a" pid="g"/>{B}', A_TO_B), "ab"),
    ],
)
def test_groups_are_no_agents_and_arrowheads_give_direction(read, content, edges):
    result = read(content)
    assert (result.nodes, set(result.edges)) == (["a", "b"], set(map(tuple, edges.split())))


def test_an_end_that_is_not_declared_may_be_a_slip(read, asked):
    content = graphml(A + B + A_TO_B + '<edge source="x" target="a"/>')
    assert asked(content).option == "missing"
    assert read(content, missing="x").edges == {("a", "b"): 1}
    assert read(content, missing=[]).nodes == ["a", "b", "x"]


def test_gephis_ids_and_labels(read):
    nodes = (
        '<node id="a"><data key="l">Ann</data></node><node id="b"><data key="l">Bo</data></node>'
    )
    key = '<key id="l" for="node" attr.name="label"/>'
    assert read(graphml(nodes + A_TO_B, key)).edges == {("Ann", "Bo"): 1}
    gml = "graph\n[\ndirected 1\nnode\n[\nid Ann Lee\n]\nnode\n[\nid Bo van Dam\n]\n"
    gml += "edge\n[\n  source Ann Lee\n  target Bo van Dam\n  value 2.0\n]\n]\n"
    assert read(gml).edges == {("Ann Lee", "Bo van Dam"): 2}


def test_pajeks_escapes(read):
    content = '*Vertices 3\n1 "Ann \\"Nan\\" Lee" 0 0\n2 "Bo &#34;B&#34;"\n3 "R&D\\"\n'
    assert read(content).nodes == ['Ann "Nan" Lee', 'Bo "B"', "R&D\\"]


TWO = '*Vertices 2\n1 "a"\n2 "b"\n'


@pytest.mark.parametrize(
    "content",
    [
        TWO + '*Arcs :1 "likes"\n1 2\n*Arcs :2 "dislikes"\n2 1\n',
        TWO + "*Arcs :1 likes\n*Arcs :2 dislikes\n*Arcs\n1: 1 2\n2: 2 1\n",
        TWO + '*Matrix :1 "likes"\n0 1\n0 0\n*Matrix :2 "dislikes"\n0 0\n1 0\n',
        f"*Network likes\n{TWO}*Arcs\n1 2\n*Network dislikes\n{TWO}*Arcs\n2 1\n",
        gexf(
            A + B,
            '<edge source="a" target="b" kind="likes"/>'
            '<edge source="b" target="a" kind="dislikes"/>',
        ),
        graphml(
            '<edge source="a" target="b"/>'
            '<edge source="b" target="a"><data key="r">dislikes</data></edge>',
            '<key id="r" for="edge" attr.name="relation"><default>likes</default></key>',
        ),
        'graph [ directed 1 edge [ source "a" target "b" type "likes" ] '
        'edge [ source "b" target "a" type "dislikes" ] ]',
    ],
)
def test_one_relation_of_several(read, asked, content):
    assert asked(content).suggested.options == {"relation": "likes"}
    assert read(content, relation="likes").edges == {("a", "b"): 1}
    assert read(content, relation=2).edges == {("b", "a"): 1}
    with pytest.raises(InputError, match="Did you mean 'likes'"):
        read(content, relation="like")


def test_ties_that_come_and_go_are_merged_only_on_request(read, asked):
    content = gexf(A + B, '<edge source="a" target="b" start="1" end="2"/>', "dynamic")
    assert read(content, **asked(content).suggested.options).edges == {("a", "b"): 1}


def test_a_pajek_project_and_two_modes(read):
    result = read("*Vertices 3 1\n*Matrix\n0 2\n*Partition p\n*Vertices 3\n1\n2\n2\n")
    assert result.edges == {(1, 3): 2, (3, 1): 2}
    assert "'*Partition p' on line 4" in result.report.notes[0]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "%%MatrixMarket matrix coordinate pattern symmetric\n% x\n3 3 1\n2 1",
            {(1, 2): 1, (2, 1): 1},
        ),
        ("%MatrixMarket matrix coordinate real general\n3 3 2\n2 1 0,5\n1 3 0\n", {(2, 1): 0.5}),
        ("%%MatrixMarket matrix array integer general\n3 3\n0\n4" + "\n0" * 7, {(2, 1): 4}),
        (
            "%%MatrixMarket matrix array real symmetric\n3 3\n0\n0\n4\n0\n0\n0",
            {(1, 3): 4, (3, 1): 4},
        ),
    ],
)
def test_matrix_market(read, content, expected):
    result = read(content)
    assert (result.nodes, result.edges) == ([1, 2, 3], expected)


MARKET = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MARKET + "3 3 2\n1 2 1\n", "declares 2 entries but holds 1"),
        (MARKET + "3 3 1\n1 4 1\n", "line 3: '4' is not a node's number"),
        (MARKET + "3 4 1\n1 4 1\n", "3 by 4"),
        ("*Vertices 2\n*Arcs\n1 2\n2 3\n", "line 4: '3' is not a node's number"),
        ("*Vertices 2\n*Arcs\n1 2 heavy\n", "line 3: 'heavy'"),
        ("*Vertices 2\n*Arks\n1 2\n", "line 2: '\\*Arks' is not a section"),
        (GML[:-1], "is incomplete"),
        (GML.replace("source 2", ""), "line 10: an edge has no source"),
        (GML.replace("id 1", "id 0"), "line 6: a second node has the id '0'"),
        (GML.replace("value 0.25", "value -1"), "(?s)line 8.*--negative"),
        (GEXF[:-20], "not well-formed XML.*line"),
        (GEXF.replace("0.5", "much"), "line 4: 'much'"),
        ("<html><body>Not found</body></html>", "XML that starts with 'html'"),
        ('{"nodes": [], "links": []}', "the file is JSON"),
        ("digraph G {\n a -> b\n}", "Graphviz"),
        ("// made by a tool\n/* in\n2026 */\ngraph G\n{\n a -- b\n}", "Graphviz"),
        (b"\x89PNG\r\n\x1a\n\0\0", "NUL bytes"),
        ("", "the file is empty"),
    ],
)
def test_a_broken_file_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
