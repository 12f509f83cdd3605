"""Seeded random puzzles, in random forms, against plain enumeration of all their states."""

from random import Random
from typing import NamedTuple

import pytest

from statespace import Budget
from statespace.compiler.analysis.dense_index import indexed_rules
from statespace.compiler.analysis.derivation import derive
from statespace.compiler.analysis.ways_back import with_ways_back
from statespace.core.model import Model
from statespace.core.rules import children_of, plain_data

SIZE = 5
FORMS = {  # from a list of small numbers to a field, and back
    "tuple": (tuple, list),
    "bytes": (bytes, list),
    "text": (lambda cells: "".join("abcdef"[x] for x in cells), lambda t: [ord(c) - 97 for c in t]),
    "octal": (
        lambda cells: sum(x << 3 * at for at, x in enumerate(cells)),
        lambda number: [number >> 3 * at & 7 for at in range(SIZE)],
    ),
    "decimal": (
        lambda cells: sum(x * 10**at for at, x in enumerate(cells)),
        lambda number: [number // 10**at % 10 for at in range(SIZE)],
    ),
    "rows": (lambda cells: (tuple(cells[:1]), tuple(cells[1:])), lambda rows: [*rows[0], *rows[1]]),
}


def random_start(seed):
    """Moves that cycle some cells, perhaps under a test, with a twist, or erasing a token."""
    random = Random(seed)
    pack, unpack = list(FORMS.values())[seed % len(FORMS)]
    kinds = random.choice([3, 4, 5])
    rules = [
        (
            tuple(random.sample(range(SIZE), random.choice([2, 2, 3]))),
            random.choice(["always", "always", "is", "less", "differ"]),
            random.choice(["plain"] * 8 + ["twist", "erase", "add"]),
            random.randrange(kinds),
        )
        for _ in range(random.randint(3, 6))
    ]
    wanted = [tuple(random.choices(range(kinds), k=random.randint(1, 3))) for _ in range(2)]

    class Puzzle(NamedTuple):
        field: object

        def moves(self):
            cells = unpack(self.field)
            for number, ((a, b, *_), test, _, value) in enumerate(rules):
                tests = {"is": cells[a] == value, "less": cells[a] < cells[b]}
                if {**tests, "differ": cells[a] != cells[b], "always": True}[test]:
                    yield number

        def apply(self, number):
            cycle, _, effect, value = rules[number]
            old, cells = unpack(self.field), unpack(self.field)
            for a, b in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                cells[b] = old[a]
            if effect != "plain":
                more = 1 if effect == "twist" else old[cycle[0]]
                cells[cycle[0]] = value if effect == "erase" else (cells[cycle[0]] + more) % kinds
            return Puzzle(pack(cells))

        def cost(self, number):
            return unpack(self.field)[rules[number][0][0]] if number == 0 else number % 3

        def solved(self):
            cells = tuple(unpack(self.field))
            return cells[: len(wanted[0])] == wanted[0] or cells[-len(wanted[1]) :] == wanted[1]

    return Puzzle(pack(random.sample([x % kinds for x in range(SIZE)], SIZE)))


def graph_from(start):
    graph, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) not in graph:
            graph[state] = {(state.apply(move), state.cost(move)) for move in state.moves()}
            waiting += [child for child, _ in graph[state]]
    return graph


def check_seed(seed):
    graph = graph_from(start := random_start(seed))
    if len(graph) == 1:
        return
    puzzle = derive(model := Model.of(start), Budget())
    backwards, decode = with_ways_back(model, puzzle), puzzle.codec.decode
    for state, steps in graph.items():
        values = puzzle.codec.encode(state)
        ours = ((operator.applied(values), operator.cost) for operator in puzzle.operators)
        assert {(decode(child), cost) for child, cost in ours if child is not None} == steps
        assert any(all(map(set.__contains__, map(set, box), values)) for box in puzzle.goals) == (
            state.solved()
        )
    for state in list(graph)[:60]:
        parents = backwards.predecessors(state)
        assert all(state in map(parent.apply, parent.moves()) for parent in parents)
        assert all(state in backwards.predecessors(child) for child, _ in graph[state])
        if backwards.reversible:
            assert all(state in dict(graph[child]) for child, _ in graph[state])
    if backwards.goals:
        goals = set(backwards.goals(start))
        assert all(goal.solved() for goal in goals)
        assert goals >= {state for state in graph if state.solved()}

    rules = indexed_rules(puzzle, start)
    data = plain_data(rules.data)
    for state, steps in graph.items():
        number = rules.index(data, words := rules.pack(state))
        assert 0 <= number < rules.index_count
        assert rules.unpack(rules.state_at(data, number)) == state
        assert set(map(rules.unpack, children_of(rules, data, words))) == set(dict(steps))


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 6, 7, 8, 10, 23])
def test_all_that_is_derived_holds_in_every_state(seed):
    check_seed(seed)
