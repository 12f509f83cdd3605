"""`Rules`, and the State that they give for free by running as plain Python."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from attrs import evolve, fields_dict, frozen

from statespace.core.abilities import ABILITIES
from statespace.core.errors import InputError
from statespace.core.notes import one_line
from statespace.core.record import RuleFields, Words

NO_LIMIT = 1 << 60  # for an `estimate` that may stop early

D = TypeVar("D")
W = TypeVar("W", bound=Words)


@frozen(kw_only=True, eq=False)
class Rules(RuleFields[D, W]):
    """A game as plain functions on tuples of words, which the engines compile into themselves.

    A state is a tuple of signed 64-bit words, always of one length; a move is one word. Each
    function takes `data` first: a named tuple of ints, tuples of ints, lists of ints and arrays,
    which never changes. The functions must not allocate; `statespace.bits` has helpers.

    >>> def moves(data, state, out):
    ...     out[0] = 1
    ...     return 1
    >>> counter = Rules(start=(0,), max_moves=1, moves=moves, apply=lambda d, s, m: (s[0] + m,))
    >>> counter.state().apply(1).words
    (1,)
    """

    def state(self) -> Any:
        """A State for `start`, which runs these rules as plain Python."""
        return state_of(self)


AnyRules = Rules[Any, Any]


class NamedMove(NamedTuple):
    """A packed move, with what people call it."""

    code: int
    text: str

    def __str__(self) -> str:
        return self.text


class PackedState:
    """The words of a state. Each set of rules has a subclass, with the abilities that it gives."""

    __slots__ = ("words",)
    rules: ClassVar[AnyRules]
    data: ClassVar[Any]

    def __init__(self, words: Words) -> None:
        self.words = words

    def moves(self) -> list[Any]:
        rules = self.rules
        codes = [0] * rules.max_moves
        count = rules.moves(self.data, self.words, codes)
        if not (isinstance(count, int) and 0 <= count <= len(codes)):
            raise InputError(f"moves must return a count from 0 to max_moves, not {count!r}.")
        del codes[count:]
        return [NamedMove(c, rules.name(self.data, c)) for c in codes] if rules.name else codes

    def apply(self, move: Any, /) -> Self:
        words = self.rules.apply(self.data, self.words, _code(move))
        if not isinstance(words, tuple):
            raise InputError(f"apply must return a tuple of words, not {words!r}.")
        return type(self)(words)

    def packed(self) -> AnyRules:
        return evolve(self.rules, start=self.words, pack=_words_of, unpack=type(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PackedState) or self.words != other.words:
            return False
        return type(self) is type(other) or self._game() == other._game()

    def _game(self) -> list[Any]:
        """What the words mean. Under other rules or other data, they are another state."""
        names = fields_dict(Rules).keys() - {"data", "start", "pack", "unpack"}
        return [self.data, *(getattr(self.rules, name) for name in sorted(names))]

    def __hash__(self) -> int:
        return hash(self.words)

    def __str__(self) -> str:
        show = self.rules.show
        return show(self.data, self.words) if show else " ".join(map(str, self.words))

    def __repr__(self) -> str:
        return f"PackedState({self.words})"


def state_of(rules: AnyRules) -> Any:
    """The State for `rules.start`."""
    data = plain_data(rules.data)

    def of_state(rule: Callable[..., Any], *more: Any) -> Callable[..., Any]:
        return lambda self: rule(data, self.words, *more)

    def of_move(rule: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, move: rule(data, self.words, _code(move))

    members: dict[str, object] = {"__slots__": (), "rules": rules, "data": data}
    members |= {"reversible": rules.reversible, "trusted": not rules.checked}
    for name, ability in ABILITIES.items():
        if rule := rules.rule(name):
            members[name] = of_move(rule) if ability.parameters else of_state(rule)
    # These three take other arguments in packed rules than in a class.
    if rules.estimate:
        members["estimate"] = of_state(rules.estimate, NO_LIMIT)
    if goals := rules.goals:
        members["goals"] = lambda self: [type(self)(words) for words in goals(data)]
    if odds := rules.odds:

        def odds_of(self: PackedState) -> list[float] | None:
            chances = [0.0] * rules.max_moves
            return chances[: odds(data, self.words, chances)] or None

        members["odds"] = odds_of
    return type("PackedState", (PackedState,), members)(rules.start)


def children_of(rules: AnyRules, data: object, words: Words) -> list[Words]:
    """The states after each move, as kernels get them. `data` is what `plain_data` gives."""
    moves, width = [0] * max(1, rules.max_moves), len(words)
    if not (children := rules.rule("children")):
        return [rules.apply(data, words, move) for move in moves[: rules.moves(data, words, moves)]]
    rows = [0] * (len(moves) * width)
    count = children(data, words, moves, rows, 0)
    return [tuple(rows[at * width : (at + 1) * width]) for at in range(count)]


def text_of(rules: AnyRules, words: Words) -> str:
    """A packed state, as it goes into a message."""
    return one_line(rules.unpack(words) if rules.unpack else evolve(rules, start=words).state())


def plain_data(data: Any) -> Any:
    """A game's data for Python: arrays become memoryviews, as NumPy's scalars overflow."""
    if isinstance(data, tuple):
        values = map(plain_data, data)
        return type(data)(*values) if hasattr(data, "_fields") else tuple(values)
    if hasattr(data, "__array_interface__"):
        return memoryview(data) if data.ndim else data.item()
    return data


def _code(move: Any) -> int:
    return move.code if isinstance(move, NamedMove) else move


def _words_of(state: PackedState) -> Words:
    return state.words
