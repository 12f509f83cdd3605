"""Shares the simulations out over the threads, and adds up what they find.

Each thread grows a tree of its own, and the tallies of the first moves are added up. Threads meet
only between rounds of a fixed size, so their timing has no say in the result.
"""

from math import inf
from random import Random

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import words_at
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import G, Move
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.monte_carlo import (
    LONGEST,
    SPARE_MEMORY,
    MoveStatistics,
    RootStatistics,
    Sampler,
)
from statespace.engines.support.expected_values import branches
from statespace.native.monte_carlo import kernel
from statespace.native.monte_carlo.kernel import (
    BAD_ODDS,
    NODE,
    QUOTA,
    SEED,
    SIMULATIONS,
    SampleTree,
)
from statespace.native.support.driver import Driver, new_registers
from statespace.native.support.memory import private_words

LEAST_A_TREE = 5_000  # simulations; many shallow trees play worse than one deep one
FIRST_ROUND, LARGEST_ROUND = 1 << 13, 1 << 18  # simulations in each tree
MOST_NODES = 1 << 26  # in a tree
SHARE_OF_ROOM = 0.9

Effect = tuple[Words, float, bool]  # of a move: the child, the points, and whether one goes again


class NativeMonteCarlo(Sampler[G]):
    name = "native-mcts"

    def __init__(self, model: Model[G], rules: AnyRules, budget: Budget) -> None:
        assert rules.pack and rules.unpack
        self._model, self._budget, self._program = model, budget, Program(rules, budget)
        self._pack, self._unpack = rules.pack, rules.unpack
        self._new_driver(nodes=1)  # raise now if the rules do not compile
        self._statistics = RootStatistics({})

    def search(self, state: G, simulations: float, seed: int) -> None:
        self._statistics = RootStatistics({})
        ways = branches(self._model, state)
        effects = [(way.move, (self._pack(way.child), way.points, bool(way.again))) for way in ways]
        count = int(max(1, min(self._budget.threads, simulations / LEAST_A_TREE)))
        driver = self._new_driver(self._nodes_for(simulations / count, count))
        trees, root, random = driver.begin(count), self._pack(state), Random(seed)
        for tree in trees:
            tree.states[: len(root)], tree.registers[SEED] = root, random.getrandbits(62)
            tree.current[:], tree.scale[0], tree.nodes[0] = root, 1, 0
        try:
            self._simulate(driver, simulations)
        finally:
            self._statistics = self._statistics_of(trees, effects)

    def statistics(self) -> RootStatistics:
        return self._statistics

    def _simulate(self, driver: Driver[SampleTree, bool], simulations: float) -> None:
        trees = driver.workspaces
        total, step = 0, FIRST_ROUND * len(trees)
        while total < simulations and not any(map(_is_proved, trees)):
            total = int(min(total + step, simulations))
            step = min(2 * step, LARGEST_ROUND * len(trees))
            for index, tree in enumerate(trees):
                tree.registers[QUOTA] = (total + index) // len(trees)
            driver.begin(len(trees))
            is_busy = True
            while is_busy:
                is_busy = driver.advance()
                self._check_odds(trees)

    def _check_odds(self, trees: list[SampleTree]) -> None:
        for tree in trees:
            if tree.registers[BAD_ODDS]:
                odds_of(self._model, self._unpack(tuple(tree.current.tolist())))
                raise InputError("the packed odds differ from the states' own; run `check`.")

    def _nodes_for(self, simulations: float, trees: int) -> int:
        """Pages take memory only once they are written, so a tree has its full size at once."""
        most, size = self._program.most_moves, NODE.itemsize + 8 * len(self._program.like)
        fitting = SHARE_OF_ROOM * (self._budget.room() - SPARE_MEMORY) / size / trees
        return int(max(1 + most, min(fitting, 1 + 2 * most * simulations, MOST_NODES)))

    def _new_driver(self, nodes: int) -> Driver[SampleTree, bool]:
        return Driver(
            self._program,
            kernel.search,
            self._program.origin.has_flat_children,
            allocate=lambda: self._new_tree(nodes),
            states_in=lambda tree: [tuple(tree.current.tolist())],
        )

    def _new_tree(self, nodes: int) -> SampleTree:
        width, most = len(self._program.like), self._program.most_moves
        return SampleTree(
            registers=new_registers(),
            scale=private_words(1).view(np.float64),
            nodes=np.empty(nodes, NODE),
            states=np.empty(nodes * width, np.int64),
            path=private_words(LONGEST + 1),
            current=private_words(width),
            moves=private_words(most),
            children=private_words(most * width),
            odds=private_words(most).view(np.float64),
        )

    def _statistics_of(
        self, trees: list[SampleTree], effects: list[tuple[Move, Effect]]
    ) -> RootStatistics:
        """Packed moves need not be in the state's order, so a move is known by what it does."""
        tallies: dict[Effect, MoveStatistics] = {}
        for tree in trees:
            first, count = tree.nodes[["first", "count"]][0].tolist()
            for row in range(first, first + count):
                visits, total, lower, upper, points, sign, *_ = tree.nodes[row].tolist()
                lower, upper = sorted((points + sign * lower, points + sign * upper))
                effect = words_at(tree.states, row, len(self._program.like)), points, sign > 0
                old = tallies.get(effect, MoveStatistics(0, 0, -inf, inf))
                tallies[effect] = MoveStatistics(
                    old.visits + int(visits),
                    old.total + visits * points + sign * total,
                    max(old.lower, lower),
                    min(old.upper, upper),
                )
        return RootStatistics(
            {move: tallies.get(effect, MoveStatistics()) for move, effect in effects},
            max(float(tree.scale[0]) for tree in trees),
            sum(int(tree.registers[SIMULATIONS]) for tree in trees),
        )


def _is_proved(tree: SampleTree) -> bool:
    return bool(tree.registers[SIMULATIONS] and tree.nodes["lower"][0] >= tree.nodes["upper"][0])
