"""The puzzle whose goals are the states of a game that meet a condition."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from attrs import define, evolve

from statespace.core.budget import Budget
from statespace.core.errors import InputError, LayoutOverflow, NotCompiled
from statespace.core.messages.language import Message
from statespace.core.model import Model
from statespace.core.notes import warn
from statespace.core.origin import Origin, Words
from statespace.core.protocols import Move
from statespace.core.reflection.introspection import attributes_of, is_plain, items_of
from statespace.core.results import Route
from statespace.core.rules import AnyRules, PackedState
from statespace.solvers.conditions.condition import Condition, check_condition
from statespace.solvers.plan.rows import NO_PROMISE, Task
from statespace.solvers.plan.translation import NoCompiler, Translation

if TYPE_CHECKING:
    from statespace.core.slicing.taints import FieldName

NO_MATCH = "no reachable state meets the condition"
IN_PYTHON = (
    "The condition is tested in Python, since it does not compile with the rules, in {cause}."
)


@define(unsafe_hash=True, repr=False)
class Tested:
    """A state of the game. Each condition gets a subclass, whose methods close over it.

    A search keeps states apart that differ in a field which the condition reads, as it does for
    any rule. But a game's own `==` may also ignore the order of things, so then it has a `verdict`.
    """

    state: Any
    verdict: bool | None

    def __repr__(self) -> str:
        return repr(self.state)

    def __str__(self) -> str:
        return str(self.state)


class ConditionPuzzle:
    """`start` is its first state. With `weighs`, moves cost what they do in the game's own puzzle.

    With `heeds_odds`, a move that has no chance is left out.
    """

    def __init__(
        self, game: Model[Any], test: Condition, *, weighs: bool = False, heeds_odds: bool = True
    ) -> None:
        _check_tracked(game.start, test)
        check_condition(test, game.start)
        has_costs = bool(weighs and game.cost and not game.two_players)
        has_odds = bool(heeds_odds and game.odds)
        self.game, self.wrap = game, _wrapping(game, test, has_costs, has_odds)
        self.start = self.wrap(game.start)
        self._has_same_moves = not (has_costs or has_odds)

    def task(self, budget: Budget, **options: Any) -> Task:
        """Its compiled rules lack `solved` if the condition has to be tested in Python."""
        translation = _ConditionTranslation(self) if self._has_same_moves else Translation()
        return Task(Model.of(self.start), budget, translation=translation, **options)

    def is_kept_by(self, rules: AnyRules) -> bool:
        """Whether the game's own rules give back each field that only the condition reads.

        A compiled class drops a field that `==` ignores, unless it tests its value in every state.
        """
        start = self.game.start

        def is_kept(field: "FieldName") -> bool:
            equality: object = field.owner.__eq__
            if field.owner is type(self.start) or equality is object.__eq__:
                return True
            if field.owner is type(start):
                if field.name not in attributes_of(start):  # such as a method that it lacks
                    return True
                with suppress(Exception):
                    object.__setattr__(twin := copy(start), field.name, object())
                    return not rules.origin.fits(twin)
            return False

        if self.game.trusted or isinstance(start, PackedState):
            return True
        return all(map(is_kept, _deciding_fields(self.start) - _deciding_fields(start)))

    def assumes(self, task: Task) -> set[str]:
        """The game's promises on which the search of such a task has rested."""
        is_split = isinstance(task.translation, _ConditionTranslation) and task.translation.is_split
        is_promised = self.game.packed and not isinstance(self.game.start, PackedState)
        return {"packed"} if is_split and is_promised else set()


def unwrapped(route: Route[Any]) -> Route[Any]:
    """A route of such a puzzle, in the game's own states."""

    def own_visit(visit: Any) -> Any:
        waiting = tuple(tested.state for tested in visit.waiting)
        reached = tuple((tested.state, *rest) for tested, *rest in visit.reached)
        return evolve(visit, state=visit.state.state, waiting=waiting, reached=reached)

    return evolve(
        route,
        states=route.states and tuple(tested.state for tested in route.states),
        trace=route.trace and tuple(map(own_visit, route.trace)),
        reason=route.reason and NO_MATCH,
    )


def _deciding_fields(state: object) -> "set[FieldName]":
    from statespace.core.slicing import RulesSlice

    (rules := RulesSlice()).include(state)
    return rules.deciding


def _check_tracked(start: Any, test: Condition) -> None:
    """An adapter drops the fields of a foreign object that its rules never read."""
    if untracked := getattr(type(start), "_untracked", ()):
        from statespace.core.adapters.usage import usage_of

        usage = usage_of([test, test], start.original)  # it wants two rules
        if lost := sorted(filter(usage.reads, untracked)):
            cause = "which the rules never read, so that states do not keep it"
            raise InputError(f"the condition reads {', '.join(lost)}, {cause}.")


def _has_own_equality(thing: object, depth: int = 4) -> bool:
    """Whether a class in it has an `==` in a source file, which a dataclass or attrs has not."""
    code = getattr(type(thing).__eq__, "__code__", None)
    if code and not code.co_filename.startswith("<"):
        return True
    parts = [] if is_plain(thing) else [*items_of(thing), *attributes_of(thing).values()]
    return depth > 0 and any(_has_own_equality(part, depth - 1) for part in parts)


def _wrapping(
    game: Model[Any], test: Condition, has_costs: bool, has_odds: bool
) -> Callable[[Any], Any]:
    """The function that makes a state of the puzzle from one of the game."""
    start = game.start
    is_exact = game.trusted or isinstance(start, PackedState) or not _has_own_equality(start)

    def verdict(state: Any) -> bool | None:
        return None if is_exact else bool(test(state))

    class TestedState(Tested):
        __slots__ = ()
        _stays_in_python = getattr(type(start), "_stays_in_python", None)
        trusted = game.trusted

        def moves(self) -> Any:
            state = self.state
            if has_odds and hasattr(state, "odds") and (odds := state.odds()):
                return [move for move, chance in zip(state.moves(), odds, strict=True) if chance]
            return state.moves()

        def apply(self, move: Move) -> Self:
            child = self.state.apply(move)
            return type(self)(child, verdict(child))

        def solved(self) -> bool:
            return bool(test(self.state))

        if has_costs:

            def cost(self, move: Move) -> Any:
                return self.state.cost(move) if hasattr(self.state, "cost") else 1

    TestedState.__name__ = TestedState.__qualname__ = type(start).__name__  # for messages
    return lambda state: TestedState(state, verdict(state))


class _ConditionTranslation(Translation):
    """Compiles the condition into the rules, or else the game's own rules alone."""

    def __init__(self, puzzle: ConditionPuzzle) -> None:
        super().__init__()
        self._puzzle, self.is_split = puzzle, False
        self._obstacle: NotCompiled | None = None  # to compiling the two together
        if isinstance(puzzle.game.start, PackedState):
            self._obstacle = NotCompiled("Rules, whose states are words and have no class")

    def rules_for(self, model: Model[Any], budget: Budget) -> AnyRules:
        if not self._obstacle:
            try:
                rules = super().rules_for(model, budget)
                compare = partial(self._compare, rules.origin)
                return evolve(rules, origin=evolve(rules.origin, compare=compare))
            except NotCompiled as problem:
                if self.failure or isinstance(problem, NoCompiler):
                    raise
                self._obstacle = problem
        rules, wrap = super().rules_for(self._puzzle.game, budget), self._puzzle.wrap
        if not self._puzzle.is_kept_by(rules):
            raise self._obstacle
        if not self.is_split:
            self.is_split = True
            warn(Message.of(IN_PYTHON, cause=str(self._obstacle)))
        pack, unpack = rules.pack, rules.unpack
        assert pack and unpack
        return evolve(
            rules,
            solved=None,
            pack=lambda tested: pack(tested.state),
            unpack=lambda words: wrap(unpack(words)),
            **NO_PROMISE,
        )

    def _compare(self, origin: Origin, suspects: Iterable[Words]) -> None:
        """If the code gives up during the search, have the runner start again with other rules."""
        assert origin.compare
        try:
            origin.compare(suspects)
        except NotCompiled as problem:
            self._obstacle = problem
            raise LayoutOverflow(None) from None
