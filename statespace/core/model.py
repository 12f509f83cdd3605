"""What a game is and what it offers. This is the only code that looks at a user's class."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import ceil, floor
from operator import attrgetter
from random import Random
from typing import Any, Generic

from attrs import field, fields, frozen

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.namesake import is_namesake
from statespace.core.notes import note, one_line
from statespace.core.oracle import Oracle
from statespace.core.pictures import Picture
from statespace.core.protocols import Move, S
from statespace.core.rules import AnyRules, Rules
from statespace.core.values import INFINITY, LARGEST, Bounds, whole

Spelling = tuple[str, list[str]]  # a sentence that explains a notation, and a route in it
Engines = Mapping[str, Callable[[Budget], Oracle[Any]]]

MISTAKEN = (property, int, float)  # what people write where a method is wanted


def _ability(*parameters: str, decides: str = "") -> Any:
    """A method that a state may have. `decides` names the method whose answers it can change."""
    return field(default=None, metadata={"parameters": parameters, "decides": decides})


@frozen(eq=False)
class Model(Generic[S]):
    """A first state, and each ability of its class as an unbound function, or None.

    A later state may be of another class, so ask about it through a method, or through `like`.
    """

    start: S
    reversible: bool = False

    score: Callable[[S, Move], tuple[int, bool]] | None = _ability("move", decides="score")
    payoff: Callable[[S], int] | None = _ability(decides="score")
    bounds: Callable[[S], tuple[int, int]] | None = _ability(decides="score")
    evaluate: Callable[[S], float] | None = _ability()
    obvious: Callable[[S], str | None] | None = _ability()
    oracle: Callable[[S, Budget], Oracle[S]] | None = _ability("budget")
    engines: Callable[[S], Engines] | None = _ability()

    solved: Callable[[S], bool] | None = _ability(decides="solved")
    cost: Callable[[S, Move], float] | None = _ability("move", decides="solved")
    estimate: Callable[[S], float] | None = _ability(decides="solved")
    goals: Callable[[S], Iterable[S]] | None = _ability()
    predecessors: Callable[[S], Iterable[S]] | None = _ability()
    obstacle: Callable[[S], str | None] | None = _ability()
    quick_route: Callable[[S], Iterable[Move] | None] | None = _ability()
    spell: Callable[[S, Sequence[Move]], Spelling | None] | None = _ability("moves")
    ladder: Callable[[S, Budget], Iterable[tuple[AnyRules, float]]] | None = _ability("budget")
    shuffled: Callable[[S, Random], S] | None = _ability("random")

    odds: Callable[[S], Sequence[float] | None] | None = _ability()
    canonical: Callable[[S], Hashable] | None = _ability()
    picture: Callable[[S], Picture] | None = _ability()
    reachable: Callable[[S], int] | None = _ability()
    census: Callable[[S], tuple[int, str]] | None = _ability()
    everything: Callable[[S], Iterable[S]] | None = _ability()
    packed: Callable[[S], AnyRules] | None = _ability()

    _phases: dict[type, "Model[S]"] = field(factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, start: S | AnyRules) -> "Model[S]":
        """The model of a state or of packed rules. A malformed one raises `InputError`."""
        first = state_in(start)
        if not is_state(first):
            raise InputError(f"{type(first).__name__} needs moves() and apply(move).")
        members = tuple(getattr(type(first), name, None) for name in ABILITIES)
        members = tuple(m if callable(m) or isinstance(m, MISTAKEN) else None for m in members)
        abilities = _abilities(type(first), members)
        if "score" in abilities and "payoff" not in abilities and hasattr(first, "payoff"):
            abilities = abilities | {"payoff": attrgetter("payoff")}  # a field or a constant
        if "odds" in abilities and is_namesake(abilities["odds"], first):
            abilities = abilities | {"odds": None}
        reversible = getattr(first, "reversible", False)
        if callable(reversible):
            reversible = _takes(reversible, 0) and reversible()
        return cls(first, bool(reversible), **abilities)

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
            cause = f"score gives {score!r} in the state {one_line(state)}"
            raise InputError(f"{cause}, not (points, whether to go again).") from None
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
        if not (bounds := self.like(state).bounds):
            return Bounds()
        lower, upper = bounds(state)
        return Bounds(
            floor(lower) if -LARGEST <= lower <= LARGEST else -INFINITY,
            ceil(upper) if -LARGEST <= upper <= LARGEST else INFINITY,
        )

    def price(self, state: S, move: Move) -> float:
        """What a move in a puzzle costs."""
        cost = self.like(state).cost
        if not (price := cost(state, move) if cost else 1) >= 0:
            raise InputError(f"the move {move} costs {price}, but costs must be 0 or more.")
        return price

    def least_cost(self, state: S) -> float:
        """A bound on the cost to a goal. Never negative, or a goal could jump the queue."""
        estimate = self.like(state).estimate
        return max(0, estimate(state)) if estimate else 0

    def identity(self, up_to_symmetry: bool) -> Callable[[S], Hashable]:
        """The function that says which states count as one."""
        return self._form if up_to_symmetry and self.canonical else lambda same: same

    def can_fold(self) -> bool:
        """Whether a search may use `canonical` unasked, to go faster."""
        try:
            hash(self._form(self.start))
        except TypeError:
            note("Symmetry is not used, since canonical gives something that cannot be hashed.")
            return False
        return True

    def _form(self, state: S) -> Hashable:
        canonical = self.like(state).canonical
        return canonical(state) if canonical else state

    def like(self, state: S) -> "Model[S]":
        """The model whose abilities apply to a state: each phase of a game may have a class."""
        if (kind := type(state)) is type(self.start):
            return self
        if kind not in self._phases:
            self._phases[kind] = Model.of(state)
        return self._phases[kind]

    def check_phase(self, state: S) -> None:
        """Refuse a later class with an ability for whose lack the start's engine was chosen."""
        for name, neutral in [("odds", None)] + [("cost", 1)] * (not self.two_players):
            if getattr(self.like(state), name) and not getattr(self, name):
                lacking = (
                    f"{type(self.start).__name__} needs a method {name} that returns {neutral}"
                )
                raise InputError(f"{type(state).__name__} has {name}, so {lacking}.")


ABILITIES = {ability.name: ability.metadata for ability in fields(Model) if ability.metadata}


def is_state(thing: object) -> bool:
    return all(callable(getattr(type(thing), name, None)) for name in ("moves", "apply"))


def picture_of(thing: object) -> Picture | None:
    """Whatever has `picture()` can be drawn, be it a state or not."""
    draw = getattr(type(thing), "picture", None)
    return draw(thing) if callable(draw) else None


def state_in(start: S | AnyRules) -> S:
    """A state, whether it was given as one or as the start of packed rules."""
    return start.state() if isinstance(start, Rules) else start


@lru_cache(maxsize=64)
def _abilities(kind: type, members: tuple[Any, ...]) -> dict[str, Any]:
    """Those members that can serve. A field that shares an ability's name is none of them."""
    found = {name: member for name, member in zip(ABILITIES, members, strict=True) if member}
    for name, member in list(found.items()):
        parameters, decides = ABILITIES[name].values()
        form = f"a method {name}({', '.join(('self', *parameters))})"
        if name == "payoff" and isinstance(member, property):
            found[name] = member.fget
        elif name == "payoff" and not callable(member):
            del found[name]  # a constant, which `Model.of` reads
        elif not _takes(member, 1 + len(parameters)):
            if callable(member) and callable(found.get(decides)):
                raise InputError(f"{kind.__name__}.{name} must be {form}.")
            note(f"{kind.__name__}.{name} is not {form}, so the search does not use it.")
            del found[name]
    _note_near_misses(kind, [name for name in ABILITIES if name not in found])
    return found


def _takes(member: Any, count: int) -> bool:
    try:
        inspect.signature(member).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a function written in C, which does not tell
        pass
    return True


def _note_near_misses(kind: type, missing: list[str]) -> None:
    from difflib import get_close_matches

    for name in dir(kind):
        if name[0] != "_" and name not in ABILITIES and inspect.isfunction(getattr(kind, name, 0)):
            bare = name.lower().removeprefix("get_").removeprefix("is_")
            for meant in get_close_matches(bare, missing, n=1, cutoff=0.83):
                if name.lower() != f"is_{meant.removesuffix('s')}" or meant == "solved":
                    note(f"{kind.__name__} has {name}, but no {meant}. Was that meant?")
