"""What a plan is made of: a row for each engine, and the stages in which rows get their turn."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from attrs import Factory, evolve, field, fields, frozen

from statespace.core.budget import Budget
from statespace.core.errors import InputError, LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.promises import PROMISES
from statespace.core.protocols import AnyState
from statespace.core.rules import AnyRules, PackedState, Rules
from statespace.core.trace import UNWATCHED, Trace
from statespace.solvers.plan.translation import Translation

if TYPE_CHECKING:
    from statespace.compiler.analysis.factored import FactoredPuzzle

E = TypeVar("E", covariant=True)  # an engine
T = TypeVar("T")

# Plain Python gets about as long as it takes to load compiled code. Most packed rules make this
# many visits well within that time, and a count, unlike a clock, switches alike on every run.
PLAIN_SECONDS, PLAIN_VISITS = 0.6, 20_000

# For each field of `Rules` that is a promise, its value where the promise is not made.
NO_PROMISE: dict[str, Any] = {f.name: f.default for f in fields(Rules) if f.name in PROMISES}


@frozen(eq=False)
class Task:
    """All that an engine is built from."""

    model: Model[Any]
    budget: Budget
    max_depth: int | None = None
    up_to_symmetry: bool = False
    workdir: str | PathLike[str] | None = None
    cluster: str | None = None
    lists_states: bool = True  # or else the layer at `max_depth` need only be counted
    trace: Trace = UNWATCHED
    translation: Translation = Factory(Translation)  # shared by the tasks of one solver

    def __attrs_post_init__(self) -> None:
        if self.max_depth is not None and self.max_depth < 0:
            raise InputError(f"max_depth must be from 0 up, not {self.max_depth}.")

    def rules(self) -> AnyRules:
        """The game as compiled engines take it."""
        rules = self.translation.rules_for(self.model, self.budget)
        absent = {name: NO_PROMISE[name] for name in self.model.dropped & NO_PROMISE.keys()}
        return evolve(rules, **absent) if absent else rules

    def factored(self, with_goals: bool = True) -> "FactoredPuzzle | None":
        """The puzzle as operators on state variables, if those can be derived from its class."""
        return self.translation.factored(self.model, self.budget, with_goals)

    def with_ways_back(self) -> "Task":
        """For a search from both ends: if the class lacks what that needs, it is derived."""
        if (self.model.goals and self.model.reversible) or not (puzzle := self.factored()):
            return self
        from statespace.compiler.analysis.ways_back import with_ways_back

        return evolve(self, model=with_ways_back(self.model, puzzle))

    def without(self, *promises: str) -> "Task":
        """The same task, as if the game did not make these promises."""
        ladder = ["ladder"] if "estimate" in promises else []  # it is a series of estimates
        return evolve(self, model=self.model.without(*promises, *ladder))

    def from_state(self, start: AnyState) -> "Task":
        model, dropped = Model.of(start), self.model.dropped
        return evolve(self, model=model.without(*dropped) if dropped else model)

    def adopt(self, layout: object) -> None:
        """Give a class's states the words that they had in an earlier run, if that can be done.

        Only the first call counts: an engine is built again because it needs wider words.
        """
        is_first, self.translation.may_adopt = self.translation.may_adopt, False
        is_wanted = is_first and layout is not None and not self.model.packed
        if is_wanted and layout != self.rules().origin.layout:
            from statespace.compiler.lowering import lower

            with suppress(NotCompiled, LayoutOverflow):
                self.translation.lowered = lower(self.model, self.budget, layout=layout)


Refusal = Callable[[Task], str | None]  # says why an engine cannot take a task
Reliance = Callable[[Task], Iterable[str]]  # names the promises that an engine uses for a task


def _unproved(names: Iterable[str], task: Task) -> list[str]:
    return [name for name in names if name not in task.model.proved]


def promised_by_model(*names: str) -> Reliance:
    """For an engine that uses these abilities wherever it meets a state that has them."""
    return lambda task: filter(task.model.has_in_any_phase, _unproved(names, task))


def promised_by_rules(*names: str) -> Reliance:
    """For a compiled engine that uses these fields of `Rules`, if they are given.

    A class that has `packed` also promises that those rules are the same game.
    """

    def reliance(task: Task) -> Iterator[str]:
        if task.model.packed and not isinstance(task.model.start, PackedState):
            yield "packed"
        if names:
            yield from filter(partial(getattr, task.rules()), _unproved(names, task))

    return reliance


@frozen
class EngineRow(Generic[E]):
    """An engine: its name, how to build it, and the reasons that it may have to refuse."""

    name: str
    build: Callable[[Task], E]
    refusals: tuple[Refusal, ...] = ()
    steps: Callable[[Task], Iterable["Stage[E]"]] | None = None  # if it works in several stages
    assumes: Reliance = field(default=promised_by_model(), kw_only=True)
    is_native: bool = field(default=False, kw_only=True)  # whether it runs compiled code
    # What it keeps of a task, if another start can change that. It is then built again.
    built_from: Callable[[Task], object] | None = field(default=None, kw_only=True)

    def refusal(self, task: Task) -> str | None:
        return next(filter(None, (refuses(task) for refuses in self.refusals)), None)


class Stage(NamedTuple, Generic[E]):
    """A row's turn. Its allowance holds for all the questions that one solver is asked."""

    row: EngineRow[E]
    visits: float = inf
    account: Hashable = None  # stages of one name and account share an allowance and an engine
    least_visits: float = 0  # in each question, so that an easy one never waits for the next stage
    next_needs_less_memory: bool = False  # whether the next stage can go on if memory runs out
    seconds: float = inf
    until_compiled: bool = False  # whether it goes on while the next stages are being compiled
    goes_on: Callable[[], bool] = bool  # or else, beyond its allowance, for as long as this says so


def plain_stage(row: EngineRow[E], task: Task, visits: float = PLAIN_VISITS) -> Stage[E]:
    """A plain engine's turn, before anything is compiled."""
    if task.model.packed:
        return Stage(row, visits, seconds=3 * PLAIN_SECONDS, until_compiled=True)
    return Stage(row, seconds=PLAIN_SECONDS, until_compiled=True)


def stage_of(name: str, work: T, seconds: float = inf) -> Stage[T]:
    """A turn for work that needs no building, and keeps its own tables between turns."""
    return Stage(EngineRow(name, lambda _: work), account=seconds, seconds=seconds)


class Question(NamedTuple, Generic[E]):
    """The rows that answer a question, and the order in which `auto` tries them."""

    rows: Callable[[Task], Iterable[EngineRow[E]]]
    order: Callable[[Task], Iterable[Stage[E]]]
    native_order: Callable[[Task], Iterable[Stage[E]]]  # for the engine `native`
    last_resort: Callable[[Task], EngineRow[E]]  # in plain Python
    subject: str = "this search"  # in a message

    def check(self, task: Task, engine: str, others: Iterable[str] = ()) -> None:
        """Refuse an engine that does not exist, or that cannot take this task.

        `others` are further names to suggest, which the caller has dealt with.
        """
        rows = {row.name: row for row in self.rows(task)}
        if engine not in (known := ["auto", "native", *rows]):
            choices = ", ".join([*known, *others])
            raise InputError(f"no engine {engine!r} for {self.subject}; choose from {choices}.")
        is_native = self.is_native(task, engine)
        if task.trace is not UNWATCHED and is_native:
            raise InputError("`trace` shows the steps of the plain engines only.")
        task.translation.is_required = is_native
        chosen = [row for name, row in rows.items() if f"{name}-".startswith(f"{engine}-")]
        with task.translation.attempt(task.model):
            if chosen and all(row.refusal(task) for row in chosen):
                raise InputError(f"the {engine} engine {chosen[0].refusal(task)}.")

    def offers(self, task: Task, engine: str) -> bool:
        return any(row.name == engine for row in self.rows(task))

    def assumes(self, task: Task, engine: str) -> set[str]:
        """The promises on which this engine's answers rest."""
        rows = (row for row in self.rows(task) if row.name == engine)
        return {name for row in rows for name in row.assumes(task)}

    def is_native(self, task: Task, engine: str) -> bool:
        named = (row for row in self.rows(task) if row.name == engine)
        return engine == "native" or any(row.is_native for row in named)

    def stages_like(self, task: Task, engine: str) -> Iterable[Stage[E]]:
        """The stages that suit an engine chosen for another question: plain, compiled or either."""
        if engine != "auto":
            engine = "native" if task.translation.is_required else self.last_resort(task).name
        return self.stages(task, engine)

    def stages(self, task: Task, engine: str) -> Iterable[Stage[E]]:
        """The stages for a task, in order. Each is worked out only when its turn comes."""
        with task.translation.attempt(task.model):
            if engine == "auto" and task.trace is not UNWATCHED:
                wanted: Iterable[Stage[E]] = []
            elif engine in ("auto", "native"):
                wanted = self.order(task) if engine == "auto" else self.native_order(task)
            else:
                wanted = [Stage({row.name: row for row in self.rows(task)}[engine])]
            for stage in wanted:
                if stage.row.is_native and task.translation.failure:
                    break
                if not stage.row.refusal(task):
                    yield from stage.row.steps(task) if stage.row.steps else [stage]
        yield Stage(self.last_resort(task))


def plain_then_native(plain: EngineRow[E], native: EngineRow[E]) -> Question[E]:
    """A question with one engine in Python, which gives way to its compiled form if that can."""

    def order(task: Task) -> list[Stage[E]]:
        return [] if native.refusal(task) else [plain_stage(plain, task), Stage(native)]

    return Question(lambda _: [plain, native], order, lambda _: [Stage(native)], lambda _: plain)
