"""What the engines call. Each takes the game, a state's words, a number and two arrays to fill.

If a rule has chosen an order for a set (see `order.py`), it runs again for all the other choices.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from attrs import frozen

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import ORDER
from statespace.compiler.lowering.library import apart, shared
from statespace.compiler.lowering.memory import (
    AGAIN_BIT,
    BARE_MOVES,
    FLOAT,
    FROZEN,
    HASH_BIT,
    LARGEST_ANSWER,
    NO_MOVES,
    ORDERS,
    PINNED_HIGH,
    POINTS_BIT,
    ROOT,
    TOP,
    UNBOUNDED,
)
from statespace.compiler.lowering.parts import Part
from statespace.compiler.lowering.runtime import (
    caching,
    codes,
    guards,
    numbers,
    packing,
    sequences,
    tables,
)
from statespace.compiler.lowering.runtime.order import has_chosen, other_runs
from statespace.compiler.lowering.runtime.sameness import same
from statespace.core.abilities import COMPILED, Answer

UNCHECKED = True
TOO_MANY = "more moves than there is room for"
NOT_WHOLE = "points or costs that are not small whole numbers"
MOST_POINTS = 1 << HASH_BIT - POINTS_BIT - 1


@frozen(eq=False)
class CompiledGame:
    state: Part
    width: int
    key: Part | None
    key_width: int
    max_moves: int
    two_players: bool
    rule: Callable[[type, str], object]  # an ability of a class of states, or None


Rule = Callable[[CompiledGame, str, Any, int], int]  # fills an array, and says with how many words


def is_state_class(cls: type) -> bool:
    return hasattr(cls, "moves") and hasattr(cls, "apply")


def _ask(game: CompiledGame, name: str, default: Any, state: Any, *args: Any) -> Any:
    def ask(known: Any) -> Any:
        rule = m.compute(game.rule, type(known), name)
        return default if rule is None else rule(known, *args)

    return m.by_class(state, is_state_class, ask, "a state of an unknown class")


def _load(game: CompiledGame, words: int) -> Any:
    m.set_register(PINNED_HIGH, 0)
    state = m.built(packing.read(game.state, words, 0))
    m.require(not has_chosen(), ORDER)
    guards.require_no_aliases(state)  # a layout may give one constant for several places
    m.set_register(FROZEN, m.register(TOP))
    m.set_register(ROOT, m.register(TOP))
    return state


@apart
def _load_again(game: CompiledGame, words: int) -> Any:
    return _load(game, words)


def _make_room() -> None:
    if m.remembers() and caching.is_nearly_full():
        caching.forget()


def _whole(number: Any, largest: int) -> int:
    m.require(numbers.is_number(number) and -largest <= number < largest, NOT_WHOLE)
    m.require(int(number) == number, NOT_WHOLE)
    return m.integer(int(number))


@apart
def _moves(game: CompiledGame, state: Any) -> Any:
    """A state's moves, which may be unordered."""
    moves = m.in_any_order(state.moves())
    m.require(m.length(moves) <= game.max_moves, TOO_MANY)
    return moves


def _label(game: CompiledGame, state: Any, move: Any, index: int) -> int:
    if not game.two_players:
        cost = _whole(_ask(game, "cost", 1, state, move), MOST_POINTS)
        m.require(cost >= 0, NOT_WHOLE)
        return m.undoubled(index | cost << POINTS_BIT)
    points, again = state.score(move)
    points = _whole(points, MOST_POINTS) & 2 * MOST_POINTS - 1
    mark = m.raw("lshr", m.mixed(0, codes.code_of(move)), HASH_BIT)
    word = m.undoubled(index | (1 << AGAIN_BIT if again else 0) | points << POINTS_BIT)
    return word | m.raw("shl", mark, HASH_BIT)


@shared
def _are_same_moves(a: Any, b: Any) -> bool:
    """Whether one sequence is a permutation of the other."""
    if (count := m.length(a)) != m.length(b):
        return False
    rest = sequences.moved(m.items(b), count, count)
    for first in range(count):
        at = first
        while at < count and not same(m.item(a, first), m.load(rest, at)):
            at += 1
        if at == count:
            return False
        m.store(rest, at, m.load(rest, first))
    return True


def _are_same_words(a: int, b: int, count: int) -> bool:
    return all(m.load(a, at) is m.load(b, at) for at in range(count))


def _write_child(game: CompiledGame, words: int, state: Any, move: Any, row: int) -> None:
    for at in range(game.width):
        m.store(row, at, m.load(words, at))
    child = state.apply(move)
    guards.require_no_aliases(child)
    packing.rewrite(game.state, child, state, row, 0)


@apart
def _fill(
    game: CompiledGame,
    words: int,
    state: Any,
    moves: Any,
    span: tuple[int, int],
    only: int,
    labels: int,
    rows: int,
) -> int:
    """Make the children for a span of moves, and their labels unless `only` one is wanted.
    Stop after the first move for which an order had to be chosen, and return its index."""
    first, stop = span
    for index in range(first, stop):
        move = m.item(moves, index)
        if only < 0:
            bare = only == BARE_MOVES
            label = m.undoubled(index) if bare else _label(game, state, move, index)
            m.store(labels, index - first, label)
        if only != NO_MOVES:
            _write_child(game, words, state, move, m.beyond(rows, (index - first) * game.width))
        if has_chosen():
            return index
        m.set_register(PINNED_HIGH, 0)
    return stop


def children(game: CompiledGame, words: int, number: int, out: int, rows: int) -> int:
    """The number is the index of the one move that is wanted, or says what is wanted of all."""
    _make_room()
    state = _load(game, words)
    moves = _moves(game, state)
    if has_chosen():
        for _ in other_runs():
            m.require(_are_same_moves(moves, _moves(game, _load_again(game, words))), ORDER)
    m.require(number < m.length(moves), "a move that the state does not have")
    first, stop = max(number, 0), m.length(moves) if number < 0 else number + 1
    at = first
    while at < stop:
        labels, row = m.beyond(out, at - first), m.beyond(rows, (at - first) * game.width)
        at = _fill(game, words, state, moves, (at, stop), number, labels, row)
        if has_chosen():
            labels, row = m.beyond(out, at - first), m.beyond(rows, (at - first) * game.width)
            _confirm_child(game, words, moves, at, number, labels, row)
        at += 1
    return m.length(moves)


def _confirm_child(
    game: CompiledGame, words: int, moves: Any, at: int, only: int, label: int, row: int
) -> None:
    other_label, other_row = m.allocate(1), m.allocate(game.width)
    for _ in other_runs():
        state = _load_again(game, words)
        _fill(game, words, state, moves, (at, at + 1), only, other_label, other_row)
        m.require(only >= 0 or _are_same_words(label, other_label, 1), ORDER)
        m.require(only == NO_MOVES or _are_same_words(row, other_row, game.width), ORDER)


def entry_for(name: str) -> Callable[[CompiledGame, int, int, int, int], int]:
    """Runs while compiling: the entry for one of the abilities that compile."""
    rule = ANSWERS[COMPILED[name]]

    def entry(game: CompiledGame, words: int, number: int, out: int, rows: int) -> int:
        return _run(rule, name, game, words, out)

    entry.__name__ = name
    return entry


def entry_to_call(
    name: str, function: Callable[..., Any], call: CompiledGame
) -> Callable[[CompiledGame, int, int, int, int], int]:
    """Runs while compiling: an entry for flat rules. In `call`, the `state` is the layout of
    the arguments, and the `key` that of the result."""

    def rule(game: CompiledGame, name: str, arguments: Any, out: int) -> int:
        for at in range(game.key_width):
            m.store(out, at, 0)
        packing.write(game.key, function(*arguments), out, 0)
        return game.key_width

    def entry(game: CompiledGame, words: int, number: int, out: int, rows: int) -> int:
        return _run(rule, name, call, words, out)

    entry.__name__ = name
    return entry


def _run(rule: Rule, name: str, game: CompiledGame, words: int, out: int) -> int:
    _make_room()
    if not m.has_sets():
        return m.integer(rule(game, name, _load(game, words), out))
    count, target = 0, out
    for _ in _all_runs():
        size = m.integer(rule(game, name, _load(game, words), target))
        if target != out:
            m.require(size == count and _are_same_words(out, target, count), ORDER)
        elif has_chosen():
            count, target = size, m.allocate(game.max_moves + game.key_width + 2)
        else:
            return size
    return count


def _all_runs() -> Iterator[None]:
    yield
    yield from other_runs()


def _give(out: int, number: int) -> int:
    m.store(out, 0, m.undoubled(number))
    return 1


def _flag(game: CompiledGame, name: str, state: Any, out: int) -> int:
    return _give(out, int(bool(_ask(game, name, False, state))))


def _number(game: CompiledGame, name: str, state: Any, out: int) -> int:
    return _give(out, _whole(_ask(game, name, 0, state), LARGEST_ANSWER))


def _lower_bound(game: CompiledGame, name: str, state: Any, out: int) -> int:
    least = _ask(game, name, 0, state)
    if m.is_a(least, FLOAT):  # costs are whole, so it may round up; though not a rounding error
        least = UNBOUNDED if least > LARGEST_ANSWER else math.ceil(max(least, 0) - 1e-9)
    return _give(out, m.integer(min(max(least, 0), UNBOUNDED)))


def _interval(game: CompiledGame, name: str, state: Any, out: int) -> int:
    lower, upper = _ask(game, name, (-UNBOUNDED, UNBOUNDED), state)
    _give(
        out,
        m.integer(math.floor(lower)) if -LARGEST_ANSWER <= lower <= LARGEST_ANSWER else -UNBOUNDED,
    )
    upper = m.integer(math.ceil(upper)) if -LARGEST_ANSWER <= upper <= LARGEST_ANSWER else UNBOUNDED
    return 1 + _give(m.beyond(out, 1), upper)


def _key(game: CompiledGame, name: str, state: Any, out: int) -> int:
    for at in range(game.key_width):
        m.store(out, at, 0)
    packing.write(game.key, getattr(state, name)(), out, 0)
    return game.key_width


def _probabilities(game: CompiledGame, name: str, state: Any, out: int) -> int:
    """Odds go with moves by position. So if the moves have no known order, they must be even."""
    count, chances = 0, _ask(game, name, None, state)
    if chances is not None:
        for chance in chances:
            m.require(count < game.max_moves, TOO_MANY)
            m.store(out, count, numbers.chance_bits(chance))
            count += 1
        orders, moves = m.register(ORDERS), _moves(game, state)
        m.require(count == m.length(moves), "odds that do not match the moves")
        if m.is_unordered(moves) or m.register(ORDERS) != orders:
            m.require(_are_same_words(out, m.beyond(out, 1), count - 1), ORDER)
    return count


ANSWERS: dict[Answer, Rule] = {
    Answer.FLAG: _flag,
    Answer.WHOLE: _number,
    Answer.LOWER_BOUND: _lower_bound,
    Answer.INTERVAL: _interval,
    Answer.KEY: _key,
    Answer.PROBABILITIES: _probabilities,
}


def prepare(game: CompiledGame, dicts: int, number: int, others: int, rows: int) -> int:
    """Run once, before any other. Each array starts with its length, which is not doubled."""
    for at in range(m.raw("shl", m.load(dicts, 0), 1)):
        tables.index_constant(m.load(dicts, at + 1))
    for at in range(m.raw("shl", m.load(others, 0), 1)):
        codes.code_of(m.load(others, at + 1))
    return 0
