"""What runs on the card. Each thread strides through the rows, and appends what it finds to `out`.

`status` has the number of rows appended, then a fault if there was one, and its state.
"""

from collections.abc import Callable

from numba import cuda, int64

from statespace.bits import wrap
from statespace.compiler import hooks
from statespace.compiler.words import load, mix, scale, store
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.layers.indexing import Verify
from statespace.native.support.shape import Shape, key_in, state_in

TOO_MANY_MOVES, WRONG_INDEX = 1, 2

Kernel = Callable[..., None]


def expanding(most: int, row_of: Callable[[object, Words], Words]) -> Kernel:
    def expand(
        data: object, shape: Shape, rows: WordArray, out: WordArray, status: WordArray
    ) -> None:
        """Append a row for each child."""
        moves = cuda.local.array(most, int64)
        for row in range(cuda.grid(1), len(rows) // len(shape.row), cuda.gridsize(1)):
            state = state_in(rows, row, shape)
            count = hooks.moves(data, state, moves)
            if count > most:
                if cuda.atomic.cas(status, 1, 0, TOO_MANY_MOVES) == 0:
                    store(status[2:], 0, state)
                return
            first = cuda.atomic.add(status, 0, count)
            for at in range(count):
                store(out, first + at, row_of(data, hooks.apply(data, state, moves[at])))

    return expand


def whole(data: object, state: Words) -> Words:
    return state


def with_key(data: object, state: Words) -> Words:
    return hooks.canonical(data, state) + state


def advancing(most: int, verify: Verify) -> Kernel:
    def advance(
        data: object,
        like: Words,
        rows: WordArray,
        indices: int,
        seen: WordArray,
        out: WordArray,
        status: WordArray,
    ) -> None:
        """Append the children whose bit this thread is the one to set."""
        moves = cuda.local.array(most, int64)
        for row in range(cuda.grid(1), len(rows) // len(like), cuda.gridsize(1)):
            state = load(rows, row, like)
            count = hooks.moves(data, state, moves)
            if count > most:
                if cuda.atomic.cas(status, 1, 0, TOO_MANY_MOVES) == 0:
                    store(status[2:], 0, state)
                return
            for at in range(count):
                child = hooks.apply(data, state, moves[at])
                number = hooks.index(data, child)
                if not (0 <= number < indices and verify(data, child, number)):
                    if cuda.atomic.cas(status, 1, 0, WRONG_INDEX) == 0:
                        store(status[2:], 0, child)
                    return
                word, bit = number >> 6, wrap(1 << (number & 63))
                if not seen[word] & bit and not cuda.atomic.or_(seen, word, bit) & bit:
                    store(out, cuda.atomic.add(status, 0, 1), child)

    return advance


def clear(words: WordArray) -> None:
    for at in range(cuda.grid(1), len(words), cuda.gridsize(1)):
        words[at] = 0


def claim(shape: Shape, rows: WordArray, table: WordArray) -> None:
    """File one row for each key. A slot has its row's number plus 1; rows never change."""
    for row in range(cuda.grid(1), len(rows) // len(shape.row), cuda.gridsize(1)):
        key = key_in(rows, row, shape)
        slot = scale(mix(key), len(table))
        while True:
            held = cuda.atomic.cas(table, slot, 0, row + 1)
            if held == 0 or key_in(rows, held - 1, shape) == key:
                break
            slot = slot + 1 if slot + 1 < len(table) else 0


def remove_known(shape: Shape, known: WordArray, rows: WordArray, table: WordArray) -> None:
    """Negate the slots of rows whose keys are known."""
    for row in range(cuda.grid(1), len(known) // len(shape.row), cuda.gridsize(1)):
        key = key_in(known, row, shape)
        slot = scale(mix(key), len(table))
        while table[slot]:
            held = abs(table[slot])
            if key_in(rows, held - 1, shape) == key:
                table[slot] = -held
                break
            slot = slot + 1 if slot + 1 < len(table) else 0


def collect(
    shape: Shape, table: WordArray, rows: WordArray, out: WordArray, status: WordArray
) -> None:
    for slot in range(cuda.grid(1), len(table), cuda.gridsize(1)):
        if table[slot] > 0:
            store(out, cuda.atomic.add(status, 0, 1), load(rows, table[slot] - 1, shape.row))
