"""Count the layers of a search, by one engine after another, and hand their states on."""

from collections.abc import Callable, Collection, Iterable, Sequence, Sized
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from more_itertools import ilen

from statespace.core.background import is_background
from statespace.core.errors import InputError, Stopped
from statespace.core.messages.language import Message
from statespace.core.notes import note, number_text
from statespace.core.promises import BrokenPromise
from statespace.core.results import Enumeration
from statespace.solvers.plan.layers import BITMAP, LAYERS, USUAL_MOVES, Engine
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises import Promises
from statespace.solvers.promises.layer_audit import (
    check_all_reversible,
    check_count,
    check_size,
    check_symmetry,
)
from statespace.solvers.promises.route_audit import check_reversible
from statespace.solvers.state_filter import LayerFilter, StateFilter

MOST_LISTED, MOST_COUNTED = 10**10, 10**12  # past these, a search would take many days
MOST_FARTHEST = 20
AUDITED_STATES, AUDITED_LAYERS = 2000, 100  # near the start, and again spread over the layers
AUDITED_MOVES = 20_000  # in one layer
ENDLESS = "going through {count} states would never end; see the nearest with `max_depth`"

Visitor = Callable[[int, Any], object]
IsEnough = Callable[[int, int], bool]  # of the states and the matches so far


class LayerCount:
    """The layers that have been counted so far. With `filters`, only matches are visited."""

    def __init__(
        self, task: Task, engine: str, visit: Visitor | None, filters: Sequence[StateFilter] = ()
    ) -> None:
        if (visit or filters) and task.workdir is None and not task.model.trusted:
            # To start again after a broken promise would be to list states twice.
            index = () if engine == BITMAP.name else ("index", "state_at")
            task = task.without("reversible", *index)
        self._engine, self._visit, self._budget = engine, visit, task.budget
        self._filter = LayerFilter(filters) if filters else None
        self._is_enough: IsEnough = lambda states, matches: False
        self._promises = Promises(task, self._forget)
        self._is_reversible: bool | None = None  # whether that is proved; None until it is tried
        self._forget()

    def _forget(self) -> None:
        self._runner, self._sizes = Runner[Engine](self._engine), list[int]()
        self._matches = 0
        self._assumes: set[str] = set()
        self._farthest: tuple[Any, ...] | None = None

    def refuse_if_endless(self) -> None:
        self._promises.keeping(self._check_size)

    def _check_size(self, task: Task) -> None:
        size = _expected(task) or 0
        if self._budget.seconds is None and size > (
            MOST_LISTED if task.lists_states else MOST_COUNTED
        ):
            self._promises.confirm(partial(check_size, task.model))
            raise Stopped("size", Message.of(ENDLESS, count=number_text(size)))

    def attempted(self, is_enough: IsEnough | None = None) -> Enumeration:
        """Count until the end, a limit, or a layer after which `is_enough` holds."""
        self._is_enough = is_enough or self._is_enough
        with self._budget.attempt():
            self.run()
        return self.result()

    def run(self) -> None:
        task = self._promises.task
        try:
            if task.up_to_symmetry:
                self._promises.confirm(partial(check_symmetry, task.model), AUDITED_STATES)
        except BrokenPromise as broken:
            raise InputError(f"states cannot be counted by canonical: {broken.evidence}.") from None
        self._promises.keeping(self._count)
        task = self._promises.task
        try:
            if self._farthest is not None and _expected(task) is not None:
                check_count(task.model, sum(self._sizes))
        except BrokenPromise as broken:
            note(str(broken))  # the count does not rest on it

    def _count(self, task: Task) -> None:
        if task.workdir is not None and task.model.reversible:
            self._try_reversible()  # before the folder is made for these rules
        has_lost_index = self._engine == BITMAP.name and "index" in task.model.dropped
        stages = LAYERS.stages(task, "native" if has_lost_index else self._engine)
        try:
            self._farthest = self._runner.run(task, stages, partial(self._follow, task))
        except BrokenPromise as broken:
            if self._visit and self._sizes:
                raise InputError(f"{broken} The states listed so far may be wrong.") from None
            raise

    def _follow(self, task: Task, engine: Engine) -> tuple[Any, ...] | None:
        """Return some of the last layer. An engine that takes over starts again from the first."""
        with closing(engine):
            if engine.resumed_from:
                unlisted = " Earlier states are not listed again." if self._visit else ""
                note(f"Resuming from depth {engine.resumed_from - 1}.{unlisted}")
            assumes = LAYERS.assumes(task, self._runner.name)
            if "reversible" in assumes and self._try_reversible():
                assumes.remove("reversible")
            is_audited = "reversible" in assumes and not task.model.trusted
            try:
                return self._add_layers(task, engine, is_audited)
            finally:
                self._assumes |= assumes - engine.unused_promises

    def _add_layers(self, task: Task, engine: Engine, is_audited: bool) -> tuple[Any, ...] | None:
        expected, total = _expected(task), sum(self._sizes)
        for depth, layer in enumerate(engine.layers()):
            if depth == len(self._sizes):
                if is_audited and depth < AUDITED_LAYERS:
                    self._audit(layer)
                self._add(task, depth, layer)
                total += len(layer)
                progress = f"Depth {depth}, {total:,} states"
                self._budget.report(progress, expected and total / expected)
            if depth == task.max_depth or self._is_enough(total, self._matches):
                return None
        return tuple(sorted(islice(layer, MOST_FARTHEST), key=str))

    def _audit(self, layer: Collection[Any]) -> None:
        """Try `reversible` on the first states of a layer; on fewer if they have many moves."""
        work = 0
        for state in islice(layer, AUDITED_STATES // AUDITED_LAYERS):
            check_reversible(state)
            work += ilen(state.moves()) ** 2  # each child's moves are tried too
            if work > AUDITED_MOVES:
                return

    def _add(self, task: Task, depth: int, layer: Collection[Any]) -> None:
        matches: Iterable[Any] = self._filter.matches(task, layer) if self._filter else layer
        if (visit := self._visit) and not is_background():
            count = 0
            with self._budget.outside_trials():
                for state in matches:
                    self._budget.tick(0)
                    visit(depth, state)
                    count += 1
        else:
            count = len(matches) if isinstance(matches, Sized) else ilen(matches)
        self._sizes.append(len(layer))
        self._matches += count

    def _try_reversible(self) -> bool:
        if self._is_reversible is None:
            visits = AUDITED_STATES
            if sum(self._sizes) > visits:  # then it is only a sample, so it should be quick
                moves = max(USUAL_MOVES, ilen(self._promises.task.model.start.moves()))
                visits = visits * USUAL_MOVES**2 // moves**2  # each child's moves are tried too
            self._is_reversible = self._promises.confirm(check_all_reversible, visits)
        return self._is_reversible

    def result(self) -> Enumeration:
        engine, up_to_symmetry = self._runner.engine, self._promises.task.up_to_symmetry
        return Enumeration(
            layers=tuple(self._sizes),
            complete=self._farthest is not None,
            farthest=self._farthest or (),
            matches=self._matches if self._filter else None,
            resumed_from=engine.resumed_from if engine else None,
            assumes=self._assumes | ({"canonical"} if up_to_symmetry else set()),
            **self._budget.effort(self._runner.name),
        )


def _expected(task: Task) -> int | None:
    """How many states the game says that the count will come to."""
    return None if task.up_to_symmetry or task.max_depth is not None else task.model.size
