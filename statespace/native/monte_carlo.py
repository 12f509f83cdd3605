"""Monte Carlo tree search on all cores: the memory and threads around `monte_carlo_kernel`.

Each thread grows a tree of its own, and the tallies of the first moves are added up. Threads meet
only between rounds of a fixed size, so their timing has no say in the result.
"""

from collections.abc import Iterator
from functools import partial
from math import inf
from random import Random

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import Array, words_at
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import G, Move
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.monte_carlo import LONGEST, SPARE_MEMORY, Poll, Sampler, Tally
from statespace.engines.support.expected_values import branches
from statespace.native import monte_carlo_kernel as kernel
from statespace.native.monte_carlo_kernel import BAD_ODDS, NODE, SEED, SIMULATIONS, VISITS, Tree
from statespace.native.support.thread_pool import run_together
from statespace.native.table import LINE

LEAST_A_TREE = 5_000  # simulations; many shallow trees play worse than one deep one
FIRST_ROUND, LARGEST_ROUND = 1 << 13, 1 << 18  # simulations in each tree
MOST_NODES = 1 << 26  # in a tree
SHARE_OF_ROOM = 0.9


class NativeMonteCarlo(Sampler[G]):
    name = "native-mcts"

    def __init__(self, model: Model[G], rules: AnyRules, budget: Budget) -> None:
        assert rules.pack and rules.unpack
        self._model, self._budget, self._program = model, budget, Program(rules, budget)
        self._pack, self._unpack = rules.pack, rules.unpack
        self._halt = np.zeros(LINE, np.int64)
        arguments = self._program.data, rules.start, self._new_tree(1), self._halt, 0
        self._search = self._program.compile(kernel.search, *arguments)
        self._poll = Poll({})

    def search(self, state: G, simulations: float, seed: int) -> None:
        self._poll, self._program.visits = Poll({}), 0
        ways = branches(self._model, state)
        effects = {way.move: (self._pack(way.child), way.points, bool(way.again)) for way in ways}
        count = int(max(1, min(self._budget.threads, simulations / LEAST_A_TREE)))
        trees = self._planted(self._pack(state), count, simulations / count, Random(seed))
        try:
            self._grow(trees, simulations)
        finally:
            self._poll = self._polled(trees, effects)

    def poll(self) -> Poll:
        return self._poll

    def _grow(self, trees: list[Tree], simulations: float) -> None:
        def count_visits() -> None:
            self._program.count(sum(int(tree.registers[VISITS]) for tree in trees))

        total, step = 0, FIRST_ROUND * len(trees)
        while total < simulations and not any(map(_is_proved, trees)):
            total, step = (
                int(min(total + step, simulations)),
                min(2 * step, LARGEST_ROUND * len(trees)),
            )
            quotas = [(total + index) // len(trees) for index in range(len(trees))]
            jobs = [partial(self._run, *job) for job in zip(trees, quotas, strict=True)]
            run_together(jobs, self._halt, count_visits)
            count_visits()

    def _run(self, tree: Tree, simulations: int) -> None:
        program = self._program
        with program.replaying(self._suspects(tree)):
            self._search(program.data, program.like, tree, self._halt, simulations)
        if tree.registers[BAD_ODDS]:
            odds_of(self._model, self._unpack(next(self._suspects(tree))))
            raise InputError("the packed odds differ from the states' own; run `check`.")

    def _suspects(self, tree: Tree) -> Iterator[Words]:
        yield tuple(tree.current.tolist())

    def _planted(self, root: Words, count: int, simulations: float, random: Random) -> list[Tree]:
        """Pages take memory only once they are written, so a tree has its full size at once."""
        most, size = self._program.most_moves, NODE.itemsize + 8 * len(root)
        fitting = SHARE_OF_ROOM * (self._budget.room() - SPARE_MEMORY) / size / count
        nodes = max(1 + most, min(fitting, 1 + 2 * most * simulations, MOST_NODES))
        trees = [self._new_tree(int(nodes)) for _ in range(count)]
        for tree in trees:
            tree.states[: len(root)], tree.registers[SEED] = root, random.getrandbits(62)
            tree.current[:], tree.scale[0], tree.nodes[0] = root, 1, 0
        return trees

    def _new_tree(self, nodes: int) -> Tree:
        width, most = len(self._program.like), self._program.most_moves
        return Tree(
            registers=_private(LINE, np.int64),
            scale=_private(1, np.float64),
            nodes=np.empty(nodes, NODE),
            states=np.empty(nodes * width, np.int64),
            path=_private(LONGEST + 1, np.int64),
            current=_private(width, np.int64),
            moves=_private(most, np.int64),
            odds=_private(most, np.float64),
        )

    def _polled(self, trees: list[Tree], effects: dict[Move, tuple[Words, float, bool]]) -> Poll:
        """Packed moves need not be in the state's order, so a move is known by what it does."""
        tallies: dict[tuple[Words, float, bool], Tally] = {}
        for tree in trees:
            first, count = tree.nodes[["first", "count"]][0].tolist()
            for row in range(first, first + count):
                visits, total, lower, upper, points, sign, *_ = tree.nodes[row].tolist()
                lower, upper = sorted((points + sign * lower, points + sign * upper))
                effect = words_at(tree.states, row, len(self._program.like)), points, sign > 0
                old = tallies.get(effect, Tally(0, 0, -inf, inf))
                tallies[effect] = Tally(
                    old.visits + int(visits),
                    old.total + visits * points + sign * total,
                    max(old.lower, lower),
                    min(old.upper, upper),
                )
        return Poll(
            {move: tallies.get(effect, Tally()) for move, effect in effects.items()},
            max(float(tree.scale[0]) for tree in trees),
            sum(int(tree.registers[SIMULATIONS]) for tree in trees),
        )


def _is_proved(tree: Tree) -> bool:
    return bool(tree.registers[SIMULATIONS] and tree.nodes["lower"][0] >= tree.nodes["upper"][0])


def _private(size: int, kind: type) -> Array:
    """A small array that shares no cache line with another thread's."""
    return np.zeros(size + 4 * LINE, kind)[2 * LINE : -2 * LINE]
