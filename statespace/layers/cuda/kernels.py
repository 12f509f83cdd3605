"""What runs on the card. Each thread strides through its input, and appends any rows to `out`.

`status` has the number of states found, then a fault if there was one, and its state.
"""

from collections.abc import Callable

from numba import cuda, int32, int64, uint16

from statespace.bits import lowest, popcount, wrap
from statespace.compiler import hooks
from statespace.compiler.words import load, mix, scale, store
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.layers.indexing import Verify, is_inverted
from statespace.native.support.shape import Shape, key_in, state_in

TOO_MANY_MOVES, WRONG_INDEX = 1, 2

Kernel = Callable[..., None]


def report(status: WordArray, fault: int, state: Words) -> None:
    """Only the first fault is kept."""
    if cuda.atomic.cas(status, 1, 0, fault) == 0:
        store(status[2:], 0, state)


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
                report(status, TOO_MANY_MOVES, state)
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
                report(status, TOO_MANY_MOVES, state)
                return
            for at in range(count):
                child = hooks.apply(data, state, moves[at])
                number = hooks.index(data, child)
                if not (0 <= number < indices and verify(data, child, number)):
                    report(status, WRONG_INDEX, child)
                    return
                word, bit = number >> 6, wrap(1 << (number & 63))
                if not seen[word] & bit and not cuda.atomic.or_(seen, word, bit) & bit:
                    store(out, cuda.atomic.add(status, 0, 1), child)

    return advance


def pushing(most: int, threads: int) -> Kernel:
    most_bits = 64 * threads

    def push(
        data: object,
        layer: WordArray,
        first: int,
        indices: int,
        period: int,
        found: WordArray,
        status: WordArray,
    ) -> None:
        """Set the bit of every child of a stretch of a layer, whose first bit is number `first`.

        A block takes a tile, which has a word for each thread. Its threads list the bits that are
        set, and then share them out evenly. Indices are verified in one tile out of `period`.
        """
        moves, thread, size = cuda.local.array(most, int64), cuda.threadIdx.x, cuda.blockDim.x
        listed = cuda.shared.array(most_bits, uint16)
        length = cuda.shared.array(1, int32)
        for tile in range(cuda.blockIdx.x, (len(layer) + size - 1) // size, cuda.gridDim.x):
            word = layer[tile * size + thread] if tile * size + thread < len(layer) else 0
            if thread == 0:
                length[0] = 0
            cuda.syncthreads()
            end = int64(cuda.atomic.add(length, 0, popcount(word))) if word else 0
            while word:
                listed[end] = 64 * thread + lowest(word)
                end, word = end + 1, word & wrap(word - 1)
            cuda.syncthreads()
            for at in range(thread, length[0], size):
                state = hooks.state_at(data, first + 64 * size * tile + int64(listed[at]))
                mark_children(data, state, moves, indices, tile % period == 0, found, status)
            cuda.syncthreads()

    return push


def mark_children(
    data: object,
    state: Words,
    moves: WordArray,
    indices: int,
    is_verifying: bool,
    found: WordArray,
    status: WordArray,
) -> None:
    count = hooks.moves(data, state, moves)
    if count > len(moves):
        report(status, TOO_MANY_MOVES, state)
        return
    for at in range(count):
        child = hooks.apply(data, state, moves[at])
        number = hooks.index(data, child)
        if not 0 <= number < indices or (is_verifying and not is_inverted(data, child, number)):
            report(status, WRONG_INDEX, child)
            return
        cuda.atomic.or_(found, number >> 6, wrap(1 << (number & 63)))


def keep_new(
    found: WordArray, first: int, seen: WordArray, samples: WordArray, status: WordArray
) -> None:
    """Leave in `found` only what is not yet `seen`, count it, and mark it as seen.

    `samples` gets the numbers of some of these bits, plus 1. Any thread may win a place in it.
    """
    count = sample = 0
    for at in range(cuda.grid(1), len(found), cuda.gridsize(1)):
        if found[at]:
            found[at] = fresh = found[at] & ~seen[at]
            if fresh:
                seen[at] |= fresh
                count, sample = count + popcount(fresh), first + 64 * at + lowest(fresh) + 1
    if count:
        cuda.atomic.add(status, 0, count)
        samples[cuda.grid(1) % len(samples)] = sample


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
