"""A format with a signature or an extension is read by its own rules, or refused by name."""

import sys
from contextlib import suppress

import pytest
from helpers import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

from games.graphs import read_graph
from statespace import InputError, Source

PAW = ((0, 1), (0, 2), (1, 2), (2, 3))  # a triangle with a tail
DOT = "a -- b -- c -- a; c -- d"
NODES = "".join(f'<node id="{name}"/>' for name in "abc")
EDGES = "".join(f'<edge id="e" source="{u}" target="{v}"/>' for u, v in ["ab", "ac", "bc", "cd"])
PAJEK = "*Edges\n1 2\n1 3 1.0 c Red\n*Arcs\n2 3\n3 4"
MARKET = "%%MatrixMarket matrix coordinate real symmetric\n% paw\n4 4 4\n2 1 1\n3 1 1\n3 2 1\n4 3 "
SAMPLES = [
    f"/* a\ngraph {{ */ strict graph /* b */ G {{\ngraph [\nlabel=<<b>}}</b>>\n]\n{DOT} }} // c",
    f'// title\rgraph {{ label="}}" # }}\r\nnode [shape=box] {DOT}\r}}\r',
    "graph { subgraph s { a:n } subgraph s {} -- b, c; b -- c -- d }",
    "{0: [1, 2], 1: (2,), 2: {3}, 3: set()}",
    'Paw\n```\ng = {  # paw\n "a": {"b": {}, "c": 1},\n "b": ["c"], "c": ["d"]\n};\n```',
    "c paw\np edge 4 4\nn 1 7\nd 2 L2\nv 1 0 0\nx seed 3\ne 1 2\ne 1 3\ne 2 3\ne 3 4",
    f"*Network paw\n*Vertices 4\n{PAJEK}",
    f'*Vertices 4\n1 "x y"\n2 "x y" 0.1 0.2\n\n{PAJEK}',
    MARKET + "1",
    f'<graphml><graph>{NODES}<node id="d"><graph>{EDGES}</graph></node></graph></graphml>',
    ":CcM",
]


def read(text, name="f", **options):
    return read_graph(Source(text, name), **options)


@pytest.mark.parametrize("text", SAMPLES)
@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_known_format_is_read(text, space):
    graph = read(text if text.startswith("<") else text.replace(" ", space))
    assert (graph.order, graph.edges) == (4, PAW)


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("graph {\n a -- b\n}\n b -- c\n}", "line 4.*'b -- c' comes after"),
        ("graph {\n 1a -- b\n}", "line 2.*badly delimited"),
        ('graph { "%1" -- b }', "'%1'"),
        ("graph { a -- b", "not valid DOT"),
        pytest.param("graph " + "{" * 500, "nested", id="deep DOT"),
        ("{1: [2],\n1: [3]}", "line 2.*two lists"),
        ("{1: {2: 5}}", "weight '5'"),
        ("{1: [(2, 5)]}", "without weights"),
        ("{1: {2: {0: {}, 1: {}}}}", "dict"),
        ("{1: [2],\n2: [1}", "line 2.*dict"),
        ("{1: [2]}\n{2: [3]}", "line 2.*dict"),
        ("p edge 2 1\ne 1 2 7", "line 2.*weight"),
        (MARKET + "2.5", "line 7.*weight"),
        (MARKET.replace("4 4 4", "4 5 4"), "square.*Matrix Market"),
        (f"*Vertices 3\n{PAJEK}", "line 7.*Pajek.*1 to 3"),
        ("*Vertices 3\n*Edgeslist\n1 2 3", "line 2.*Pajek"),
        (f"<graphml><graph>{NODES}{EDGES}</graph></graphml>", "GraphML.*'d'"),
        (f"<gexf><graph>{NODES}{EDGES}</graph></gexf>", "GEXF.*'d'"),
        (":Ab", "--multigraph"),
        (":~~~~~~~~", "--max-vertices"),
        ("&DI?AO?", "digraph6"),
        ("1 2\n2 3\n3 1\n#\n1 2", "TGF"),
        ("LEDA.GRAPH\nstring\nint\n-2\n0\n0", "LEDA"),
        ("DL n=2\ndata:\n0 1\n1 0", "UCINET"),
    ],
)
def test_a_known_format_is_refused_by_name(text, pattern):
    with pytest.raises(InputError, match=pattern):
        read(text)


@pytest.mark.parametrize(
    ("name", "kind"), [("f.tgf", "TGF"), ("f.DOT", "DOT"), ("f.gml", "GML"), ("f.s6", "graph6")]
)
def test_an_extension_keeps_a_file_from_the_loose_readers(name, kind):
    with pytest.raises(InputError, match=kind):
        read("1 2\n2 3", name)
    assert len(read("1 2\n2 3", name, format="edges").edges) == 2


def test_a_file_named_like_metis_may_be_a_matrix():
    assert read("2\n0 1\n1 0", "f.graph").edges == ((0, 1),)


def test_names_do_not_depend_on_a_declared_charset():
    assert read('graph { charset=latin1; "é" -- "甲" }').names == ("é", "甲")
    assert read('{"a": ["\\ud83d\\ude00"]}').names == ("a", "😀")
    assert read('{"é": ["a"], "a": ["e\\u0301"]}').names == ("a", "é")


def test_a_long_dot_statement_loses_no_edges():
    with pytest.raises(InputError, match="too long for Graphviz"):
        read("graph { x -- y; " + " -- ".join(map(str, range(3000))) + " }", max_vertices=5000)
    assert read(f"graph {{ {DOT} }}").edges == PAW


@pytest.mark.parametrize(
    "form", ["{{{0}}} -- {{{0}}}", "{1} -- {1}", "subgraph s {{{0}}} subgraph s {{}} -- {{{0}}}"]
)
def test_a_dot_product_is_refused_before_graphviz_builds_it(monkeypatch, form):
    monkeypatch.delattr("pygraphviz.AGraph")
    names = list(map(str, range(5000)))
    text = "graph { " + form.format(" ".join(names), ",".join(names)) + " }"
    with pytest.raises(InputError, match="100,000 edges"):
        read(text, max_vertices=10_000)


def test_dot_says_so_when_pygraphviz_is_absent(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(InputError, match="needs pygraphviz"):
        read(f"graph {{ {DOT} }}")


@given(st.sampled_from([*SAMPLES, (INPUTS / "gml-infinite.gml").read_text()]), st.data())
@settings(max_examples=300)
def test_damage_never_causes_a_crash(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 9))
    with suppress(InputError):
        read(text[:start] + data.draw(st.text('01 ,\n"a[]{}<:-*#', max_size=3)) + text[end:])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A: BC\nB: AC\nC: AB", "'BC' has no list, and looks like 'B' and 'C'"),
        ("1: 2;3\n2: 1;3\n3: 1;2", "looks like '2' and '3'"),
        ("A: B, C.\nB: A.\nC: A.", "looks like 'C'"),
        ("Vertex 0: 1 2\nVertex 1: 0\nVertex 2: 0", "looks like 'Vertex 1'"),
        ("0-1 1-2\n2-3 3-0", "looks like an edge"),
        ("A-B, B-C", "looks like an edge"),
        ("1. 0-1\n2. 1-2\n3. 2-3", "looks like an edge"),
        ('{"vertices": [0, 1, 2], "edges": [0, 1]}', "node-link JSON"),
        ("{\\rtf1\\ansi 0 1\\par\n1 2\\par}", "RTF"),
    ],
)
def test_a_slip_makes_no_new_vertices(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["van;naar\nA;B\nB;C", "0-0 0-1\n0-1 1-1", "A: AB\nB: AB", "1: 1.1 1.2", "Jo-Ann,Al\nAl,Cy"],
)
def test_what_only_resembles_a_slip_is_read(text):
    graph = read(text)
    assert (graph.order, len(graph.edges)) == (3, 2)
