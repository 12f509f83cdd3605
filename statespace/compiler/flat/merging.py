"""Where paths join, their values become one. Where a value has several shapes, paths part."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from statespace.compiler.flat.containers import (
    MUTABLE,
    as_sequence,
    bits_of,
    flat_set,
    is_compact,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.decision_diagrams import ALWAYS
from statespace.compiler.flat.scalars import Coding, number_of, picked
from statespace.compiler.flat.values import (
    Alternatives,
    FlatSequence,
    FlatSet,
    NotFlat,
    OneOf,
    PathEnds,
    Placeholder,
    Slot,
    Value,
    Variable,
    classes_of,
    integer,
    is_a,
    is_integer,
    is_scalar,
)
from statespace.compiler.ir.nodes import Node, Operand

MOST_OPTIONS = 80
APART = object()  # said of two values that have no common shape


def choose(e: Context, flag: Operand, yes: Value, no: Value) -> Value:
    """`yes if flag else no`."""
    if yes is no or isinstance(flag, int):
        return yes if flag else no
    if (one := _unified(e, flag, yes, no)) is not APART:
        return one
    options = _options(e, e.ir.negated(flag), no)
    for holds, value in _options(e, flag, yes):
        for at, (other_holds, other) in enumerate(options):
            if (one := value if value is other else _unified(e, holds, value, other)) is not APART:
                options[at] = e.ir.op("or", holds, other_holds), one
                break
        else:
            options.append((holds, value))
    if len(options) > MOST_OPTIONS:
        raise NotFlat("a value that has too many shapes")
    return Alternatives(options)


def _options(e: Context, flag: Operand, value: Value) -> list[Slot]:
    if isinstance(value, Alternatives):
        return [(e.ir.op("and", flag, holds), option) for holds, option in value.options]
    return [(flag, value)]


def _unified(e: Context, flag: Operand, yes: Value, no: Value) -> Value:
    """One value of the shape that both have, or else `APART`. Mutable objects stay apart."""
    if isinstance(yes, Placeholder) or isinstance(no, Placeholder):
        return APART
    if is_integer(yes) and is_integer(no) and classes_of(yes) == classes_of(no):
        return integer(e.ir.select(flag, number_of(e, yes), number_of(e, no)), is_a(yes, bool))
    if is_scalar(yes) and is_scalar(no) and not (is_a(yes, frozenset) and is_a(no, frozenset)):
        with suppress(NotFlat):
            coding = Coding([yes, no])
            return coding.decode(e.ir.select(flag, coding.encode(e, yes), coding.encode(e, no)))
        return APART
    if not all(is_scalar(each) or isinstance(each, FlatSequence | FlatSet) for each in (yes, no)):
        return APART
    cls, *others = classes_of(yes) | classes_of(no)
    if others or issubclass(cls, MUTABLE):
        return APART
    if issubclass(cls, frozenset):
        return flat_set(e, cls, e.ir.select(flag, bits_of(e, yes), bits_of(e, no)))
    return _unified_sequences(e, flag, as_sequence(e, yes), as_sequence(e, no))


def _unified_sequences(e: Context, flag: Operand, yes: FlatSequence, no: FlatSequence) -> Value:
    """Item by item. The items that only the longer one has are there if that one is chosen."""
    slots: list[Slot] = [
        (e.ir.select(flag, there, other_there), choose(e, flag, item, other))
        for (there, item), (other_there, other) in zip(yes.slots, no.slots, strict=False)
    ]
    for holds, longer in (flag, yes), (e.ir.negated(flag), no):
        slots += [
            (e.ir.op("and", holds, there), item) for there, item in longer.slots[len(slots) :]
        ]
    if not e.is_proof and (sizes := _sizes(e, yes, no)):
        size = e.ir.select(flag, *sizes)
        slots = [(e.ir.op("lt", at, size), item) for at, (_, item) in enumerate(slots)]
    return sequence(e, yes.cls, slots, yes.is_unordered or no.is_unordered)


def _sizes(e: Context, *rows: FlatSequence) -> list[Operand] | None:
    """Their lengths, if these vary, and one small number says of each which items are there."""
    flags = [{there for there, _ in row.slots if isinstance(there, Node)} for row in rows]
    if max(map(len, flags)) < 2 or any(len({there.root for there in some}) > 1 for some in flags):
        return None
    if not all(is_compact(e, row.slots) for row in rows):
        return None
    return [e.ir.chain("add", (there for there, _ in row.slots)) for row in rows]


def first_that_holds(e: Context, options: Sequence[Slot]) -> Value:
    """The value of the first option whose flag holds, or else that of the last."""
    if not options:
        raise PathEnds
    result = options[-1][1]
    for holds, value in reversed(options[:-1]):
        result = choose(e, holds, value, result)
    return result


def in_each_case(e: Context, options: Sequence[Slot], work: Callable[[Value], Value]) -> Value:
    """Do some work on each option, on the paths that have it, and merge the results."""
    results = [(holds, e.provided(holds, lambda: work(value), APART)) for holds, value in options]
    return first_that_holds(e, [result for result in results if result[1] is not APART])


def by_shape(e: Context, work: Callable[..., Value], *args: Value) -> Value:
    """Call `work(e, *args)` so that no argument has alternatives.

    A scalar that may be of several classes is taken apart too, unless all arguments are scalars.
    """
    for at, arg in enumerate(args):
        is_mixed = isinstance(arg, OneOf) and not all(map(is_scalar, args))
        if isinstance(arg := by_class(e, arg) if is_mixed else arg, Alternatives):
            before, after = args[:at], args[at + 1 :]
            return in_each_case(e, arg.options, lambda one: by_shape(e, work, *before, one, *after))
    return work(e, *args)


def by_class(e: Context, value: Value) -> Value:
    """A scalar of several classes as alternatives, each of one class."""
    if not isinstance(value, OneOf) or len(classes_of(value)) == 1:
        return value
    options, node = list[Slot](), value.node
    for cls, spare in {type(each): each for each in value.values}.items():
        has_class = [int(type(each) is cls) for each in value.values]
        cases = [each if type(each) is cls else spare for each in value.values]
        holds = e.ir.table(node, has_class[node.low : node.high + 1])
        options.append((holds, picked(e, node, cases)))
    return Alternatives(options)


def bound(e: Context, value: Value) -> Value:
    """A variable's value. The states fail in which it has none."""
    if value is Placeholder.UNBOUND:
        e.fail()
    if not isinstance(value, Alternatives):
        return value
    kept = [option for option in value.options if option[1] is not Placeholder.UNBOUND]
    if len(kept) == len(value.options):
        return value
    e.fail_if(e.ir.any(holds for holds, option in value.options if option is Placeholder.UNBOUND))
    return kept[0][1] if len(kept) == 1 else Alternatives(kept)


def variable(e: Context, value: Value = Placeholder.UNBOUND) -> Variable:
    return e.new(Variable([(ALWAYS, value)]))


def load(e: Context, cell: Variable) -> Value:
    """The last value that was stored on the path that leads here. It may be `UNBOUND`."""
    options: list[Slot] = []
    for stored_if, value in reversed(cell.history):
        holds = e.settled(e.conditions.flag(e.conditions.given(stored_if, e.guard)))
        options += [(holds, value)] if holds else []
        if holds == 1:
            break
    return first_that_holds(e, options)
