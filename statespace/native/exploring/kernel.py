"""Expand states, and give each child a number. Any number of threads may do so at once.

States stand in one array in the order found, which is also the queue. A hash index, without
locks, says whether a key has a number already. One of its entries is

    | the top half of the key's hash | the number plus 1, or PENDING |
"""

from math import nan
from typing import NamedTuple

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.intrinsics import atomic_load, atomic_store, swap_if
from statespace.compiler.words import Array, load, mix, scale, store, whole
from statespace.core.record import Words
from statespace.native.support.atomics import fetch_add

NUMBER = PENDING = (1 << 32) - 1
BATCH = 64  # children numbered together, so that their cache misses overlap
COUNT, HALT, CONFUSED = 0, 8, 9  # registers of `Numbering`; COUNT has a cache line to itself
HEAD, END, DONE, MOVES = range(4)  # registers of a `Sheet`


class Mode(NamedTuple):
    is_puzzle: bool
    folds: bool
    stops_at_goals: bool


class Numbering(NamedTuple):
    registers: Array
    states: Array
    keys: Array  # the same array as `states`, unless symmetric states are folded
    entries: Array
    limit: int  # once there are this many states, no thread begins another batch


class Sheet(NamedTuple):
    """One thread's share: states HEAD to END, of which DONE are expanded, with MOVES moves."""

    registers: Array
    ends: Array  # where the moves of each state end
    payoffs: Array
    links: Array
    points: Array
    odds: Array  # empty if the rules have none
    moves: Array
    children: Array  # of the current batch
    keys: Array
    hashes: Array


def expand(
    data: object, like: Words, key: Words, numbering: Numbering, sheet: Sheet, mode: Mode
) -> None:
    """Go on with a sheet until it is full, there is no state or no room left, or HALT is set."""
    at, shared = sheet.registers, numbering.registers
    while True:
        count = atomic_load(shared, COUNT)
        last = min(at[END], count) - at[HEAD]
        if at[DONE] >= last or count >= numbering.limit or atomic_load(shared, HALT):
            return
        born = 0
        while at[DONE] < last and born < BATCH:
            state = load(numbering.states, at[HEAD] + at[DONE], like)
            born += describe(data, state, sheet, born, mode)
            sheet.ends[at[DONE]] = at[MOVES] + born
            at[DONE] += 1
        for child in range(born):
            key = hooks.canonical(data, load(sheet.children, child, like))
            store(sheet.keys, child, key)
            sheet.hashes[child] = mixed = mix(key)
            prefetch(numbering.entries, scale(mixed, len(numbering.entries)))
        for child in range(born):
            entry = numbering.entries[scale(sheet.hashes[child], len(numbering.entries))]
            if entry >> 32 == sheet.hashes[child] >> 32:
                prefetch(numbering.keys, ((entry & NUMBER) - 1) * len(key))
        for child in range(born):
            state, key = load(sheet.children, child, like), load(sheet.keys, child, key)
            number = admit(numbering, state, key, sheet.hashes[child])
            sheet.links[at[MOVES] + child] += 2 * number
            if mode.is_puzzle and mode.folds:
                twin = load(numbering.states, number, like)
                if bool(hooks.solved(data, state)) != bool(hooks.solved(data, twin)):
                    shared[CONFUSED] = 1
        at[MOVES] += born


def describe(data: object, state: Words, sheet: Sheet, born: int, mode: Mode) -> int:
    """Write down all but the numbers of a state's children, and say how many it has."""
    first, row = sheet.registers[MOVES] + born, sheet.registers[DONE]
    sheet.payoffs[row] = 1 if mode.is_puzzle and hooks.solved(data, state) else 0
    if mode.stops_at_goals and sheet.payoffs[row]:
        return 0
    count = hooks.children(data, state, sheet.moves, sheet.children, born)
    if not (count or mode.is_puzzle):
        sheet.payoffs[row] = whole(hooks.payoff(data, state))
    for at in range(count):
        if mode.is_puzzle:
            sheet.points[first + at] = whole(hooks.cost(data, state, sheet.moves[at]))
            sheet.links[first + at] = 1
        else:
            points, again = hooks.score(data, state, sheet.moves[at])
            sheet.points[first + at], sheet.links[first + at] = whole(points), 1 if again else 0
    if count and len(sheet.odds):
        chances = hooks.odds(data, state, sheet.odds[first:])
        for at in range(count):
            if chances != count:
                sheet.odds[first + at] = -1 if chances else nan
            elif sheet.odds[first + at] == 0:  # it never happens, so it leads to nothing new
                store(sheet.children, born + at, state)
    return count


def admit(numbering: Numbering, state: Words, key: Words, mixed: int) -> int:
    """The number of a key. If it has none, it gets the next, with this state to stand for it."""
    entries, mark = numbering.entries, mixed & ~NUMBER
    at = scale(mixed, len(entries))
    while True:
        entry = atomic_load(entries, at)
        if entry == 0:
            if swap_if(entries, at, 0, mark | PENDING):
                number = int(fetch_add(numbering.registers, COUNT, 1))
                store(numbering.states, number, state)
                store(numbering.keys, number, key)
                atomic_store(entries, at, mark | number + 1)
                return number
        elif entry != mark | PENDING:  # or else wait for the thread that is writing it
            number = int(entry & NUMBER) - 1
            if entry & ~NUMBER == mark and load(numbering.keys, number, key) == key:
                return number
            at = at + 1 if at + 1 < len(entries) else 0


def index(keys: Array, key: Words, entries: Array, first: int, end: int) -> None:
    """Enter some of the numbered keys into a new index."""
    for number in range(first, end):
        ahead = load(keys, min(number + 16, end - 1), key)
        prefetch(entries, scale(mix(ahead), len(entries)))
        mixed = mix(load(keys, number, key))
        at = scale(mixed, len(entries))
        while entries[at] or not swap_if(entries, at, 0, mixed & ~NUMBER | number + 1):
            at = at + 1 if at + 1 < len(entries) else 0
