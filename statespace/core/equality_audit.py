"""Decide whether equal states count as one, where they differ in a field that the rules read.

Some classes mean that, as when `==` sorts the heaps of Nim. Others have forgotten a key that was
picked up. So the states that follow such a pair are explored, with all differences kept apart:

- If that ends, and equal states always behaved alike, it is proved that those count as one.
- If two behaved differently, all states that differ are kept apart.
- If there are too many states to tell, they are also kept apart if `==` ignores the field, and
  either it has few values or the rules test it.
- Otherwise `==` is a promise, and results name it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from time import process_time
from typing import NoReturn

from statespace.core.abilities import ABILITIES
from statespace.core.fingerprint import fingerprint
from statespace.core.ignored_fields import FieldDifference, differing_field
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import AnyState, is_state
from statespace.core.random_walk import random_walks
from statespace.core.slicing import RulesSlice
from statespace.core.slicing.constants import fields_in
from statespace.core.slicing.taints import FieldName

MOST_WORK, MOST_SECONDS = 40_000, 0.6  # children and comparisons, for all exploring together
WALKS, WALK = 4, 1000  # these reach a limit on moves or on fuel, which exploring may not
FEW_VALUES = 64  # of a field, which then cannot multiply the states without end
LOOK_AHEAD = 2  # moves; a field such as the last move is overwritten at once
OF_MOVES = [name for name, each in ABILITIES.items() if each.decides and each.parameters]

Variants = dict[AnyState, list[AnyState]]  # equal states that differ


class Standing(Enum):
    PROVED_SO_FAR = auto()
    DISPROVED = auto()
    DOUBTED = auto()  # states are kept apart, unless they soon become the same
    PROMISED = auto()


class EqualityAudit:
    """For the states of one class, or of two classes whose instances can be equal."""

    def __init__(self, kind: type) -> None:
        self._kind, self._rules, self._fingerprint = kind, RulesSlice(), fingerprint(None, kind)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.standing = Standing.PROVED_SO_FAR
        self.lasting: set[str] = set()  # counters and flags, whose differences need no looking into
        self._proved: Variants = {}
        self._sampled: Variants = {}  # those of an exploration that did not end
        self._outlines: dict[AnyState, object] = {}
        self._work, self._seconds = 0, 0.0

    def forget_other_rules(self, state: AnyState) -> None:
        """What was found out holds for one level, whose walls may be in a global or in a field."""
        before, self._fingerprint = self._fingerprint, fingerprint(None, self._kind)
        if before is None or before != self._fingerprint:
            self._rules = RulesSlice()
            self._start_afresh()
        elif self.standing is Standing.PROMISED and not self._is_among(state, self._sampled):
            self._start_afresh()

    def difference(self, one: AnyState, other: AnyState) -> FieldDifference | None:
        """A difference between equal states that is not proved to leave them one future."""
        difference = differing_field(self._rules, one, other)
        if not difference or all(self._is_among(each, self._proved) for each in (one, other)):
            return None
        if self.standing is Standing.PROVED_SO_FAR:
            self.standing = self._explore(one, other, difference)
            if self.standing is Standing.DISPROVED and self._proved:
                self._retract(one, difference)
        match self.standing:
            case Standing.PROVED_SO_FAR:
                return None
            case Standing.PROMISED:
                if _ending(one) != _ending(other):
                    self._retract(one, difference)
                return difference
        depth = LOOK_AHEAD if self.standing is Standing.DOUBTED else 0
        return None if self._merge_soon(one, other, depth) else difference

    def _retract(self, state: AnyState, difference: FieldDifference) -> NoReturn:
        """States have been merged, so the search must start again."""
        self.standing, self._proved = Standing.DISPROVED, {}
        raise BrokenPromise("__eq__", f"states that equal {state} differ in {difference.name}")

    def _is_among(self, state: AnyState, variants: Variants) -> bool:
        twins = variants.get(state, ())
        self._work += len(twins)
        return any(not differing_field(self._rules, state, twin) for twin in twins)

    def _explore(self, one: AnyState, other: AnyState, difference: FieldDifference) -> Standing:
        began, waiting, found = process_time() - self._seconds, [one, other], Variants()
        for state in waiting:
            self._seconds = process_time() - began
            if self._work > MOST_WORK or self._seconds > MOST_SECONDS:
                self._sampled = found
                return self._sample(one, other, difference)
            if not (self._is_among(state, found) or self._is_among(state, self._proved)):
                found.setdefault(state, []).append(state)
                if not self._behaves_like_its_equals(state, waiting):
                    return Standing.DISPROVED
        for state, twins in found.items():
            self._proved.setdefault(state, []).extend(twins)
        return Standing.PROVED_SO_FAR

    def _sample(self, one: AnyState, other: AnyState, difference: FieldDifference) -> Standing:
        values, end = set[object](), process_time() + MOST_SECONDS / 2
        with suppress(Exception):
            for state in random_walks([one, other] * (WALKS // 2), WALK):
                if not self._behaves_like_its_equals(state, []):
                    return Standing.DISPROVED
                if len(values) <= FEW_VALUES:
                    value = fields_in(state).get(difference.name)
                    values.add(object() if is_state(value) or callable(value) else repr(value))
                if process_time() > end:
                    break
        is_worth_it = len(values) <= FEW_VALUES or self._rules.is_tested(difference.name)
        return Standing.DOUBTED if difference.is_ignored and is_worth_it else Standing.PROMISED

    def _behaves_like_its_equals(self, state: AnyState, children: list[AnyState]) -> bool:
        """Moves may have other names in a mirror image, so only what they lead to is compared."""
        outline: object = "an error"
        with suppress(Exception):
            ways = defaultdict[tuple[object, AnyState], float](float)
            for move, terms, chance in _moves_of(state):
                ways[terms, (child := state.apply(move))] += chance
                children.append(child)
            self._work += len(ways)
            outline = _ending(state), {way: round(chance, 12) for way, chance in ways.items()}
        return self._outlines.setdefault(state, outline) == outline

    def _merge_soon(self, one: AnyState, other: AnyState, depth: int) -> bool:
        """Whether two states behave alike until they no longer differ, within some moves."""
        if not (difference := differing_field(self._rules, one, other)):
            return True
        if self._is_lasting(difference.name, one, other):
            return False
        with suppress(Exception):
            if _ending(one) == _ending(other) and {*_moves_of(one)} == {*_moves_of(other)}:
                if not differing_field(self._rules, one, other):  # a cache, now filled in both
                    return True
                children = ((one.apply(move), other.apply(move)) for move in one.moves())
                return depth > 0 and all(
                    a == b and self._merge_soon(a, b, depth - 1) for a, b in children
                )
        return False

    def _is_lasting(self, name: str, *states: AnyState) -> bool:
        values = [fields_in(each).get(name) for each in states]
        if not {int, bool}.issuperset(map(type, values)):  # a cache starts as None
            return False
        is_lasting = self._rules.is_lasting(FieldName(type(states[0]), name))
        if is_lasting and not self._proved:
            self.lasting.add(name)
        return is_lasting


def _answer(state: AnyState, name: str, *move: Hashable) -> object:
    if callable(rule := getattr(state, name, None)):
        return rule(*move) if hasattr(type(state), name) else None
    return rule if name == "payoff" else None


def _ending(state: AnyState) -> object:
    """Whether it is a goal, and the payoff if play is over."""
    with suppress(Exception):  # the search reports an error of the rules, if it gets there
        is_over = not any(True for _ in state.moves())
        return bool(_answer(state, "solved")), is_over, is_over and _answer(state, "payoff")
    return None


def _moves_of(state: AnyState) -> Iterator[tuple[Hashable, tuple[object, ...], float]]:
    """Each move with its points and its cost, and with its odds, which are 0 for a player's."""
    moves = list(state.moves())
    odds = _answer(state, "odds") if moves else None
    chances = odds if isinstance(odds, Iterable) else [0] * len(moves)
    for move, chance in zip(moves, chances, strict=True):
        yield move, tuple(_answer(state, name, move) for name in OF_MOVES), chance
