"""Iterative deepening for forced wins, as solvers of chess problems do it.

A forced win is a bound on the value. It is the value only if the game's `bounds` or the payoffs in
its code allow no more, or if the loser is proved to be able to force an end that is no worse.
"""

from collections.abc import Hashable, Iterator
from itertools import chain, count
from typing import Generic, NamedTuple

from attrs import Factory, define

from statespace.core.protocols import G, Move
from statespace.core.reflection.payoff_range import payoff_range
from statespace.core.values import INFINITY, LARGEST, Bounds
from statespace.engines.mate_search import MOVER, OPPONENT, Claim, MateProver
from statespace.engines.support.tablebase_entries import Fate
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.plan.mates import MATE_SEARCH, MATES
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner

IDLE_DEPTHS = 4  # if so many in a row meet nothing new, the search is only going round


class _Proof(NamedTuple):
    margin: int
    depth: int


@define
class _Progress:
    """What is known of one state."""

    depth: int = 0  # below which nothing better can be forced
    proofs: dict[int, _Proof] = Factory(dict)  # the best of each side


class ForcedWins(Generic[G]):
    """Tells `values` all that it proves. Its engine may be dropped at any time."""

    def __init__(self, task: Task, engine: str, values: MTDf[G]) -> None:
        self._task, self._model, self._values = task, task.model, values
        self._engine, self._identity = engine, task.model.identity(up_to_symmetry=False)
        self.runner = Runner[MateProver[G]](MATE_SEARCH.name)
        self._progress: dict[Hashable, _Progress] = {}
        self._ranges: dict[type, Bounds] = {}
        self._max_gain = self._size = 0  # as the engine last gave them
        self._deepest = 0  # of the searches that met something new

    @property
    def has_begun(self) -> bool:
        return bool(self._progress)

    def has_proof(self, state: G) -> bool:
        return self.has_begun and bool(self._proofs(state))

    def deepen(self, state: G) -> Iterator[None]:
        """Yield after each search. End if there is no sign that deeper ones would find more."""
        progress = self._progress.setdefault(self._identity(state), _Progress())
        for depth in count(progress.depth):
            self._task.budget.report(f"Looking for a win within {depth} moves")
            progress.depth, size = depth, self._size
            for side in MOVER, OPPONENT:
                self._improve(state, side, depth)
                yield
            if self._size != size:  # an earlier question may have met the nearer states already
                self._deepest = max(self._deepest, depth)
            if depth >= self._deepest + IDLE_DEPTHS:
                return

    def value(self, state: G) -> int | None:
        lower, upper = self._values.proved(state)
        return lower if lower == upper else None

    def fate(self, state: G) -> Fate | None:
        """The depth of a proof is the distance if the loser cannot stretch it by a worse move.

        That is so where no move scores, and nothing more could have been won on the way.
        """
        if not (self.has_proof(state) and (value := self.value(state))):
            return None
        depth = self._least_depth(state, Claim(MOVER if value > 0 else OPPONENT, abs(value)))
        max_gain = min(self._max_gain, self._range(state).upper)
        return None if depth is None or max_gain > abs(value) else Fate(value, depth)

    def choices(self, state: G) -> list[Move] | None:
        """The first of the quickest wins or slowest losses. None unless it is proved to be best."""
        if (value := self.value(state)) is None:
            return None
        if not any(True for _ in state.moves()):
            return [] if value == self._model.final_value(state) else None
        own = Claim(MOVER, value)
        for move in chain(self._defences(state, value), self._forcing_moves(state, own)):
            score, child = self._model.outcome(state, move), state.apply(move)
            for side, (margin, depth) in list(self._proofs(state).items()):
                if self._proves(child, claim := Claim(side, margin).after(*score), depth - 1):
                    self._record(child, claim, depth - 1)
            return [move]
        return None

    def _defences(self, state: G, value: int) -> Iterator[Move]:
        """The moves that lose most slowly, where the game's bounds say that they lose no more."""
        claim = Claim(OPPONENT, -value)
        if value < 0 and (depth := self._least_depth(state, claim)):
            for move in state.moves():
                score, child = self._model.outcome(state, move), state.apply(move)
                is_best = self._limits(child).before(*score).lower >= value
                if depth == 1 or not self._proves(child, claim.after(*score), depth - 2):
                    is_over = not any(True for _ in child.moves())
                    if is_best or (is_over and self._final(child).before(*score).lower >= value):
                        yield move

    def _forcing_moves(self, state: G, claim: Claim) -> Iterator[Move]:
        if depth := self._least_depth(state, claim):
            for move in state.moves():
                rest = claim.after(*self._model.outcome(state, move))
                if self._proves(state.apply(move), rest, depth - 1):
                    yield move

    def _improve(self, state: G, side: int, depth: int) -> None:
        """Find the most that a side can force within a depth, in steps that grow and then shrink.

        A side tries for a win, or once it is lost, to lose by no more than has been proved.
        """
        proofs = self._proofs(state)
        bounds = self._values.proved(state).meet(self._limits(state))
        most = min(LARGEST, bounds.upper if side == MOVER else -bounds.lower)
        lost = -proofs[-side].margin if -side in proofs else 1
        reached, step = proofs[side].margin if side in proofs else min(1, lost) - 1, 1
        while step:
            if reached + step <= most and self._proves(state, Claim(side, reached + step), depth):
                reached, step = reached + step, 2 * step
                self._record(state, Claim(side, reached), depth)
            else:
                step //= 2
        if side == MOVER and proofs.get(side) == (reached, depth):
            self._name_a_move(state, Claim(side, reached))

    def _name_a_move(self, state: G, claim: Claim) -> None:
        """So that a search that is stopped can say how to get what it has proved."""
        if self.value(state) is None:
            for move in self._forcing_moves(state, claim):
                rest = claim.after(*self._model.outcome(state, move))
                return self._record(state.apply(move), rest, self._proofs(state)[MOVER].depth - 1)

    def _least_depth(self, state: G, claim: Claim) -> int | None:
        """None unless the claim has been proved. Play by the least depth cannot go round."""
        proof = self._proofs(state).get(claim.side)
        if not proof or proof.margin != claim.margin:
            return None
        depth = proof.depth
        while depth and self._proves(state, claim, depth - 1):
            depth -= 1
        self._record(state, claim, depth)
        return depth

    def _record(self, state: G, claim: Claim, depth: int) -> None:
        proofs = self._progress.setdefault(self._identity(state), _Progress()).proofs
        old = proofs.get(claim.side, _Proof(-INFINITY, 0))
        if (claim.margin, -depth) > (old.margin, -old.depth):
            proofs[claim.side] = _Proof(claim.margin, depth)
        bounds = Bounds(lower=claim.margin) if claim.side == MOVER else Bounds(upper=-claim.margin)
        self._values.assume(MATE_SEARCH.name, MATE_SEARCH.assumes(self._task))
        self._values.assume(self.runner.name, MATES.assumes(self._task, self.runner.name))
        self._values.learn(state, bounds.meet(self._limits(state)))

    def _proofs(self, state: G) -> dict[int, _Proof]:
        return self._progress.get(self._identity(state), _Progress()).proofs

    def _limits(self, state: G) -> Bounds:
        return self._model.limits(state).meet(self._range(state))

    def _range(self, state: G) -> Bounds:
        if type(state) not in self._ranges:
            self._ranges[type(state)] = payoff_range(state)
        return self._ranges[type(state)]

    def _final(self, state: G) -> Bounds:
        return Bounds(payoff := self._model.final_value(state), payoff)

    def _proves(self, state: G, claim: Claim, depth: int) -> bool:
        def ask(engine: MateProver[G]) -> bool:
            holds = engine.proves(state, claim, depth)
            self._max_gain, self._size = max(self._max_gain, engine.max_gain), engine.size
            return holds

        stages = MATES.stages(self._task, self._engine)
        return depth >= 0 and self.runner.run(self._task, stages, ask)
