"""Rules that call machine code by its address. As the addresses arrive in `data`, a kernel is
compiled once for each number of words, whatever the game."""

import ctypes
from collections.abc import Callable, MutableSequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import Typed, intrinsic
from statespace.compiler.lowering.machine import ENTRY
from statespace.compiler.lowering.memory import (
    AGAIN_BIT,
    ALL_MOVES,
    BARE_MOVES,
    HASH_BIT,
    NO_MOVES,
    POINTS_BIT,
)
from statespace.compiler.numba_private import cgutils
from statespace.core.abilities import COMPILED, Answer
from statespace.core.record import Buffer, Words

WORD = ir.IntType(64)
INDEX_MASK = (1 << AGAIN_BIT) - 1
SIGN = 1 << HASH_BIT - POINTS_BIT - 1


class Addresses(NamedTuple):
    pool: int
    most: int  # moves
    key_like: Words
    children: int
    entries: tuple[int, ...]  # one for each ability in `COMPILED`, or 0


class Deoptimisation(Exception):
    """Compiled rules met something that only Python can deal with."""


def _call(address: int, pool: int, state: Words, number: int, out: Any, rows: Any) -> int:
    words = (ctypes.c_int64 * len(state))(*state)
    places = map(ctypes.addressof, (words, out, rows))
    status: int = ENTRY(address)(pool, next(places), number, *places)
    return status


def ask(address: int, pool: int, state: Words, number: int, like: Words) -> tuple[int, Words]:
    """The status, which is negative for a failure, and as many words as `like` has."""
    out = (ctypes.c_int64 * len(like))()
    return _call(address, pool, state, number, out, out), tuple(out)


def fill(
    address: int,
    pool: int,
    state: Words,
    number: int,
    out: Buffer,
    rows: Buffer,
    at: int,
    most: int,
) -> int:
    """Write moves into `out` and, if all are wanted, children into `rows` from index `at`."""
    labels, born = (ctypes.c_int64 * most)(), (ctypes.c_int64 * (most * len(state)))()
    if (count := _call(address, pool, state, number, labels, born)) > 0:
        out[:count] = labels[:count]
        if number != NO_MOVES:
            rows[at : at + count * len(state)] = born[: count * len(state)]
    return count


def fill_odds(address: int, pool: int, state: Words, out: MutableSequence[float], most: int) -> int:
    chances = (ctypes.c_double * most)()
    if (count := _call(address, pool, state, 0, chances, chances)) > 0:
        out[:count] = chances[:count]
    return count


def _emit_call(builder: Any, address: Any, pool: Any, state: Any, *rest: Any) -> Any:
    words = builder.ptrtoint(cgutils.alloca_once_value(builder, state), WORD)
    target = builder.inttoptr(address, ir.FunctionType(WORD, [WORD] * 5).as_pointer())
    return builder.call(target, [pool, words, *rest])


def _start(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    whole = isinstance(kind, types.Array)
    return builder.ptrtoint(
        context.make_array(kind)(context, builder, array).data if whole else array, WORD
    )


def _holds(array: Any, element: Any) -> bool:
    return bool(array.dtype == element and getattr(array, "layout", "C") == "C")


def _ask(typer: Any, address: Any, pool: Any, state: Any, number: Any, like: Any) -> Typed:
    word = types.int64
    given, result = (types.UniTuple(word, len(each)) for each in (state, like))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        room = cgutils.alloca_once(builder, context.get_value_type(result))
        status = _emit_call(builder, *args[:4], *[builder.ptrtoint(room, WORD)] * 2)
        return context.make_tuple(builder, signature.return_type, [status, builder.load(room)])

    return types.Tuple([word, result])(word, word, given, word, result), emit


def _fill(
    typer: Any,
    address: Any,
    pool: Any,
    state: Any,
    number: Any,
    out: Any,
    rows: Any,
    at: Any,
    most: Any,
) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.add(_start(context, builder, rows, args[5]), builder.mul(args[6], WORD(8)))
        return _emit_call(builder, *args[:4], _start(context, builder, out, args[4]), first)

    word = types.int64
    signature = word(word, word, types.UniTuple(word, len(state)), word, out, rows, word, word)
    return (signature, emit) if _holds(out, word) and _holds(rows, word) else None


def _fill_odds(typer: Any, address: Any, pool: Any, state: Any, out: Any, most: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_call(
            builder, *args[:3], WORD(0), *[_start(context, builder, out, args[3])] * 2
        )

    word = types.int64
    signature = word(word, word, types.UniTuple(word, len(state)), out, word)
    return (signature, emit) if _holds(out, types.float64) else None


for function, twin in (ask, _ask), (fill, _fill), (fill_odds, _fill_odds):
    vars(function)["twin"] = intrinsic(twin)


def _checked(status: int) -> int:
    if status < 0:
        raise Deoptimisation
    return status


def _answer(address: int, data: Addresses, state: Words, number: int, like: Words) -> Words:
    status, words = ask(address, data.pool, state, number, like)
    _checked(status)
    return words


def children(data: Addresses, state: Words, out: Buffer, rows: Buffer, first: int) -> int:
    at = first * len(state)
    return _checked(fill(data.children, data.pool, state, ALL_MOVES, out, rows, at, data.most))


def bare_children(data: Addresses, state: Words, out: Buffer, rows: Buffer, first: int) -> int:
    """For a kernel that never asks for points or costs, which the moves then do not carry."""
    at = first * len(state)
    return _checked(fill(data.children, data.pool, state, BARE_MOVES, out, rows, at, data.most))


def moves(data: Addresses, state: Words, out: Buffer) -> int:
    return _checked(fill(data.children, data.pool, state, NO_MOVES, out, out, 0, data.most))


def apply(data: Addresses, state: Words, move: int) -> Words:
    return _answer(data.children, data, state, move & INDEX_MASK, state)


def cost(data: Addresses, state: Words, move: int) -> int:
    return (move >> POINTS_BIT & 2 * SIGN - 1 ^ SIGN) - SIGN


def score(data: Addresses, state: Words, move: int) -> tuple[int, bool]:
    return cost(data, state, move), move >> AGAIN_BIT & 1 == 1


def _rule_at(slot: int, answer: Answer) -> Callable[..., object]:
    """The rule that asks one of the entries, and reads its kind of answer."""

    def flag(data: Addresses, state: Words) -> bool:
        return _answer(data.entries[slot], data, state, 0, (0,))[0] != 0

    def whole(data: Addresses, state: Words) -> int:
        return _answer(data.entries[slot], data, state, 0, (0,))[0]

    def lower_bound(data: Addresses, state: Words, limit: int) -> int:
        return whole(data, state)

    def interval(data: Addresses, state: Words) -> Words:
        return _answer(data.entries[slot], data, state, 0, (0, 0))

    def key(data: Addresses, state: Words) -> Words:
        return _answer(data.entries[slot], data, state, 0, data.key_like)

    def probabilities(data: Addresses, state: Words, out: MutableSequence[float]) -> int:
        return _checked(fill_odds(data.entries[slot], data.pool, state, out, data.most))

    rules: dict[Answer, Callable[..., object]] = {
        Answer.FLAG: flag,
        Answer.WHOLE: whole,
        Answer.LOWER_BOUND: lower_bound,
        Answer.INTERVAL: interval,
        Answer.KEY: key,
        Answer.PROBABILITIES: probabilities,
    }
    return rules[answer]


SLOTS = {name: slot for slot, name in enumerate(COMPILED)}
RULES = {name: _rule_at(SLOTS[name], answer) for name, answer in COMPILED.items()}
