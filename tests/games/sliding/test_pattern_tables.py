"""Estimates on all states of small boards, native IDA* against plain searches, and the cache."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from attrs import evolve
from helpers import reference_distances, replay_route

import statespace
from games import sliding
from games.graphs import Graph, named_graph
from games.sliding import Board
from games.sliding.frame import Playfield
from games.sliding.pattern_databases import building, ladder
from games.sliding.pattern_databases.partition import partition
from games.sliding.pattern_databases.rules import guided_rules
from games.sliding.pattern_databases.scheme import Scheme, schemes
from statespace import Budget
from statespace.tables import HEADER, Table, load_table, save_table, stored_tables

# From Korf's 100 (1985): numbers 12 and 1, which take 45 and 57 moves.
EASY = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"
HARD = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"


def random_graph(random, order, extra):
    edges = {(random.randrange(v), v) for v in range(1, order)}
    edges |= set(random.sample(named_graph(f"complete:{order}").edges, extra))
    return Graph(order, edges)


def tables_for(frame, most):
    scheme = evolve(schemes(frame)[0], most=most)
    patterns = partition(scheme)
    return scheme, patterns, building.build(scheme, patterns, Budget())


@pytest.fixture
def own_tables(tmp_path, monkeypatch):
    """An empty folder of tables; compiled code stays where it is."""
    monkeypatch.setattr("statespace.tables._folder", lambda: tmp_path / "tables")
    monkeypatch.setattr(ladder, "_kept", {})
    return tmp_path / "tables"


@pytest.mark.parametrize(
    "frame",
    [
        Playfield(named_graph("grid:3x3"), (1, 2, 3, 4, 5, 6, 7, 8, 0), (3, 3)),
        Playfield(named_graph("grid:2x4"), (3, 1, 0, 2, 7, 5, 4, 6), (2, 4)),
        Playfield(named_graph("grid:3x2"), (1, 2, 0, 3, 4, 5), (3, 2)),
        Playfield(random_graph(Random(1), 7, 4), (4, 2, 6, 0, 1, 3, 5)),
    ],
    ids=["3x3", "2x4", "3x2", "graph"],
)
def test_no_estimate_is_too_high_on_any_state(frame):
    scheme, patterns, tables = tables_for(frame, most=4)
    weak = guided_rules(
        Board(frame.goal, frame), scheme, patterns, building.distance_tables(scheme, patterns)
    )
    strong = guided_rules(Board(frame.goal, frame), scheme, patterns, tables)
    gain = 0
    for labels, distance in reference_distances(frame.graph, frame.goal).items():
        board = Board(labels, frame)
        words = strong.pack(board)
        plain, tabled = board.estimate(), strong.estimate(strong.data, words, 99)
        assert plain == weak.estimate(weak.data, words, 99) <= tabled <= distance
        gain += tabled - plain
    assert gain > 0


def test_compact_tables_give_the_estimates_of_plain_ones(monkeypatch):
    goal, random = sliding.start(grid="4x4", goal="blank-last"), Random(2)
    boards = [goal.shuffled(random) for _ in range(300)]

    def size_and_estimates():
        rules = guided_rules(goal, *tables_for(goal.frame, most=4))
        return len(rules.data.table), [
            rules.estimate(rules.data, rules.pack(b), 99) for b in boards
        ]

    plain_size, plain = size_and_estimates()
    monkeypatch.setattr(Scheme, "compact", True)
    compact_size, compact = size_and_estimates()
    assert compact == plain
    assert compact_size < plain_size


@pytest.mark.parametrize(("grid", "compact"), [("4x4", False), ("4x4", True), ("5x5", False)])
def test_carried_indices_stay_equal_to_fresh_ones(grid, compact, monkeypatch):
    monkeypatch.setattr(Scheme, "compact", compact)
    random = Random(3)
    board = sliding.start(grid=grid).shuffled(random)
    scheme = [*schemes(board.frame)[1], schemes(board.frame)[0]][0]
    rules = guided_rules(*board.goals(), scheme, partition(scheme), b"")
    words, arcs = rules.pack(board), [0] * rules.max_moves
    for _ in range(500):
        words = rules.apply(
            rules.data, words, arcs[random.randrange(rules.moves(rules.data, words, arcs))]
        )
        child = rules.unpack(words)
        assert child in map(board.apply, board.moves())
        assert words[1:] == rules.pack(child)[1:]
        board = child


def test_routes_on_graphs_are_as_short_as_by_breadth_first_search(own_tables):
    random = Random(4)
    for order, extra in (4, 2), (6, 2), (7, 3), (7, 9), (8, 3), (9, 2):
        graph = random_graph(random, order, extra)
        frame = Playfield(graph, tuple(random.sample(range(order), order)))
        distances = reference_distances(graph, frame.goal)
        for labels in random.choices(list(distances), k=4):
            for engine in "native-idastar", "native":
                route = statespace.solve(Board(labels, frame), engine=engine)
                assert route.length == distances[labels], (graph, labels)
                assert replay_route(graph, labels, route.moves) == frame.goal


def test_a_random_labelling_of_fourteen_vertices_is_solved_alike_by_two_methods(own_tables):
    board = sliding.start(graph="prism:7").shuffled(Random(5))
    by_default, by_tables = (statespace.solve(board, engine=e) for e in ("auto", "native-idastar"))
    assert by_default.engine == "native-bidirectional"
    assert by_default.length == by_tables.length > 20


def test_the_route_depends_on_neither_threads_nor_tables(own_tables):
    board = sliding.start(start=EASY)
    without = statespace.solve(board, budget=Budget(threads=3))
    assert not list(stored_tables())  # an easy board does not wait for them
    hard = [
        statespace.solve(sliding.start(start=HARD), budget=Budget(threads=t)) for t in (2, 1, 5)
    ]
    assert len(list(stored_tables())) == 1
    assert (without.length, hard[0].length) == (45, 57)
    assert hard[0].moves == hard[1].moves == hard[2].moves
    assert statespace.solve(board, engine="native").moves == without.moves


def test_goals_that_differ_by_renaming_or_turning_share_their_tables():
    goals = ["blank-first", "blank-last", "0 " + " ".join(map(str, range(15, 0, -1))), "spiral"]
    first, last, renamed, spiral = (
        schemes(sliding.start(grid="4x4", goal=g).frame)[0] for g in goals
    )
    assert first.name == last.name == renamed.name != spiral.name


@pytest.mark.parametrize(("grid", "sizes"), [("4x4", [8, 7]), ("5x5", [6, 6, 6, 6])])
def test_the_largest_patterns(grid, sizes):
    assert schemes(sliding.start(grid=grid).frame)[1][0].sizes == sizes


@pytest.mark.parametrize(
    "damage",
    [
        lambda raw: raw[:-1],
        lambda raw: raw[:HEADER],
        lambda raw: b"",
        lambda raw: raw[:-9] + b"\xff" + raw[-8:],
        lambda raw: raw.replace(b"[1, 2]", b"[2, 1]"),
        lambda raw: b"[]".ljust(HEADER) + raw[HEADER:],
    ],
    ids=["short", "header-only", "empty", "one-byte", "details", "header"],
)
def test_a_damaged_table_is_never_trusted(own_tables, damage):
    save_table("toy", "a toy", Table(memoryview(bytes(range(100))), [1, 2]))
    assert bytes(load_table("toy").values) == bytes(range(100))
    ((path, _),) = stored_tables()
    path.write_bytes(damage(path.read_bytes()))
    notes = []
    with statespace.listening(notes.append):
        assert load_table("toy") is None
    assert "damaged" in notes[0]


def test_a_table_of_format_version_1_opens(own_tables):
    header = (
        '{"format": "statespace-table", "version": 1, "name": "toy", "description": "a toy", '
        '"size": 3, "details": [[1, 2]], "crc32": 2186512000}'
    )
    own_tables.mkdir()
    (own_tables / "toy.v1.table").write_bytes(header.encode().ljust(4095) + b"\n\x07\x08\x09")
    table = load_table("toy")
    assert (list(table.values), table.details) == ([7, 8, 9], [[1, 2]])


def test_writers_that_race_leave_one_whole_table(own_tables):
    def write(byte):
        save_table("toy", "a toy", Table(memoryview(bytes([byte]) * 2_000_000), byte))
        return load_table("toy")

    with ThreadPoolExecutor(4) as pool:
        assert all(
            set(table.values[::997]) == {table.details} for table in pool.map(write, range(12))
        )
    assert len(list(own_tables.iterdir())) == 1


def test_cache_clear_removes_tables_and_keeps_compiled_code(ss, tmp_path, monkeypatch):
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    (tmp_path / "code").mkdir()
    save_table("toy", "a toy table", Table(memoryview(b"123"), None))
    assert "a toy table" in ss("cache list").out
    assert ss("cache clear").out.startswith("Removed 1 table")
    assert ss("cache list").out.startswith("0 tables")
    assert (tmp_path / "code").exists()
