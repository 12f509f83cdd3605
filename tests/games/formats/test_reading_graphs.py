"""A graph file is read rightly, or refused with the cause. It is never misread in silence."""

import csv
import io
from contextlib import suppress
from itertools import combinations

import pytest
from helpers import INPUTS, graphs
from hypothesis import given, settings
from hypothesis import strategies as st

from games.graphs import Graph, named_graph, read_graph
from statespace import InputError, Source, listening

PAW = ((0, 1), (0, 2), (1, 2), (2, 3))  # a triangle with a tail
MATRIX = "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n"
CSV = MATRIX.replace(" ", ",")
NAMED = ",A,B,C,D\nA,0,1,1,0\nB,1,0,1,0\nC,1,1,0,1\nD,0,0,1,0\n"
EDGES = "0 1\n0 2\n1 2\n2 3\n"
PYTHON = "[[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]"


def read(text, **options):
    return read_graph(Source(text, "f"), **options)


def matrix_of(graph):
    vertices = range(graph.order)
    return [[graph.edges.count((min(u, v), max(u, v))) for v in vertices] for u in vertices]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{top}\n{MATRIX}" for top in ["4", "4 4", "Graph 1", "Graph for week 3", "A B C D"]),
        *(f"{top}\n{CSV}" for top in ["4,,,", "Report,,,\n,,,\n4", "sep=,", "0,1,2,3", "Rows,4"]),
        "4\nA B C D\n" + MATRIX,
        "4\nMy report\n" + MATRIX,
        "4 " + MATRIX.replace("\n", " "),
        "4\n0 1 1 0 1 0\n1 0 1 1 0 1 0 0 1 0",
        "4\n0\n1 0\n1 1 0\n0 0 1 0",
        "4\n0 1 1 0\n0 1 0\n0 1\n0",
        "4\n" + MATRIX.replace(" ", ""),
        "A 0110\nB 1010\nC 1101\nD 0010",
        f"```text\n{MATRIX}```",
        MATRIX.replace("\n", " # row\r"),
        MATRIX.replace("\n", "\t\r\r\n"),
        MATRIX.replace("\n", ";"),
        MATRIX.replace(" ", "\xa0"),
        MATRIX.replace("1 ", "1\t"),
        MATRIX.replace(" ", "\t\t"),
        MATRIX.replace("0", "FALSE").replace("1", "TRUE"),
        MATRIX.replace("0", "0,0").replace("1", "1,0").replace(" ", ";"),
        CSV.replace("\n", ",\n") + ",,,,\n",
        CSV.replace(",", ",\t"),
        NAMED.replace(",A,B,C,D", "name,a,b,c,d"),
        NAMED.replace(",", " "),
        NAMED.replace("0", ""),
        NAMED.replace(",", " | ").replace("\n", "\n---|---|---\n", 1),
        "Title,,,,\nExported,2024-01-01\n" + NAMED,
        NAMED.partition("\n")[2],
        ",D,C,B,A\nA,0,1,1,0\nB,0,1,0,1\nC,1,0,1,1\nD,0,1,0,0",
        ",A,B,C,D\nA,-,1,1,0\nB,,-,1,0\nC,,,-,1\nD,,,,-",
        ",A,B,C,D\n0,0,1,1,0\n1,1,0,1,0\n2,1,1,0,1\n3,0,0,1,0",
        "  1 2 3 4\n1 0 1 1 0\n2 1 0 1 0\n3 1 1 0 1\n4 0 0 1 0",
        f"A = np.array({PYTHON}, dtype=int)",
        PYTHON.replace("[", "{").replace("]", "}"),
        "[[0. 1. 1.\n  0.]\n [1. 0. 1.\n  0.]\n [1. 1. 0.\n  1.]\n [0. 0. 1.\n  0.]]",
        "A = [0 1 1 0; 1 0 1 0;\n 1 1 0 1\n 0 0 1 0];",
        *(f"{top}\n{EDGES}" for top in ["4 4", "4", "4\n4", "My graph", "Graph 1", "u v", "Paw"]),
        EDGES + "1 0\n2 0\n2 1\n3 2",
        EDGES.replace(" ", " -- "),
        EDGES.replace(" ", "-"),
        EDGES.replace(" ", ".0 "),
        EDGES.replace("\n", " 1\n"),
        EDGES.replace("\n", " {'weight': 1, 'colour': 'red'}\n"),
        "[(0, 1), (0, 2), (1, 2), (2, 3)]",
        "Exported,today\n,Source,Target,Type\n0,a,b,x\n1,a,c,x\n2,b,c,x\n3,c,d,x",
        "2 9\n2 10\n9 10\n10 11",
        "from,to\nAnn Lee,b\nAnn\xa0Lee,cé\nb,ce\u0301\ncé,D",
        "Title: paw\n0: 1, 2\n1: 2\n2: [3]\n3:",
        "a: b c\nb: a c\nc: a b d\nd: c",
        "My graph\na -- b\na -- c\nb -- c\nc -- d",
        "Edges:\nRoom 1: Room 2, Room 3\nRoom 2: Room 3\nRoom 3: Room 4",
        "4\na,b,c,d\n,1,1,0\n1,,1,0\n1,1,,1\n0,0,1,",
        "0: 1 2\n1: 0,2\n2: 0 1, 3\n3: 2",
        "0 -> 1, 2\n1 -> 2\n2 -> 3\n3 ->",
        EDGES.replace(" ", " -> "),
        "'a': ['b', 'c'],\n'b': ['c'],\n'c': ['d']",
        "Ann Lee: Bob Lee, Cy\nBob Lee: Cy\nCy: Di Lee\nDi Lee:",
        "name,a,b,c,d\nA,,1,1,0\nB,1,0,1,0\nC,1,1,0,1\nD,0,0,1,0",
        ",0,1\n0,0,1\n1,0,2\n2,1,2\n3,2,3",
        '"","person","friend"\n"1","a","b"\n"2","a","c"\n"3","b","c"\n"4","c","d"',
        "source,target\n4,3\n1,2\n2,3\n3,1",
        "start,end,source,target\n5,6,a,b\n5,6,a,c\n5,6,b,c\n5,6,c,d",
        "Saved 2024-01-02 at 1:02\n" + EDGES,
        "Nodes: a b c d\na: b c\nb: c\nc: d",
        "N=4\n1: 2 3\n2: 3\n3: 4",
        "0–1\n0 2\n1 2\n2 3",
        "c paw\np edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4",
        "digraph { a -> {b c}; b -> c -> d [color=red] }",
    ],
)
def test_every_spelling_of_a_graph_is_that_graph(text):
    graph = read(text)
    assert (graph.order, graph.edges) == (4, PAW)


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        *((NAMED.replace("A,0,1", f"A,0,{x}"), "line 2.*'A'.*'B'") for x in ["NaN", "", "#N/A"]),
        (MATRIX.replace("0 1 1 0", "0 1 n/a 0"), "line 1.*n/a"),
        (MATRIX.replace("0 1 1 0", "0 1 0.5 0"), "line 1.*0.5"),
        (MATRIX.replace("0 1 1 0", "0 1 1 1"), "symmetric: row '0', column '3'"),
        (MATRIX.replace("0 1 1 0", "0 1 1"), "line 1: expected 4 entries"),
        (MATRIX.partition("\n")[2], "4 rows"),
        (NAMED.replace("\n", ",seen\n"), "line"),
        ("C,B,A,\n1,1,0,A\n1,0,1,B\n0,1,1,C", "line"),
        (NAMED + "Total,2,2,3,1", "line 6"),
        (NAMED.replace("D,0", "E,0"), "differ in name"),
        (NAMED.replace("D", "A"), "named 'A'"),
        (",0,1\n,,0\n,,", "line"),
        ("3\n0 1\n1 0", "3 entries"),
        ("0 5\n5 0", "--format"),
        (PYTHON[:-1], "brackets"),
        ("source,target", "no edges"),
        (EDGES + "3", "line 5"),
        (EDGES + "Total 9", "line 5.*--format edges"),
        ("NaN 1\n" + EDGES, "line 1.*NaN"),
        (EDGES + "#N/A 1", "line 5"),
        (EDGES + "1 0", "line 5.*--multigraph"),
        ("a b 2\nb c 1\nc d 1\nd a 1", "line|weight"),
        ("from,to,weight\na,b,0", "line 2.*weight"),
        ("0 1 {'weight': 2}", "weight"),
        ("3\n" + EDGES, "count of 3"),
        ("1: 2 3\n2: 1\n3:", "line 1.*not symmetric"),
        ("0: 1 -1\n1: 2 -1\n2: -1", "line 1.*ends in -1"),
        ("0: 1 -> 2 -> None\n1: 2", "line 1.*'->'"),
        *((f"a: {near}\nb:\nc:", "line 1.*weighted") for near in ["b 2, c 3", "b:2 c:3", "b(2)"]),
        ("a: [('b', 2)]\nb: [('a', 2)]", "line 1"),
        ("1 2 5\n2 3 2", "line 1.*weight '5'"),
        ("1 2 5\n2 3 2\n3 1 7", "weights"),
        ("Roads\n4 3\n1 2 5\n2 3 2\n3 4 1", "line 3.*weight '5'"),
        ("a b c\nb c\nc d", "line 1.*--format lists"),
        ("a -> b, c\nb => c, d\nc => d, e\nd => e, f", "line"),
        ("x=1 y\ny z", "line 1.*x=1"),
        ("<a> <b>\n<b> <c>", "line 1.*does not look like a vertex"),
        *(
            (f"{top}\n1 2\n2 3\n3 4", "line 1")
            for top in ["0 1 (bridge)", "edges: 0 1", "O 7", "Home 1", "first 0-1"]
        ),
        *(
            (f"{top}\nBob Cy\nCy Di", "line 1")
            for top in ["Bob Ann friends", "Ann Eve\n", "person friend", "i j", "Ann - Bob, Cy"]
        ),
        ("My graph\na b\nb c", "line 1.*column names"),
        ("a-b\nb c\nc d", "line 1.*may hold an edge"),
        ("a b c\nb: c\nc: d", "line 1.*may hold an edge"),
        ("0: 1\n{1: [2], 2: [3]}", "line 1.*may hold an edge"),
        ("4 3\n1 2\n2 3\n3 1", "line 1.*--format"),
        ("one,other\n4,3\n0,1\n1,2\n2,3", "line 2.*--format"),
        *((f"A{x}B,C\nB{x}A,C\nC{x}A,B", "line .*--format") for x in [" - ", "-", " "]),
        ("node,head,tail\n1,2,3\n2,3,4", "line 1: 3 columns"),
        ("Ann Bob\nBOB Cy", "line 2: 'BOB' and 'Bob' may be one vertex"),
        ("a,#b\n#b,c\nc,a", "line 2.*comment"),
        ("N=3\n1: 2 3 0\n2: 3 0\n3: 0", "line 2.*ends in 0"),
        ("N=4\n2 3 4 0\n1 3 4 0\n1 2 4 0\n1 2 3 0", "line 2.*ends in 0"),
        ("Bw first\n>>graph6<<Bw", "line 1"),
        ("wheel:3\nwheel:4", "line 2.*--batch"),
        ("whel:3", "no graph is named"),
        ("p edge 3 2\ne 1 2", "2 edges, found 1"),
        ("p edge 3 1\ne 0 2", "line 2.*from 1 to 3"),
        ("Bw\nBw", "line 2.*--batch"),
        ("Bx", "graph6"),
        ("<graphml>\n<graph>", "line 2.*GraphML"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "GML"),
        ("graph { a -- b } graph { c -- d }", "one DOT graph"),
        pytest.param("1" * 5000 + "\n0 1\n1 0", "line 1.*--max-vertices", id="huge count"),
        pytest.param("9" * 5000, "line 1.*--max-vertices", id="huge number"),
        pytest.param("\n" * 600_000, "limit", id="huge file"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(text, pattern):
    with pytest.raises(InputError, match=pattern) as refusal:
        read(text)
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("My graph\n\na b\nb c", "line 1 was read as a title"),
        ("4 5\n" + EDGES, "would need 5 edges"),
        (EDGES, "edge list, 4 vertices, 4 edges"),
    ],
)
def test_a_doubtful_reading_is_told(text, remark):
    notes = []
    with listening(notes.append):
        read(text)
    assert remark in " ".join(notes)


@given(graphs(max_order=12, max_edges=20), st.sampled_from([" ", ",", ";", "\t"]))
def test_a_counted_matrix_holds_any_multigraph(graph, separator):
    rows = [separator.join(map(str, row)) for row in matrix_of(graph)]
    assert read("\n".join([str(graph.order), *rows]), multigraph=True) == graph


@given(graphs(max_order=12, max_edges=20, multi=False), st.booleans(), st.sampled_from(["", " "]))
def test_a_matrix_needs_no_count_and_no_separators(graph, counted, separator):
    rows = [separator.join(map(str, row)) for row in matrix_of(graph)]
    assert read("\n".join([str(graph.order)] * counted + rows)) == graph


@pytest.mark.parametrize("name", ["wheel:3", "grid:2x3", "petersen"])
def test_a_graph_name_is_not_an_adjacency_list(name):
    assert read(f"{name}\n") == named_graph(name)


@pytest.mark.parametrize("text", ["a b\n\nc d\nd e", "a b\nb c\nstart end", "n1 n2\nn3 n4\nn4 n5"])
def test_an_edge_of_its_own_is_no_title_and_no_header(text):
    assert len(read(text).edges) == 3


def test_lists_may_have_a_dash_if_the_format_is_given():
    assert read("A - B, C\nB - C\nC - D", format="lists").edges == PAW


def test_with_multigraph_every_line_of_a_list_is_an_edge():
    assert read("a b\nb a\nb b", multigraph=True).edges == ((0, 1), (0, 1), (1, 1))
    assert read("a: b b\nb: a a b", multigraph=True).edges == ((0, 1), (0, 1), (1, 1))


@pytest.mark.parametrize("delimiter", ",;\t")
def test_quoted_names_survive(delimiter):
    names = ('<b>"&\\', "Ann Lee", "C#", "Lee, Ann #2")
    graph = Graph(4, PAW, names)
    matrix = [
        ["", *names],
        *([name, *row] for name, row in zip(names, matrix_of(graph), strict=True)),
    ]
    for rows in matrix, [(names[u], names[v]) for u, v in PAW]:
        csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(
            rows
        )
        assert read(text.getvalue()) == graph


def test_the_edge_limit_holds_for_files():
    with pytest.raises(InputError, match="100,000 edges"):
        read("2\n0 1e12\n1e12 0", multigraph=True)
    with pytest.raises(InputError, match="100,000 edges"):
        read("\n".join(f"{u} {v}" for u, v in combinations(range(448), 2)), max_vertices=448)


def test_a_line_of_a_batch_is_named_in_its_error():
    for text in "D~", "0 1 1":
        with pytest.raises(InputError, match="f, line 7: "):
            read_graph(Source(text, "f", first_line=7))


@given(
    st.sampled_from([MATRIX, NAMED, EDGES, PYTHON, (INPUTS / "lists.txt").read_text()]), st.data()
)
@settings(max_examples=400)
def test_damage_never_causes_a_crash(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    with suppress(InputError):
        read(text[:start] + data.draw(st.text('012 ,;\n"a[]:-', max_size=6)) + text[end:])
