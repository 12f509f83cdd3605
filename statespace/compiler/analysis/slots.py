"""Keep the facts that can be reached, and join the variables that always travel together.

The stickers of one cubie become one variable, whose value is a cubie in some orientation.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from statespace.compiler.analysis.boxes import Invariants, Masks, is_single, mask_of, values_in
from statespace.compiler.analysis.factored import BLOCKED, Box, FactoredPuzzle, Operator, Values
from statespace.compiler.analysis.variables import StateVariables
from statespace.compiler.lowering.aliasing import has_aliases
from statespace.compiler.lowering.parts import Misfit

MOST_SLOT_VALUES = 256


@frozen(eq=False, slots=False)
class JoinedVariable:
    """Some of the first variables, and the values that they can have together."""

    variables: tuple[int, ...]
    contents: tuple[Values, ...]

    @cached_property
    def numbers(self) -> dict[Values, int]:
        return {each: number for number, each in enumerate(self.contents)}

    def within(self, box: Sequence[int]) -> frozenset[int]:
        masks = [box[at] for at in self.variables]
        fitting = (
            n
            for each, n in self.numbers.items()
            if all(m >> x & 1 for m, x in zip(masks, each, strict=True))
        )
        return frozenset(fitting)


@frozen(eq=False, slots=False)
class SlotCodec:
    """A variable that is in no slot is a constant, or else follows from the invariants."""

    variables: StateVariables
    invariants: Invariants
    reached: tuple[int, ...]  # a box
    slots: tuple[JoinedVariable, ...]
    copies_deeply: bool
    orbit_of: tuple[tuple[int, ...], ...] = ()  # for each value of each slot
    tokens: Counter[int] | None = None  # in each orbit

    def encode(self, state: Any) -> Values | None:
        try:
            values = self.variables.encode(state)
        except Misfit:
            return None
        box = [1 << value & mask for value, mask in zip(values, self.reached, strict=True)]
        if not self.invariants.narrow(box, range(len(box))):
            return None
        joined = self.joined(values)
        is_aliased = self.copies_deeply and has_aliases(state)
        return (
            joined if joined is not None and self._has_tokens(joined) and not is_aliased else None
        )

    def joined(self, values: Sequence[int]) -> Values | None:
        contents = ((slot, tuple([values[at] for at in slot.variables])) for slot in self.slots)
        joined = tuple([slot.numbers.get(each, BLOCKED) for slot, each in contents])
        return None if BLOCKED in joined else joined

    def decode(self, values: Values) -> Any:
        box = list(self.reached)
        for slot, value in zip(self.slots, values, strict=True):
            for variable, each in zip(slot.variables, slot.contents[value], strict=True):
                box[variable] = 1 << each
        if not (self._has_tokens(values) and self.invariants.narrow(box, range(len(box)))):
            return None
        is_known = all(map(is_single, box))
        return self.variables.decode([mask.bit_length() - 1 for mask in box]) if is_known else None

    def _has_tokens(self, values: Values) -> bool:
        return Counter(map(tuple.__getitem__, self.orbit_of, values)) == self.tokens

    def box_of(self, box: Sequence[int]) -> Box | None:
        """A box in terms of slots. None if it is clear that no state in it can be reached."""
        masks = list(map(int.__and__, box, self.reached))
        if not self.invariants.narrow(masks, range(len(masks))):
            return None
        joined = tuple(slot.within(masks) for slot in self.slots)
        possible, certain = Counter[int](), Counter[int]()
        for orbit_of, values in zip(self.orbit_of, joined, strict=True):
            possible.update(orbits := {orbit_of[value] for value in values})
            certain.update(orbits if len(orbits) == 1 else ())
        return joined if all(joined) and certain <= (self.tokens or Counter()) <= possible else None


def reachable(puzzle: FactoredPuzzle) -> tuple[Masks, list[Operator]]:
    """A box around all reachable states, and the operators that may apply there.

    This is relaxed reachability: a fact that has been reached is taken to stay true.
    """
    step, reached = puzzle.step, np.zeros(sum(puzzle.sizes), np.bool_)
    reached[puzzle.first_fact + puzzle.start] = True
    while True:
        allowed = (step != BLOCKED) & reached
        usable = np.asarray(np.logical_or.reduceat(allowed, puzzle.first_fact, axis=1).all(axis=1))
        if reached[images := step[allowed & usable[:, None]]].all():
            break
        reached[images] = True
    parts = np.split(reached, puzzle.first_fact[1:])
    box = [mask_of(np.flatnonzero(part).tolist()) for part in parts]
    return box, [puzzle.operators[at] for at in np.flatnonzero(usable)]


def slots_of(
    operators: Sequence[Operator], box: Masks, start: Values, redundant: Iterable[int]
) -> tuple[JoinedVariable, ...]:
    """The coarsest groups of variables that the same operators change, and map onto each other."""

    def changes(operator: Operator, at: int) -> bool:
        table, moves = operator.maps[at], operator.targets[at] != at
        return moves or any(table[x] not in (x, BLOCKED) for x in values_in(box[at]))

    marks = {at: tuple([changes(o, at) for o in operators]) for at in range(len(box))}
    kept = [at for at in marks if any(marks[at]) and at not in redundant]
    blocks = _partition(kept, marks)
    while True:
        block_of = {at: block[0] for block in blocks for at in block}
        images = {at: (block_of[at], *[block_of[o.targets[at]] for o in operators]) for at in kept}
        if len(finer := _partition(kept, images)) == len(blocks):
            break
        blocks = finer
    contents = _closure([block for block in blocks if len(block) > 1], operators, start)
    if contents is None:
        blocks, contents = [(at,) for at in kept], {}
    return tuple(
        JoinedVariable(block, tuple(sorted(contents.get(block) or zip(values_in(box[block[0]])))))
        for block in blocks
    )


def _partition(variables: list[int], marks: dict[int, Any]) -> list[tuple[int, ...]]:
    blocks: dict[object, list[int]] = {}
    for variable in variables:
        blocks.setdefault(marks[variable], []).append(variable)
    return list(map(tuple, blocks.values()))


def _image(operator: Operator, block: tuple[int, ...], values: Values) -> tuple[Values, Values]:
    """The block to which an operator takes these values, and what they become."""
    pairs = zip(block, values, strict=True)
    targets, images = zip(
        *sorted((operator.targets[at], operator.maps[at][x]) for at, x in pairs), strict=True
    )
    return targets, images


def _closure(
    blocks: list[tuple[int, ...]], operators: Sequence[Operator], start: Values
) -> dict[tuple[int, ...], set[Values]] | None:
    """What each block can hold, unless that is too much."""
    waiting = [(block, tuple(start[at] for at in block)) for block in blocks]
    found = {block: {values} for block, values in waiting}
    for block, values in waiting:
        for operator in operators:
            target, image = _image(operator, block, values)
            if BLOCKED not in image and image not in found[target]:
                found[target].add(image)
                waiting.append((target, image))
                if len(found[target]) > MOST_SLOT_VALUES:
                    return None
    return found


def on_slots(operator: Operator, slots: Sequence[JoinedVariable]) -> Operator:
    """The variables that are left out cannot block it, unless one in a slot does too."""
    slot_of = {at: number for number, slot in enumerate(slots) for at in slot.variables}
    targets, maps = [], []
    for slot in slots:
        first, *others = slot.variables
        targets.append(slot_of[operator.targets[first]])
        numbers, table = slots[targets[-1]].numbers, operator.maps[first]
        if others:
            images = [_image(operator, slot.variables, values)[1] for values in slot.contents]
        else:
            images = [(table[x],) for (x,) in slot.contents]
        maps.append(tuple([numbers.get(image, BLOCKED) for image in images]))
    return Operator(operator.cost, tuple(targets), tuple(maps))
