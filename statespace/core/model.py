"""A game as engines see it: its first state, its abilities, and defaults for the rest."""

from collections.abc import Callable, Hashable
from typing import Any, cast

from attrs import evolve, field, frozen

from statespace.core.abilities import ABILITIES, Abilities
from statespace.core.ability_lookup import abilities_of
from statespace.core.arguments import takes, why_no_state
from statespace.core.errors import InputError
from statespace.core.identity import identity
from statespace.core.notes import one_line, warn
from statespace.core.protocols import Move, S, is_state
from statespace.core.rules import AnyRules, PackedState, Rules
from statespace.core.values import Bounds, rounded_outwards, whole


@frozen(eq=False)
class Model(Abilities[S, AnyRules]):
    """A first state, and the abilities of its class.

    A later state may be of another class, so ask about it through a method, or through `like`.
    """

    start: S
    reversible: bool = False
    trusted: bool = False  # whether its promises are known to hold, and need no confirming
    dropped: frozenset[str] = frozenset()  # the promises that a search must do without
    derived: tuple[str, ...] = ()  # the abilities that were derived from the rules

    _phases: dict[type, "Model[S]"] = field(factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, start: S | AnyRules) -> "Model[S]":
        """The model of a state or of packed rules. A malformed one raises `InputError`."""
        first = state_in(start)
        if not is_state(first):
            raise InputError(why_no_state(first))
        reversible = getattr(first, "reversible", False)
        if callable(reversible):
            reversible = takes(reversible, 0) and reversible()
        trusted = getattr(type(first), "trusted", None) is True
        return cls(first, bool(reversible), trusted, **abilities_of(first))

    def without(self, *promises: str) -> "Model[S]":
        """The same game without some promises, such as `estimate`, in any phase."""
        absent: dict[str, Any] = {name: None for name in promises if name in ABILITIES}
        reversible = self.reversible and "reversible" not in promises
        return evolve(self, reversible=reversible, dropped=self.dropped | {*promises}, **absent)

    @property
    def proved(self) -> tuple[str, ...]:
        """The abilities that were derived, or made by an adapter, and so are nobody's promise."""
        return (*self.derived, *getattr(type(self.start), "_proved", ()))

    def has_in_any_phase(self, name: str) -> bool:
        """Whether the start's class, or one that has been met since, has this ability."""
        return any(getattr(model, name) for model in (self, *self._phases.values()))

    @property
    def two_players(self) -> bool:
        """Whether this is a game rather than a puzzle."""
        return self.score is not None

    @property
    def size(self) -> int | None:
        """How many states can be reached, if the game can tell without search."""
        return self.reachable(self.start) if self.reachable else None

    def outcome(self, state: S, move: Move) -> tuple[int, bool]:
        """The points that a move in a game earns, and whether the mover goes again."""
        score = state.score(move)  # type: ignore[attr-defined]
        try:
            points, again = score
        except (TypeError, ValueError):
            raise _malformed("score", score, state, "(points, whether to go again)") from None
        return whole(points, "score", state), again

    def is_goal(self, state: S) -> bool:
        solved = self.like(state).solved
        return bool(solved and solved(state))

    def why_obvious(self, state: S) -> str | None:
        """Why a state's value needs no search, if the game says so."""
        obvious = self.like(state).obvious
        return obvious(state) if obvious else None

    def final_value(self, state: S) -> int:
        """What a finished game is worth to the player who has no move."""
        payoff = self.like(state).payoff
        return whole(payoff(state), "payoff", state) if payoff else 0

    def limits(self, state: S) -> Bounds:
        """What the rules say of a game's value, without search, rounded outwards."""
        bounds = self.like(state).bounds
        if not bounds:
            return Bounds()
        given = bounds(state)
        try:
            return rounded_outwards(*given)
        except TypeError:
            raise _malformed("bounds", given, state, "(least, most)") from None

    def price(self, state: S, move: Move) -> float:
        """What a move in a puzzle costs."""
        cost = self.like(state).cost
        price = cost(state, move) if cost else 1
        try:
            if price >= 0:
                return price
        except TypeError:
            raise _malformed("cost", price, state, "a number") from None
        raise InputError(f"the move {move} costs {price}, but costs must be 0 or more.")

    def least_cost(self, state: S) -> float:
        """A bound on the cost to a goal. Never negative, or a goal could jump the queue."""
        estimate = self.like(state).estimate
        least = estimate(state) if estimate else 0
        try:
            return max(0, least)
        except TypeError:
            raise _malformed("estimate", least, state, "a number") from None

    def identity(self, up_to_symmetry: bool) -> Callable[[S], Hashable]:
        """The function that gives states the same key exactly if they count as one."""
        if self.trusted or isinstance(self.start, PackedState):  # then `==` is all that counts
            return self.canonical_form if up_to_symmetry and self.canonical else lambda same: same
        if up_to_symmetry and self.canonical:
            return lambda state: identity(self.canonical_form(state))
        return identity

    def can_use_symmetry(self) -> bool:
        """Whether a search may use `canonical` unasked, to go faster."""
        try:
            hash(self.canonical(self.start) if self.canonical else None)
        except TypeError:
            warn("Symmetry is not used, since canonical gives something that cannot be hashed.")
            return False
        return True

    def canonical_form(self, state: S) -> Hashable:
        """What `canonical` gives, or the state itself where its class has no such method."""
        canonical = self.like(state).canonical
        return canonical(state) if canonical else state

    def like(self, state: S) -> "Model[S]":
        """The model whose abilities apply to a state: each phase of a game may have a class."""
        if (kind := type(state)) is type(self.start):
            return self
        if kind not in self._phases:
            self._phases[kind] = self._checked(Model.of(state).without(*self.dropped))
        return self._phases[kind]

    def _checked(self, phase: "Model[S]") -> "Model[S]":
        """Refuse a later class with an ability for whose lack the start's engine was chosen."""
        for name, neutral in [("odds", None)] + [("cost", 1)] * (not self.two_players):
            if getattr(phase, name) and not getattr(self, name):
                lacking = (
                    f"{type(self.start).__name__} needs a method {name} that returns {neutral}"
                )
                raise InputError(f"{type(phase.start).__name__} has {name}, so {lacking}.")
        return phase


def _malformed(rule: str, given: object, state: object, wanted: str) -> InputError:
    return InputError(f"{rule} gives {given!r} in the state {one_line(state)}, not {wanted}.")


def state_in(start: S | AnyRules, like: object = None) -> S:
    """A state, whether it was given as one, as the start of packed rules, or in a foreign form.

    `like` is a known state of what may be the same game.
    """
    if isinstance(start, Rules):
        return cast(S, start.state())
    if is_state(start):
        return start
    from statespace.core.adapters import adapt  # few jobs need it

    if not is_state(state := adapt(start, like)) and like is not None:
        raise InputError(why_no_state(state))
    return cast(S, state)
