"""Check a game's values against a search that uses none of its promises."""

from collections.abc import Callable, Collection, Sequence
from typing import Generic

from more_itertools import flatten, ilen

from statespace.core.promises import BrokenPromise, Contradiction, blame_all
from statespace.core.protocols import G
from statespace.core.values import Bounds
from statespace.engines.breadth_first_layers import layers
from statespace.engines.support.tablebase_entries import Fate
from statespace.solvers.game.mtdf import MTDf
from statespace.solvers.plan.games import MINIMAX
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.sums import SumOracle
from statespace.solvers.promises import Promises
from statespace.solvers.promises.grundy_audit import GrundyAudit
from statespace.solvers.promises.keeping import MOST_SECONDS
from statespace.solvers.promises.value_audit import ValueAudit

UNAUDITED = {"oracle", "engines", "packed"}  # nothing but a wrong answer shows these to be broken


class ValueConfirmation(Generic[G]):
    """Its search keeps one table for all the answers of a solver."""

    def __init__(self, promises: Promises) -> None:
        self._promises = promises
        self._truth: MTDf[G] | None = None
        self._grundy_audit: GrundyAudit[G] | None = None
        self._audited: object = None  # the model of that audit, which changes if a promise breaks

    def confirms(
        self,
        claims: Sequence[tuple[G, Bounds]],
        suspects: Collection[str],
        fate: Callable[[G], Fate | None] = lambda _: None,
        sums: SumOracle[G] | None = None,
    ) -> bool:
        """Whether all these bounds could be confirmed. A wrong one raises `BrokenPromise`.

        Where `fate` gives a distance to the end, that is a claim too. So are the Grundy values
        that `sums` has given.
        """
        wrong: list[G] = []
        grundy_claims, seen = sums.take_claims() if sums else ([], [])

        def check(unaided: Task) -> None:
            with unaided.budget.trial(seconds=MOST_SECONDS / 3):
                for state in sorted(seen, key=lambda state: ilen(state.moves())):
                    unaided.budget.tick(0)
                    self._audit_of_sums(unaided).check_state(state)
            if sums:
                with unaided.budget.trial(seconds=MOST_SECONDS / 6):
                    self._audit_of_sums(unaided).check_endgames()
            # Later claims lie nearer the end of the game, where even a large one can be checked.
            for state, bounds in reversed(claims):
                if not self._holds(self._search(unaided), state, bounds, fate(state)):
                    return wrong.append(state)
            for state, grundy in grundy_claims:
                if self._audit_of_sums(unaided).value(state) != grundy:
                    return wrong.append(state)

        has_ended = self._promises.confirm(check)
        if wrong:
            raise self.blame(Contradiction(wrong[0]), suspects)
        return has_ended

    def blame(self, problem: Contradiction, suspects: Collection[str]) -> Exception:
        """The error that names the cause, which is a broken promise if any was used."""
        task = self._promises.task
        if task.model.trusted or not suspects:
            return problem

        def audit_all(unaided: Task) -> None:
            audit = ValueAudit(task.model, suspects, self._search(unaided).value)
            for root in problem.state, task.model.start:
                for state in flatten(layers(unaided.from_state(root).model, unaided.budget)):
                    audit.check_state(state)
                    if "parts" in suspects:
                        self._audit_of_sums(unaided).check_state(state)

        try:
            if self._promises.confirm(audit_all) and UNAUDITED.intersection(suspects):
                suspects = UNAUDITED.intersection(suspects)
        except BrokenPromise as broken:
            return broken
        return blame_all(suspects, f"it gives a wrong value for the state {problem.state}")

    def _audit_of_sums(self, unaided: Task) -> GrundyAudit[G]:
        model = self._promises.task.model
        if not self._grundy_audit or self._audited is not model:
            self._grundy_audit, self._audited = GrundyAudit(model, unaided.budget), model
        return self._grundy_audit

    def _search(self, unaided: Task) -> MTDf[G]:
        self._truth = self._truth or MTDf(unaided, MINIMAX.name)
        self._truth.claims.clear()
        return self._truth

    @staticmethod
    def _holds(truth: MTDf[G], state: G, bounds: Bounds, fate: Fate | None) -> bool:
        if fate and fate.value:
            truth.count_distances()
            truth.ask(state, lambda oracle: oracle.probe(state, 0))
            if truth.fate(state) != fate:
                return False
        return (
            truth.probe(state, bounds.lower).lower >= bounds.lower
            and truth.probe(state, bounds.upper + 1).upper <= bounds.upper
        )
