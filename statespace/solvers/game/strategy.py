"""Best moves and lines, chosen from values alone, so that all engines give the same line."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from statespace.core.errors import Cycle
from statespace.core.identity import Identity, identity
from statespace.core.promises import Contradiction
from statespace.core.protocols import G, Move
from statespace.core.results import Step
from statespace.core.values import Bounds, worth
from statespace.engines.depth_to_mate import DepthToMate
from statespace.engines.support.tablebase_entries import Fate
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.game.portfolio import Portfolio
from statespace.solvers.plan.rows import Task

T = TypeVar("T")


class Strategy(Generic[G]):
    """A move can keep a win and yet never get nearer to it. So where play can go round, the engine
    is made to count distances. With `fastest`, the winner takes the shortest way in any game.
    Each question is also put to a mate search, where that has a chance to answer first.
    """

    def __init__(self, task: Task, engine: str, values: MTDf[G], fastest: bool) -> None:
        self._model, self._values = task.model, values
        self._depth_to_mate = (
            DepthToMate(task.model, task.budget, self._secures) if fastest else None
        )
        self._portfolio = Portfolio(task, engine, values, fastest)
        self._wins = self._portfolio.wins
        self._advised: dict[Identity, Move] = {}  # in states that are won

    def value(self, state: G) -> int:
        by_plan, by_proof = partial(self._values.value, state), partial(self._wins.value, state)
        return self._portfolio.run(state, by_plan, by_proof)

    def fate(self, state: G) -> Fate | None:
        """The value with its distance, if an engine has found both."""
        return self._values.fate(state) or self._wins.fate(state)

    def engine_name(self, state: G) -> str:
        wins, values = self._wins, self._values
        is_by_proof = wins.has_proof(state) and wins.value(state) is not None
        return (
            wins.runner.name
            if is_by_proof and not values.fate(state)
            else values.engine_name(state)
        )

    def choices(self, state: G) -> list[Move]:
        """A best move, or none at the end of the game. None itself may be a move."""
        value = self.value(state)
        by_plan, by_proof = partial(self._choose, state, value), partial(self._forced, state, value)
        wants_distance = self._depth_search(state, value) is not None
        for move in (chosen := self._portfolio.run(state, by_plan, by_proof, wants_distance)):
            points, again = self._model.outcome(state, move)
            rest = worth(0, again, value - points)
            self._values.learn(state.apply(move), Bounds(rest, rest))
        return chosen

    def _forced(self, state: G, value: int) -> list[Move] | None:
        if self._depth_to_mate and not self._wins.fate(state):
            return None  # a proof is there, but it may not be the fastest
        if (chosen := self._wins.choices(state)) and value > 0:
            [self._advised[identity(state)]] = chosen
        return chosen

    def _depth_search(self, state: G, value: int) -> DepthToMate[G] | None:
        """In a drawn state, the distance matters only as a part of one that was counted before."""
        mate = self._depth_to_mate
        return mate if mate and (value or mate.has_met(state, 0)) else None

    def _choose(self, state: G, value: int) -> list[Move]:
        values, mate = self._values, self._depth_search(state, value)
        if mate and (chosen := self._by_depth(state, partial(mate.choices, state, value))):
            return chosen
        counted = values.counts_distances
        if chosen := values.ask(state, lambda oracle: oracle.choices(state)):
            return chosen
        for move in state.moves():
            if values.secures(state, move, value):
                if value > 0 and not values.counts_distances and self._may_return(state, move):
                    values.count_distances()
                return [move] if values.counts_distances == counted else self._choose(state, value)
        if any(True for _ in state.moves()) or value != self._model.final_value(state):
            raise Contradiction(state)
        return []

    def moves_left(self, state: G) -> int | None:
        """None unless the fastest win is wanted, or the engine keeps count."""

        def by_proof() -> list[int | None] | None:
            fate = self._wins.fate(state)
            return [fate.distance] if fate else None if self._depth_to_mate else [None]

        wants_distance = self._depth_to_mate is not None
        [left] = self._portfolio.run(
            state, lambda: [self._moves_left(state)], by_proof, wants_distance
        )
        return left

    def _moves_left(self, state: G) -> int | None:
        values = self._values
        if mate := self._depth_to_mate:
            left = self._by_depth(state, partial(mate.distance, state, values.value(state)))
            if left is not None:
                return left
        if values.counts_distances:  # if the value is from another engine, the two must agree
            values.learn(state, values.ask(state, lambda oracle: oracle.probe(state, 0)))
        oracle, fate = values.oracle(state), values.fate(state)
        return fate.distance if fate else oracle.distance(state) if oracle else None

    def play_out(self, start: G, steps: list[Step]) -> bool:
        """Fill `steps` with best moves, played through the rules. Say whether play is endless."""
        values = self._values
        state, player, passed, counted = start, 0, set(), values.counts_distances
        while identity(state) not in passed and (chosen := self.choices(state)):
            passed.add(identity(state))
            points, again = self._model.outcome(state, *chosen)
            steps.append(Step(player, chosen[0], points))
            state, player = state.apply(*chosen), player if again else 1 - player

        if endless := identity(state) in passed:
            values.count_distances()
        if values.counts_distances != counted:
            steps.clear()
            return self.play_out(start, steps)
        if endless and self.value(state):
            raise Contradiction(state)
        return endless

    def _by_depth(self, state: G, search: Callable[[], T]) -> T | None:
        """What a depth-to-mate search gives, or None if retrograde analysis is to answer."""
        if self._values.counts_distances or self._values.fate(state):
            return None
        try:
            return search()
        except Cycle:
            self._values.count_distances()
            return None

    def _secures(self, state: G, move: Move, value: int) -> bool:
        """For a depth-to-mate search, which is of no use once the question has met a cycle."""
        holds = self._values.secures(state, move, value)
        if self._values.counts_distances:
            raise Cycle
        return holds

    def _may_return(self, start: G, move: Move) -> bool:
        """Whether, with the moves advised so far and this one, the loser can come back here.

        No move on a cycle may score.
        """
        self._advised[identity(start)] = move
        waiting, passed = [(start, True)], set()
        for state, is_winner in waiting:
            if is_winner and identity(state) not in self._advised:
                continue
            for onward in [self._advised[identity(state)]] if is_winner else state.moves():
                points, again = state.score(onward)
                if not points and (key := identity(child := state.apply(onward))) not in passed:
                    passed.add(key)
                    waiting.append((child, is_winner == bool(again)))
        return identity(start) in passed
