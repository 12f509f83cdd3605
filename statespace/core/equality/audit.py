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
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from time import process_time

from statespace.core.abilities import Abilities
from statespace.core.ability_lookup import abilities_of
from statespace.core.equality.ignored_fields import FieldDifference, differing_field
from statespace.core.protocols import AnyState, Move, is_state
from statespace.core.random_walk import random_walks
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.slicing import RulesSlice
from statespace.core.slicing.constants import fields_in
from statespace.core.slicing.taints import FieldName

MOST_WORK, MOST_SECONDS = 40_000, 0.6  # children and comparisons, for all exploring together
WALKS, WALK = 4, 1000  # random walks can reach a limit on moves or fuel, which exploring may not
FEW_VALUES = 64  # of a field, which then cannot multiply the states without end
MOST_ENDINGS = 100_000  # that are remembered at a time
LOOK_AHEAD = 2  # moves; a field such as the last move is overwritten at once

Variants = dict[AnyState, list[AnyState]]  # equal states that differ


class Standing(Enum):
    """What is known of a class's `==`."""

    PROVED_SO_FAR = auto()
    DISPROVED = auto()
    DOUBTED = auto()  # states are kept apart, unless they soon become the same
    PROMISED = auto()


class EqualityAudit:
    """For the states of one class, or of two classes whose instances can be equal."""

    def __init__(self, kind: type) -> None:
        self._kind, self._rules, self._fingerprint = kind, RulesSlice(), fingerprint(None, kind)
        self._abilities: dict[type, Abilities[AnyState, object]] = {}
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.standing = Standing.PROVED_SO_FAR
        self.counters: set[str] = set()  # and flags: any difference in these keeps states apart
        self._proved: Variants = {}
        self._sampled: Variants = {}  # those of an exploration that did not end
        self._behaviours: dict[AnyState, object] = {}  # of the first of each set of equal states
        self._work, self._seconds = 0, 0.0
        self.endings: dict[int, tuple[AnyState, object]] = {}  # by id; a state stays alive with it

    def forget_other_rules(self, state: AnyState) -> None:
        """What was found out holds for one level, whose walls may be in a global or in a field."""
        before, self._fingerprint = self._fingerprint, fingerprint(None, self._kind)
        if before is None or before != self._fingerprint:
            self._rules, self._abilities = RulesSlice(), {}
            self._start_afresh()
        elif self.is_promised and not self._is_among(state, self._sampled):
            self._start_afresh()

    @property
    def is_disproved(self) -> bool:
        return self.standing is Standing.DISPROVED

    @property
    def is_promised(self) -> bool:
        return self.standing is Standing.PROMISED

    def disprove(self) -> None:
        self.standing, self._proved = Standing.DISPROVED, {}

    def difference(self, one: AnyState, other: AnyState) -> FieldDifference | None:
        """A difference between equal states that the rules may read."""
        return differing_field(self._rules, one, other)

    def has_proved(self, one: AnyState, other: AnyState) -> bool:
        """Whether both states were met in explorations that ended."""
        proved = self._proved
        return bool(proved) and self._is_among(one, proved) and self._is_among(other, proved)

    def merges(self, one: AnyState, other: AnyState, difference: FieldDifference) -> bool:
        """Whether two states with such a difference count as one. This may change the standing."""
        if self.has_proved(one, other):
            return True
        if difference.is_of_sequence_type and self._converge(one, other, 1):
            return True  # as where only the start has a list, and each move makes a tuple
        if self.standing is Standing.PROVED_SO_FAR:
            self.standing = self._explore(one, other, difference)
        if self.standing is Standing.PROVED_SO_FAR:
            return True
        if self.is_promised and self._known_ending(one) == self._ending(other):
            return True
        if self.standing is not Standing.DOUBTED:
            self.disprove()
        return self._converge(one, other, 0 if self.is_disproved else LOOK_AHEAD)

    def _is_among(self, state: AnyState, variants: Variants) -> bool:
        known = variants.get(state, ())
        self._work += len(known)
        return any(not self.difference(state, variant) for variant in known)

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
        for state, variants in found.items():
            self._proved.setdefault(state, []).extend(variants)
        return Standing.PROVED_SO_FAR

    def _sample(self, one: AnyState, other: AnyState, difference: FieldDifference) -> Standing:
        """Where exploring does not end: look for a counterexample, or else choose a side."""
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
        behaviour: object = "an error"
        with suppress(Exception):
            odds = defaultdict[tuple[object, AnyState], float](float)
            for move, reward, chance in self._moves_of(state):
                odds[reward, (child := state.apply(move))] += chance
                children.append(child)
            self._work += len(odds)
            behaviour = self._ending(state), {way: round(odds[way], 12) for way in odds}
        return self._behaviours.setdefault(state, behaviour) == behaviour

    def _converge(self, one: AnyState, other: AnyState, depth: int) -> bool:
        """Whether two states behave alike until they no longer differ, within some moves."""
        if not (difference := self.difference(one, other)):
            return True
        if self._is_counter(difference.name, one, other):
            return False
        with suppress(Exception):
            has_same_end = self._ending(one) == self._ending(other)
            if has_same_end and {*self._moves_of(one)} == {*self._moves_of(other)}:
                if not self.difference(one, other):  # a cache, now filled in both
                    return True
                children = ((one.apply(move), other.apply(move)) for move in one.moves())
                return depth > 0 and all(
                    a == b and self._converge(a, b, depth - 1) for a, b in children
                )
        return False

    def _is_counter(self, name: str, *states: AnyState) -> bool:
        values = [fields_in(each).get(name) for each in states]
        if not {int, bool}.issuperset(map(type, values)):  # a cache starts as None
            return False
        is_counter = self._rules.depends_on_itself(FieldName(type(states[0]), name))
        if is_counter and not self._proved:
            self.counters.add(name)
        return is_counter

    def _known_ending(self, state: AnyState) -> object:
        """A table compares the state that it holds with each equal one that turns up."""
        if id(state) not in self.endings:
            if len(self.endings) >= MOST_ENDINGS:
                self.endings.clear()
            self.endings[id(state)] = state, self._ending(state)
        return self.endings[id(state)][1]

    def _ending(self, state: AnyState) -> object:
        """Whether it is a goal, and the payoff if play is over."""
        with suppress(Exception):  # the search reports an error of the rules, if it gets there
            own, is_over = self._abilities_of(state), not any(True for _ in state.moves())
            is_goal = bool(own.solved and own.solved(state))
            return is_goal, is_over, is_over and own.payoff and own.payoff(state)
        return None

    def _moves_of(self, state: AnyState) -> Iterator[tuple[Move, object, float]]:
        """Each move with its score and its cost, and with its odds, which are 0 for a player's."""
        own, moves = self._abilities_of(state), list(state.moves())
        odds = own.odds(state) if own.odds and moves else None
        for move, chance in zip(moves, [0] * len(moves) if odds is None else odds, strict=True):
            score = tuple(own.score(state, move)) if own.score else None
            yield move, (score, own.cost and own.cost(state, move)), chance

    def _abilities_of(self, state: AnyState) -> Abilities[AnyState, object]:
        if type(state) not in self._abilities:
            self._abilities[type(state)] = Abilities(**abilities_of(state))
        return self._abilities[type(state)]
