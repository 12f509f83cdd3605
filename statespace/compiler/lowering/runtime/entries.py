"""What the engines call. Each takes the game, a state's words, a number and two arrays to fill.

Sets have their own order here. So whenever that may have mattered, the rules run once more with
every set backwards, and must give the same again.
"""

import math
from collections.abc import Callable
from typing import Any

from attrs import frozen

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.library import apart
from statespace.compiler.lowering.memory import (
    AGAIN_BIT,
    ALL_MOVES,
    BACKWARD,
    BARE_MOVES,
    FLOAT,
    FROZEN,
    HASH_BIT,
    NO_MOVES,
    POINTS_BIT,
    TOP,
    WANDERED,
)
from statespace.compiler.lowering.parts import Part
from statespace.compiler.lowering.runtime import caching, codes, numbers, packing, tables

UNCHECKED = True
ORDER = "a result that depends on the order of a set"
TOO_MANY = "more moves than there is room for"
NOT_WHOLE = "points or costs that are not small whole numbers"
LARGEST, UNBOUNDED = 1 << 52, 1 << 60
MOST_POINTS = 1 << HASH_BIT - POINTS_BIT - 1


@frozen(eq=False)
class Game:
    state: Part
    width: int
    key: Part | None
    key_width: int
    max_moves: int
    two_players: bool
    rule: Callable[[type, str], object]  # an ability of a class of states, or None


def is_state_class(cls: type) -> bool:
    return hasattr(cls, "moves") and hasattr(cls, "apply")


def _ask(game: Game, name: str, default: Any, state: Any, *args: Any) -> Any:
    def ask(known: Any) -> Any:
        rule = m.compute(game.rule, type(known), name)
        return default if rule is None else rule(known, *args)

    return m.by_class(state, is_state_class, ask, "a state of an unknown class")


def _load(game: Game, words: int) -> Any:
    if m.remembers() and caching.is_crowded():
        caching.forget()
    state = m.built(packing.read(game.state, words, 0))
    m.set_register(FROZEN, m.register(TOP))
    return state


def _has_wandered() -> bool:
    wandered = m.register(WANDERED)
    m.set_register(WANDERED, 0)
    return wandered != 0


def _whole(number: Any, largest: int) -> int:
    m.require(numbers.is_number(number) and -largest <= number < largest, NOT_WHOLE)
    m.require(int(number) == number, NOT_WHOLE)
    return m.integer(int(number))


@apart
def _moves(game: Game, state: Any) -> Any:
    moves = m.sequence(state.moves())
    m.require(m.length(moves) <= game.max_moves, TOO_MANY)
    return moves


def _label(game: Game, state: Any, move: Any, index: int) -> int:
    if not game.two_players:
        cost = _whole(_ask(game, "cost", 1, state, move), MOST_POINTS)
        m.require(cost >= 0, NOT_WHOLE)
        return m.undoubled(index | cost << POINTS_BIT)
    points, again = state.score(move)
    points = _whole(points, MOST_POINTS) & 2 * MOST_POINTS - 1
    mark = m.raw("lshr", m.mixed(0, codes.code_of(move)), HASH_BIT)
    word = m.undoubled(index | (1 << AGAIN_BIT if again else 0) | points << POINTS_BIT)
    return word | m.raw("shl", mark, HASH_BIT)


@apart
def _fill(
    game: Game, words: int, state: Any, moves: Any, only: int, labels: int, rows: int
) -> None:
    """Label the moves, if not `only` one is wanted; and make the children of all, or of that."""
    m.require(only < m.length(moves), "a move that the state does not have")
    for index in range(max(only, 0), m.length(moves) if only < 0 else only + 1):
        move = m.item(moves, index)
        if only < 0:
            bare = only == BARE_MOVES
            m.store(labels, index, m.undoubled(index) if bare else _label(game, state, move, index))
        if only != NO_MOVES:
            for at in range(game.width):
                m.store(rows, at, m.load(words, at))
            packing.rewrite(game.state, state.apply(move), state, rows, 0)
            rows = m.beyond(rows, game.width)


def _digest(game: Game, count: int, labels: int, rows: int) -> int:
    """Of the children and their points, in any order."""
    digest = 0
    for index in range(count):
        terms = m.raw(
            "lshr", m.raw("shl", m.load(labels, index), 64 - HASH_BIT), 64 - HASH_BIT + AGAIN_BIT
        )
        digest += m.mixed(codes.mix_words(m.beyond(rows, index * game.width), game.width), terms)
    return digest


@apart
def _digest_anew(game: Game, words: int, state: Any, moves: Any, only: int) -> int:
    count = m.length(moves)
    labels, rows = m.allocate(count), m.allocate(count * game.width)
    _fill(game, words, state, moves, only, labels, rows)
    return _digest(game, count, labels, rows)


@apart
def _expand(game: Game, words: int, only: int, labels: int, rows: int) -> int:
    state = _load(game, words)
    moves = _moves(game, state)
    listing_wandered = _has_wandered()
    _fill(game, words, state, moves, only, labels, rows)
    if (wandered := _has_wandered()) or listing_wandered:
        m.set_register(BACKWARD, 1)
        others = _moves(game, state) if listing_wandered else moves
        if wandered or codes.unordered_digest(others) != codes.unordered_digest(moves):
            every = BARE_MOVES if only == BARE_MOVES else ALL_MOVES
            backward = _digest_anew(game, words, state, others, every)
            m.set_register(BACKWARD, 0)
            done = only == every
            forward = (
                _digest(game, m.length(moves), labels, rows)
                if done
                else _digest_anew(game, words, state, moves, every)
            )
            m.require(forward == backward, ORDER)
    return m.length(moves)


def children(game: Game, words: int, number: int, out: int, rows: int) -> int:
    return _expand(game, words, number, out, rows)


def _both_ways(game: Game, words: int, out: int, answer: Callable[[Any], int]) -> int:
    """`answer` fills the array, and says with how many words."""
    state, first = _load(game, words), 0
    while True:
        count = m.integer(answer(state))
        if not (m.register(BACKWARD) or _has_wandered()):
            return count
        if m.register(BACKWARD):
            m.require(codes.mix_words(out, count) == first, ORDER)
            return count
        first = codes.mix_words(out, count)
        m.set_register(BACKWARD, 1)


def _give(out: int, number: int) -> int:
    m.store(out, 0, m.undoubled(number))
    return 1


def solved(game: Game, words: int, number: int, out: int, rows: int) -> int:
    return _both_ways(game, words, out, lambda state: _give(out, int(bool(state.solved()))))


def payoff(game: Game, words: int, number: int, out: int, rows: int) -> int:
    def answer(state: Any) -> int:
        return _give(out, _whole(_ask(game, "payoff", 0, state), LARGEST))

    return _both_ways(game, words, out, answer)


def estimate(game: Game, words: int, number: int, out: int, rows: int) -> int:
    def answer(state: Any) -> int:
        least = _ask(game, "estimate", 0, state)
        if m.is_a(least, FLOAT):  # costs are whole, so it may round up; though not a rounding error
            least = UNBOUNDED if least > LARGEST else math.ceil(max(least, 0) - 1e-9)
        return _give(out, m.integer(min(max(least, 0), UNBOUNDED)))

    return _both_ways(game, words, out, answer)


def bounds(game: Game, words: int, number: int, out: int, rows: int) -> int:
    def answer(state: Any) -> int:
        lower, upper = _ask(game, "bounds", (-UNBOUNDED, UNBOUNDED), state)
        _give(out, m.integer(math.floor(lower)) if -LARGEST <= lower <= LARGEST else -UNBOUNDED)
        _give(
            m.beyond(out, 1),
            m.integer(math.ceil(upper)) if -LARGEST <= upper <= LARGEST else UNBOUNDED,
        )
        return 2

    return _both_ways(game, words, out, answer)


def canonical(game: Game, words: int, number: int, out: int, rows: int) -> int:
    def answer(state: Any) -> int:
        for at in range(game.key_width):
            m.store(out, at, 0)
        packing.write(game.key, state.canonical(), out, 0)
        return game.key_width

    return _both_ways(game, words, out, answer)


def odds(game: Game, words: int, number: int, out: int, rows: int) -> int:
    def answer(state: Any) -> int:
        count, chances = 0, _ask(game, "odds", None, state)
        if chances is not None:
            for chance in chances:
                m.require(count < game.max_moves, TOO_MANY)
                m.store(out, count, numbers.chance_bits(chance))
                count += 1
            m.require(count == m.length(_moves(game, state)), "odds that do not match the moves")
        return count

    return _both_ways(game, words, out, answer)


def prepare(game: Game, dicts: int, number: int, others: int, rows: int) -> int:
    """Run once, before any other. Each array starts with its length, which is not doubled."""
    for at in range(m.raw("shl", m.load(dicts, 0), 1)):
        tables.index_constant(m.load(dicts, at + 1))
    for at in range(m.raw("shl", m.load(others, 0), 1)):
        codes.code_of(m.load(others, at + 1))
    return 0
