"""What other libraries write, we read back."""

import csv
import gzip
import unicodedata

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from belief_samples.agents import InputError

seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)

awkward = st.sampled_from(["007", "NA", "null", "Zoë", "O'Neil", "Lee, Ann", "a;b", "<&>", "李"])
words = st.text(st.characters(categories=("Ll", "Lu", "Nd"), max_codepoint=0x4FF), max_size=6)
names = awkward | words.map(lambda word: unicodedata.normalize("NFC", "P" + word))
weights = st.integers(1, 9).map(float) | st.floats(1e-6, 1e3).map(lambda w: float(f"{w:.12g}"))


@st.composite
def graphs(draw, labelled=True):
    graph = nx.DiGraph() if draw(st.booleans()) else nx.Graph()
    nodes = draw(st.lists(names, min_size=5, max_size=9, unique=True))
    nodes = nodes if labelled else list(range(len(nodes)))
    graph.add_nodes_from(nodes)
    ends = st.sampled_from(nodes)
    graph.add_weighted_edges_from(draw(st.lists(st.tuples(ends, ends, weights), min_size=1)))
    return graph


def assert_same(result, graph, ordered=True):
    arrange = list if ordered else set
    assert arrange(result.nodes) == arrange(graph)
    assert result.edges == {(a, b): w for a, b, w in graph.to_directed().edges(data="weight")}


def gephi_rows(graph):
    kind = "Directed" if graph.is_directed() else "Undirected"
    ties = [[a, b, kind, weight] for a, b, weight in graph.edges(data="weight")]
    return [["Source", "Target", "Type", "Weight"], *ties, *([n, "", "", ""] for n in graph)]


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek])
@seeded
@given(graph=graphs(), packed=st.booleans())
def test_graph_formats(read, write, graph, packed):
    assert_same(read(lambda path: write(graph, path), "g.gz" if packed else "g"), graph)


@seeded
@given(graphs(), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans())
def test_edge_list(read, graph, separator, line_end, quote_all):
    def write(path):
        with gzip.open(path, "wt", encoding="utf-8-sig", newline="") as file:
            quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
            writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
            writer.writerows(gephi_rows(graph))

    assert_same(read(write, decimal="."), graph, ordered=False)


@seeded
@given(graphs(labelled=False))
def test_konect(read, graph):
    graph = nx.convert_node_labels_to_integers(graph, first_label=1)
    lines = [
        f"% {'asym' if graph.is_directed() else 'sym'} posweighted",
        f"% {graph.number_of_edges()} {len(graph)} {len(graph)}",
        *nx.generate_edgelist(graph, data=["weight"]),
    ]
    assert_same(read("\n".join(lines)), graph)


@seeded
@given(graphs(labelled=False), st.booleans())
def test_networkx_edge_list(read, graph, as_dictionary):
    graph = graph.to_directed()
    graph.remove_nodes_from(list(nx.isolates(graph)))
    lines = nx.generate_edgelist(graph, data=as_dictionary or ["weight"])
    assert_same(read("\n".join(lines), layout="edges"), graph)


@seeded
@given(graphs(), st.sampled_from([",.", ";,", "\t."]))
def test_labelled_matrix(read, graph, marks):
    table = nx.to_pandas_adjacency(graph)
    content = table.to_csv(sep=marks[0], decimal=marks[1])
    assert_same(read(content, decimal=marks[1]), graph)


@seeded
@given(graphs(labelled=False), st.sampled_from(" ,\t"))
def test_bare_matrix(read, graph, separator):
    matrix = nx.to_numpy_array(graph)
    assert_same(read(lambda path: np.savetxt(path, matrix, delimiter=separator)), graph)


@seeded
@given(graphs(labelled=False), st.booleans())
def test_matrix_market(read, graph, dense):
    matrix = nx.to_numpy_array(graph) if dense else nx.to_scipy_sparse_array(graph)
    result = read(lambda path: scipy.io.mmwrite(path, matrix), "g.mtx")
    assert_same(result, nx.convert_node_labels_to_integers(graph, first_label=1))


@settings(seeded, max_examples=12)
@given(graphs(), st.booleans())
def test_workbook(read, graph, as_matrix):
    def write(path):
        if as_matrix:
            pd.DataFrame(nx.to_pandas_adjacency(graph)).to_excel(path)
        else:
            book = openpyxl.Workbook()
            for row in gephi_rows(graph):
                book.active.append(row)
            book.save(path)

    assert_same(read(write, "g.xlsx"), graph, ordered=as_matrix)


PIECES = [*',;\t "#%-\n\n\n01212ab', "NA", "0.5", "from,to", "weight", "% sym\n", "friend1,friend2"]


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused_cleanly(read, content):
    try:
        result = read(content)
    except InputError:
        return
    assert len(set(result.nodes)) == result.report.n_nodes
    assert all(weight > 0 for weight in result.edges.values())
