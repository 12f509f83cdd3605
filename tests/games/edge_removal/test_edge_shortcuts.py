"""Each of edge removal's shortcuts against the plain recursion, on loops and parallel edges too."""

import weakref
from contextlib import suppress
from random import Random

import networkx as nx
import pytest
from attrs import evolve
from helpers import reference_value as value

import statespace
from games import edge_removal
from games.edge_removal import ListState, chain_sets, chains, keys, relabelling
from games.edge_removal.captures import captures
from games.edge_removal.chain_rules import chain_rules
from games.edge_removal.engine import fastest
from games.edge_removal.subsets import Sweep
from games.graphs import Graph, named_graph
from games.graphs.canonical import canonical_form
from statespace import Budget, Stopped
from statespace.compiler.records import native_data
from statespace.native import Bounds, NativeMinimax, compiled


def random_graphs(seed, count, most_edges=11):
    """Sparse and dense, with loops and parallel edges in half, and long chains in many."""
    random = Random(seed)
    for _ in range(count):
        order, size = random.randint(2, 9), random.randint(1, most_edges)
        edges = [(random.randrange(order), random.randrange(order)) for _ in range(size)]
        if random.random() < 0.5:
            edges = list({(min(e), max(e)) for e in edges if e[0] != e[1]})
        while edges and len(edges) < most_edges and random.random() < 0.7:
            u, v = edges.pop(random.randrange(len(edges)))
            edges += [(u, order), (order, v if u != v or random.random() < 0.5 else order)]
            order += 1
        yield Graph(order, edges)


def later_cores(core, random, count):
    return [captures(e for e in core if random.random() < 0.85).core for _ in range(count)]


def exact(oracle, core):
    wanted = value(core)
    return oracle.probe(core, wanted).meet(oracle.probe(core, wanted + 1))


def test_the_chain_rule_keeps_the_value():
    for graph in random_graphs(1, 1200):
        offer = captures(graph.edges)
        rest = value(offer.core)
        worth = [points + (rest if again else -rest) for points, again in offer.options()]
        assert max(worth) == value(graph.edges), graph


def test_the_rules_on_a_skeleton_keep_the_value_when_interpreted():
    for graph in random_graphs(2, 500):
        core = captures(graph.edges).core
        rules, _ = chain_rules(core)
        assert statespace.solve(rules, engine="minimax").value == value(core), graph


def test_the_compiled_search_keeps_the_value_of_every_later_core():
    random = Random(3)
    symmetric = map(
        named_graph, ["boxes:2x2", "boxes:1x3", "complete:5", "bipartite:3x4", "wheel:6"]
    )
    for graph in [*symmetric, *random_graphs(3, 150)]:
        core = captures(graph.edges).core
        oracle = NativeMinimax(chain_rules(core)[0], Budget())
        for later in core, *later_cores(core, random, 5):
            assert exact(oracle, later) == (value(later),) * 2, (graph, later)


def outcomes(module, rules, state):
    """The child and the score of each move."""
    data, out = rules.data, [0] * rules.max_moves
    moves = out[: module.moves(data, state, out)]
    return sorted((module.apply(data, state, m), chains.score(data, state, m)) for m in moves)


def test_moves_that_hold_their_chains_lead_where_the_general_ones_do():
    random = Random(8)
    large = map(named_graph, ["boxes:4x5", "complete:11", "dodecahedron"])
    for graph in [*large, *random_graphs(8, 300, most_edges=30)]:
        rules, _ = chain_rules(captures(graph.edges).core)
        assert (rules.moves, rules.apply) == (chain_sets.moves, chain_sets.apply)
        state = rules.start
        while wanted := outcomes(chains, rules, state):
            assert outcomes(chain_sets, rules, state) == wanted, (graph, state)
            state, _ = random.choice(wanted)


@pytest.mark.parametrize(
    ("size", "module"), [(56, chain_sets), (57, chains), (63, chains), (64, chains)]
)
def test_the_compiled_search_keeps_the_value_around_the_limits_of_a_word(size, module):
    """Each of 16 vertices has a loop, and two edges round a ring. Random edges make up the size."""
    random = Random(size)
    extra = [(random.randrange(16), random.randrange(16)) for _ in range(size - 32)]
    edges = Graph(16, [*ring(0, 16), *((v, v) for v in range(16)), *extra]).edges
    rules, _ = chain_rules(edges)
    assert (len(rules.data.coins), rules.moves) == (size, module.moves)
    oracle = NativeMinimax(rules, Budget())
    for _ in range(40):
        near = random.sample(range(16), 7)
        some = [edge for edge in edges if {*edge} <= {*near}]
        later = captures(sorted(random.sample(some, min(11, len(some))))).core
        assert exact(oracle, later) == (value(later),) * 2, later


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("boxes:3x3", keys.least_image),
        ("dodecahedron", keys.least_image),
        ("complete:6", relabelling.in_one_word),
        ("bipartite:3x9", relabelling.in_two_words),
    ],
)
def test_equal_keys_mean_isomorphic_graphs(name, key):
    graph, random, seen = named_graph(name), Random(4), {}
    rules, _ = chain_rules(graph.edges)
    assert rules.key is key
    cores = [captures(e for e in graph.edges if random.random() < 0.93).core for _ in range(400)]
    for core in cores:
        form = canonical_form(Graph(graph.order, core))
        assert seen.setdefault(key(rules.data, rules.pack(core)), form) == form
    assert len(seen) < len(set(cores))


def test_relabelling_keeps_the_graph_even_if_all_colours_clash(monkeypatch):
    monkeypatch.setattr(relabelling, "mix", lambda word: 1)
    rules, _ = chain_rules(named_graph("complete:6").edges)
    assert rules.key(rules.data, rules.start) == ((1 << 15) - 1,)


def graph_in(key):
    """The graph that a relabelled key stands for."""
    bits = sum((word & (1 << 64) - 1) << 64 * at for at, word in enumerate(key))
    places = range(relabelling.room_in(key))
    pairs = ((u, v) for v in places for u in range(v))
    return nx.Graph((u, v) for u, v in pairs if bits >> relabelling.start_of_row(key, v) + u & 1)


@pytest.mark.parametrize("order", [7, 11, 12, 16])
def test_a_relabelled_key_holds_the_graph_and_compiles_to_the_same(order):
    edges, random = named_graph(f"complete:{order}").edges, Random(order)
    rules, _ = chain_rules(edges)
    data = native_data(rules.data)
    native = compiled(rules.key, (data, rules.start), Budget())
    for _ in range(60):
        density = random.random()
        some = tuple(edge for edge in edges if random.random() < density)
        key = rules.key(rules.data, rules.pack(some))
        assert nx.vf2pp_is_isomorphic(graph_in(key), nx.Graph(some)) or not (some or any(key))
        assert native(data, rules.pack(some)) == key


def test_the_sweep_knows_every_subset():
    random = Random(5)
    for graph in random_graphs(5, 30, most_edges=14):
        sweep = Sweep(graph.edges, Budget(threads=3))
        for _ in range(20):
            subset = tuple(edge for edge in graph.edges if random.random() < 0.8)
            assert sweep.probe(subset, 0) == (value(subset),) * 2, (graph, subset)


def test_search_on_many_threads_in_a_crowded_table_agrees_with_the_sweep(monkeypatch):
    monkeypatch.setattr("statespace.native.minimax.table_growth.FIRST_TABLE", 1 << 12)
    random = Random(6)
    for _ in range(4):
        edges = Graph(11, random.sample(named_graph("complete:11").edges, 23)).edges
        core = captures(edges).core
        wanted = Sweep(core, Budget()).probe(core, 0)
        rules = chain_rules(core)[0]
        for costly_key in False, True:
            oracle = NativeMinimax(evolve(rules, costly_key=costly_key), Budget(threads=4))
            found = oracle.probe(core, wanted.lower).meet(oracle.probe(core, wanted.lower + 1))
            assert found == wanted


DENSE = Graph(10, Random(7).sample(named_graph("complete:10").edges, 25))


def test_a_dense_graph_goes_to_the_sweep_and_a_sparse_one_does_not():
    solution = statespace.solve(ListState.of(DENSE), each_move=True)
    assert solution.engine == "native-sweep"
    assert solution.value == max(solution.move_values.values())
    assert statespace.solve(edge_removal.start(graph="cycle:30")).engine == "native-minimax"


@pytest.mark.parametrize("threads", [1, 2])
def test_a_sweep_that_is_stopped_again_and_again_gets_to_its_end(threads):
    start, budget = ListState.of(DENSE), Budget(threads=threads)
    engine, core = fastest(start, budget), captures(DENSE.edges).core
    for _ in range(40):
        with budget.trial(visits=1 << 21):
            engine.probe(start, 0)
    assert engine.name == "native-sweep"
    assert engine.known(start.of(DENSE, core)) == Sweep(core, Budget()).probe(core, 0)


def test_a_late_position_does_not_wait_for_the_whole_sweep():
    sweep = Sweep(DENSE.edges, budget := Budget())
    late = DENSE.edges[::3]
    assert sweep.probe(late, 0) == (value(late),) * 2
    assert budget.visited < 1 << 16
    assert sweep.known(DENSE.edges) == Bounds()


@pytest.mark.parametrize(("room", "name"), [(1 << 26, "native-sweep"), (1 << 24, "native-minimax")])
def test_a_search_gives_up_its_table_to_a_sweep_and_goes_on_if_that_is_not_enough(room, name):
    start, budget = ListState.of(DENSE), Budget()
    wanted = statespace.solve(start, line=False).value
    engine = fastest(start, budget)
    first_table = weakref.ref(engine._cores._search._table.current.words)
    budget.room = lambda: 1 << 20 if first_table() is not None else room
    assert engine.probe(start, wanted).meet(engine.probe(start, wanted + 1)) == (wanted, wanted)
    assert engine.name == name


def test_a_table_grows_even_if_every_question_is_stopped_halfway_through_that(monkeypatch):
    monkeypatch.setattr("statespace.native.minimax.table_growth.FIRST_TABLE", 1 << 12)
    monkeypatch.setattr("statespace.native.minimax.table_growth.REHASHED_BUCKETS", 4)
    core, budget = captures(DENSE.edges).core, Budget(threads=1)
    oracle = NativeMinimax(chain_rules(core)[0], budget)
    for _ in range(10):
        ticks = iter(range(8))

        def tick(visits, ticks=ticks):
            if next(ticks, None) is None:
                raise Stopped("time", "time is up")

        budget.tick = tick
        with suppress(Stopped):
            oracle.probe(core, 0)
    assert oracle._table.current.words.nbytes > 1 << 12


def ring(first, count):
    return [(first + at, first + (at + 1) % count) for at in range(count)]


@pytest.mark.parametrize(
    ("order", "edges", "wanted"),
    [
        (200, [(v, Random(v).randrange(v)) for v in range(1, 200) if v != 100], 200),
        (100, ring(0, 100), -100),
        # Abe opens the path. Bea takes its 3 vertices, or 1 and hands over 2, to get 80 - 8.
        (83, [*ring(0, 40), *ring(40, 40), (0, 80), (80, 81), (81, 82), (82, 40)], -71),
    ],
)
def test_easy_graphs_of_more_than_64_edges(order, edges, wanted):
    start = ListState.of(Graph(order, edges))
    solution = statespace.solve(start)
    assert solution.value == wanted
    assert len(solution.line) == len(edges)


def test_a_skeleton_of_more_than_64_chains():
    """A row of triangles, of which only the last few are left, past the first word."""
    triangles = [ring(3 * at, 3) for at in range(36)]
    edges = Graph(108, [edge for triangle in triangles for edge in triangle]).edges
    rules, _ = chain_rules(edges)
    assert len(rules.start) == 3
    oracle = NativeMinimax(rules, Budget())
    for later in edges[-12:], edges[:3] + edges[90:99]:
        assert exact(oracle, later) == (value(later),) * 2


def test_a_stopped_search_gives_its_bound_and_a_move_that_proves_it():
    start = edge_removal.start(graph="complete:9")  # worth 5 (Aryan and others, 2024)
    solver = statespace.GameSolver(start, budget=(budget := Budget()))
    solver._search._search._values.probe(start, 1)
    budget.seconds = 1e-9
    solution = solver.solve(start)
    assert solution.stopped.reason == "time"
    assert 1 <= solution.lower <= 5 < solution.upper
    budget.seconds = None
    assert solver.move_value(start, solution.best_move) >= solution.lower


def test_no_module_of_the_engine_hides_a_name_that_the_game_exports():
    assert all(callable(getattr(edge_removal, name)) for name in edge_removal.__all__)
