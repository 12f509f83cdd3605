"""Number all the arrangements of a puzzle's tokens, so that a set of states is a bitmap.

Arrangements are numbered in lexicographic order. What matters of the first few variables is only
which tokens they leave for the others, so a small automaton can add up a state's number.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from statespace.bits import lowest
from statespace.compiler.analysis.factored import BLOCKED, FactoredPuzzle, Values
from statespace.compiler.analysis.ways_back import is_reversible
from statespace.core.arrays import WordArray
from statespace.core.record import Buffer, Words
from statespace.core.rules import AnyRules, Rules

MOST_NODES = 20_000  # of the automaton: enough for 14 tokens that all differ
MOST_INDICES = 1 << 48
LANES = 63  # operators whose preconditions are tested at once

Left = tuple[int, ...]  # the tokens of each orbit that are still to be placed


class IndexTables(NamedTuple):
    """A state is one word, with a field for each variable."""

    shifts: WordArray
    masks: WordArray
    firsts: WordArray  # the first fact of each variable, and then the number of facts
    allows: WordArray  # for each `LANES` operators, and each fact: those that it does not block
    fields: WordArray  # for each operator and fact: what it becomes, in its place in the word
    skipped: WordArray  # for each node and value: the arrangements that have a lower value here
    nodes: WordArray  # for each node and value: the next node


def moves(data: IndexTables, state: Words, out: Buffer) -> int:
    facts, count = data.firsts[len(data.shifts)], 0
    for lane in range(len(data.allows) // facts):
        legal = -1
        for at in range(len(data.shifts)):
            value = state[0] >> data.shifts[at] & data.masks[at]
            legal &= data.allows[lane * facts + data.firsts[at] + value]
        while legal:
            out[count] = lane * LANES + lowest(legal)
            count, legal = count + 1, legal & legal - 1
    return count


def apply(data: IndexTables, state: Words, move: int) -> Words:
    row, word = move * data.firsts[len(data.shifts)], 0
    for at in range(len(data.shifts)):
        word |= data.fields[row + data.firsts[at] + (state[0] >> data.shifts[at] & data.masks[at])]
    return (word,)


def index(data: IndexTables, state: Words) -> int:
    number = node = 0
    for at in range(len(data.shifts)):
        edge = node + (state[0] >> data.shifts[at] & data.masks[at])
        number, node = number + data.skipped[edge], data.nodes[edge]
    return number


def state_at(data: IndexTables, number: int) -> Words:
    word = node = 0
    for at in range(len(data.shifts)):
        value = -1
        for edge in range(node, node + data.firsts[at + 1] - data.firsts[at]):
            value += data.skipped[edge] <= number
        word |= value << data.shifts[at]
        number, node = number - data.skipped[node + value], data.nodes[node + value]
    return (word,)


def indexed_rules(puzzle: FactoredPuzzle, start: Any) -> AnyRules | None:
    """Rules with `index` and `state_at`, unless a state needs over a word or there are too many."""
    widths = [(size - 1).bit_length() for size in puzzle.sizes]
    if sum(widths) > 63 or not (automaton := _automaton(puzzle)):
        return None
    count, skipped, nodes = automaton
    shifts = [0, *accumulate(widths)][:-1]
    variable, is_legal = puzzle.variable_of, puzzle.step != BLOCKED
    in_place = (np.arange(len(variable)) - puzzle.first_fact[variable]) << np.array(shifts)[
        variable
    ]
    lanes = (is_legal[first : first + LANES] for first in range(0, len(is_legal), LANES))
    allows = [(lane << np.arange(len(lane))[:, None]).sum(axis=0) for lane in lanes]
    masks = [(1 << width) - 1 for width in widths]
    columns = shifts, masks, [0, *accumulate(puzzle.sizes)], allows, in_place[puzzle.step]

    def pack(state: Any) -> Words:
        values = puzzle.codec.encode(state)
        assert values is not None
        return (sum(map(int.__lshift__, values, shifts)),)

    def unpack(words: Words) -> Any:
        pairs = zip(shifts, masks, strict=True)
        values: Values = tuple(int(words[0]) >> shift & mask for shift, mask in pairs)
        return puzzle.codec.decode(values)

    return Rules(
        data=IndexTables(
            *(np.array(each, np.int64).ravel() for each in (*columns, skipped, nodes))
        ),
        start=pack(start),
        max_moves=_most_moves(puzzle),
        moves=moves,
        apply=apply,
        index=index,
        index_count=count,
        state_at=state_at,
        reversible=is_reversible(puzzle),
        checked=False,
        pack=pack,
        unpack=unpack,
    )


def _most_moves(puzzle: FactoredPuzzle) -> int:
    """A token is one fact of its orbit, and that fact allows only so many operators."""
    allowed = (puzzle.step != BLOCKED).sum(axis=0)
    held = (list(orbit.facts) for orbit in puzzle.orbits if orbit.tokens)
    return max(1, min(int(allowed[facts].max()) for facts in held))


def _automaton(puzzle: FactoredPuzzle) -> tuple[int, list[int], list[int]] | None:
    """The number of arrangements, and the edges of all nodes. A node is where its edges begin."""
    orbit_of = {fact: at for at, orbit in enumerate(puzzle.orbits) for fact in orbit.facts}
    spans = pairwise([0, *accumulate(puzzle.sizes)])
    choices = [[orbit_of[fact] for fact in range(*span)] for span in spans]

    def after(left: Left, orbits: list[int]) -> Iterator[Left | None]:
        return ((*left[:at], left[at] - 1, *left[at + 1 :]) if left[at] else None for at in orbits)

    levels, edges = [{tuple(orbit.tokens for orbit in puzzle.orbits): 0}], 0
    for orbits, following in zip(choices, [*map(len, choices[1:]), 0], strict=True):
        edges += len(levels[-1]) * len(orbits)
        found = dict.fromkeys(rest for left in levels[-1] for rest in after(left, orbits) if rest)
        levels.append({rest: edges + at * following for at, rest in enumerate(found)})
        if sum(map(len, levels)) > MOST_NODES:
            return None
    skipped, nodes = [0] * edges, [0] * edges
    counts: dict[Left | None, int] = dict.fromkeys(levels[-1], 1)
    for orbits, (level, below) in reversed(list(zip(choices, pairwise(levels), strict=True))):
        for left, node in level.items():
            counts[left] = 0
            for edge, rest in enumerate(after(left, orbits), node):
                skipped[edge], nodes[edge] = counts[left], below[rest] if rest else 0
                counts[left] += counts.get(rest, 0)
    [count] = map(counts.__getitem__, levels[0])
    return (count, skipped, nodes) if count <= MOST_INDICES else None
