"""IDA* on tokens, with pattern databases and a perimeter that grow as it goes."""

from functools import partial

import numpy as np

from statespace.compiler.analysis.factored import Facts
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.core.budget import Budget
from statespace.core.protocols import Move, Puzzle
from statespace.core.rules import AnyRules, Rules
from statespace.engines.support.routes import RouteSearch
from statespace.native.factored import kernel
from statespace.native.factored.building import lanes_for
from statespace.native.factored.databases import NO_WAY, GrowingDatabases
from statespace.native.factored.kernel import (
    CUT_BY_TABLES,
    Direction,
    Guidance,
    TokenLevels,
    TokenPass,
)
from statespace.native.factored.parity import ParityInvariant
from statespace.native.factored.pruning import sleep_sets
from statespace.native.factored.schreier_sims import GoalOrbits
from statespace.native.factored.tokens import LANES, MOST_GOALS, Tokens, lanes_of
from statespace.native.idastar.passes import CHUNK, NO_SPLIT, Passes, new_tasks, nodes_to_goal
from statespace.native.idastar.perimeter import Filters, Perimeter, no_filters
from statespace.native.support.driver import Driver, copied_into, new_registers
from statespace.native.support.memory import private_words

FIRST_DEPTH = 32
SUSPECT_VISITS = 50_000_000  # in a pass, after which it pays to see if there is any route
WORK_IN_A_CUT = 2  # a child that the tables cut takes about as long as this much building

# The driver wants rules, but this kernel calls none.
NO_RULES: AnyRules = Rules(
    start=(0,), max_moves=0, moves=lambda *_: 0, apply=lambda *_: (0,), checked=False
)


class TokenIdaStar:
    """Finds cheapest routes from any state of one puzzle, none of whose operators is free.

    Like all IDA*, it never ends if there are cycles and no solution, unless that shows in the
    tables, in a parity or in the group that the operators generate.
    """

    def __init__(self, tokens: Tokens, budget: Budget) -> None:
        self._tokens, self._budget = tokens, budget
        self._parity = ParityInvariant(tokens)
        self._databases = GrowingDatabases(tokens, budget)
        self._guidance, self._orbits = self._new_guidance(), GoalOrbits(tokens)
        self._forwards, self._backwards = self._direction(tokens.step), self._direction(tokens.back)
        self._driver = Driver[TokenLevels, TokenPass](
            Program(NO_RULES, budget),
            kernel.search,
            self._new_pass(0, NO_SPLIT, no_filters()),
            allocate=lambda: self._new_tree(FIRST_DEPTH),
            states_in=lambda tree: (),
            enlarge=lambda tree: copied_into(self._new_tree(2 * len(tree.heads)), tree, budget),
        )
        goals = tokens.goals if (tokens.costs == 1).all() else None
        goals = np.zeros((0, len(tokens.places)), np.int32) if goals is None else goals
        self._from_goals = Passes(self._driver, budget, partial(_write_roots, goals))
        self._perimeter = Perimeter(self._fill, len(goals), len(tokens.costs), budget)
        self._perimeter.is_full = not len(goals)

    def route(self, start: Puzzle[Move]) -> RouteSearch[Puzzle[Move]]:
        tokens, driver = self._tokens, self._driver
        databases, perimeter = self._databases, self._perimeter
        state = tokens.of_state(start)[None]
        if tokens.is_goal(state[0]):
            return [start]
        if self._parity.rules_out(state[0]):
            return None
        passes, bound = Passes(driver, self._budget, partial(_write_roots, state)), 0
        while (bound := max(bound, int(databases.best.estimate(state)[0]))) < NO_WAY:
            yield bound * tokens.unit
            cuts = driver.total(CUT_BY_TABLES)
            passes.run(self._new_pass(bound, passes.split, perimeter.filters))
            perimeter.record(bound, passes.visits)
            # While the perimeter does the cutting, and can grow, larger tables would not repay.
            cuts = sum(passes.visits) if perimeter.is_full else driver.total(CUT_BY_TABLES) - cuts
            databases.credit += WORK_IN_A_CUT * cuts
            if tree := passes.winner:
                return tokens.path_from(start, tree.states[nodes_to_goal(tree)[1:]])
            if (bound := passes.next_bound) < NO_WAY:
                yield bound * tokens.unit
                if sum(passes.visits) > SUSPECT_VISITS and self._orbits.rule_out(state[0]):
                    break
                perimeter.grow(passes.forecast)
                if databases.grow(forecast=WORK_IN_A_CUT * cuts * passes.forecast):
                    self._guidance = self._new_guidance()
        return None

    def _fill(self, filters: Filters) -> int:
        passes, radius = self._from_goals, len(filters.ends) - 1
        passes.run(self._new_pass(radius, passes.split, filters))
        return sum(passes.visits[radius : radius + 1])

    def _new_pass(self, bound: int, split: int, filters: Filters) -> TokenPass:
        direction, sure_depth = self._backwards, UNBOUNDED
        if not filters.is_filling:
            direction = self._forwards
            sure_depth = (bound - self._databases.best.highest) // int(self._tokens.costs.max())
        guidance = self._guidance._replace(sure_depth=sure_depth)
        return TokenPass(new_tasks(), bound, split, direction, filters, guidance)

    def _new_guidance(self) -> Guidance:
        tokens, best = self._tokens, self._databases.best
        lanes = lanes_for(tokens, best.digits, tokens.step)
        in_goal = np.ascontiguousarray(tokens.in_goal)
        return Guidance(best.lookups, lanes, 0, in_goal)

    def _direction(self, step: Facts) -> Direction:
        """A hash is a sum of random words, one for each fact. So it is the same for look-alikes."""
        tokens, random = self._tokens, np.random.default_rng(0)
        hashes = np.frombuffer(random.bytes(8 * step.shape[1]), np.int64)
        hashed = np.array([(token, 0) for token in range(len(tokens.places))], np.int64)
        return Direction(
            tokens.operators(step), sleep_sets(tokens, step), hashed, lanes_of(hashes, step)
        )

    def _new_tree(self, depth: int) -> TokenLevels:
        level = max(CHUNK * len(self._tokens.costs), MOST_GOALS)
        nodes, words = depth * level, self._forwards.operators.legal.shape[1]
        return TokenLevels(
            registers=new_registers(),
            heads=private_words(depth),
            ends=private_words(depth),
            totals=private_words(depth),
            visits=private_words(depth),
            states=np.zeros((nodes, len(self._tokens.places)), np.uint16),
            asleep=np.zeros((nodes, words), np.int64),
            parents=private_words(nodes),
            costs=private_words(nodes),
            candidates=private_words(level),
            keys=private_words(level),
            sums=private_words(level),
            lanes=private_words(LANES),
        )


def _write_roots(roots: Facts, tree: TokenLevels) -> int:
    tree.states[: len(roots)] = roots
    return len(roots)
