"""Values to bits and back, as in `parts.py`. Parts are constants, so each gets its own code."""

from collections import Counter
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.dtypes import code_of_dtype
from statespace.compiler.lowering.inference import NARROW
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import LENGTH, TUPLE, WIDE
from statespace.compiler.lowering.parts import (
    Array,
    Choice,
    Either,
    Fixed,
    Ladder,
    Mask,
    Part,
    Record,
    Row,
    Span,
    ignored_fields,
    is_flat_only,
)
from statespace.compiler.lowering.runtime import arrays, guards, numbers, sequences, sets, tables
from statespace.compiler.lowering.runtime.sameness import same, same_attributes
from statespace.compiler.lowering.values import ANY, INT, Const, Type, type_of

UNCHECKED = True
MISFIT = "a state that does not fit its words"
FLAT_ONLY = (
    "`try`, or a loop or a number with no small limit, in a state that has complex numbers or "
    "objects without __eq__; hold tuples of ints instead"
)


def get_bits(words: int, at: int, width: int) -> int:
    if not width:
        return 0
    bits = m.raw("lshr", m.load(words, at >> 6), at & 63)
    if (at & 63) + width > 64:
        bits |= m.raw("shl", m.load(words, (at >> 6) + 1), 64 - (at & 63))
    return m.raw("shl", bits, 1) & (1 << width) - 1


def put_bits(words: int, at: int, width: int, number: int) -> None:
    """Flip the bits that are set in a number."""
    if width:
        bits, index = m.undoubled(number), at >> 6
        m.store(words, index, m.load_number(words, index) ^ m.raw("shl", bits, at & 63))
        if (at & 63) + width > 64:
            rest = m.raw("lshr", bits, 64 - (at & 63))
            m.store(words, index + 1, m.load_number(words, index + 1) ^ rest)


def clear_bits(words: int, at: int, width: int) -> None:
    if width <= NARROW:
        _clear_narrow(words, at, width)
    else:
        for offset in range(0, width, NARROW):
            _clear_narrow(words, at + offset, min(NARROW, width - offset))


def _clear_narrow(words: int, at: int, width: int) -> None:
    put_bits(words, at, width, get_bits(words, at, width))


def _of(part: Part, name: str) -> Any:
    return m.compute(getattr, part, name)


def type_for(part: Part) -> Type:
    """Runs while compiling: the type of a part's values."""
    if isinstance(part, Fixed):
        return type_of(Const(part.value))
    if isinstance(part, Span):
        return INT if part.width <= NARROW else ANY
    if isinstance(part, Choice | Mask | Ladder):
        item = type_of(Const(part.members)).item or ANY
        return item if isinstance(part, Choice) else Type(getattr(part, "cls", tuple), item)
    if isinstance(part, Row) and not issubclass(part.cls, dict):
        length = part.longest if part.shortest == part.longest else None
        return Type(part.cls, None if issubclass(part.cls, str) else type_for(part.item), length)
    if isinstance(part, Record) and issubclass(part.cls, tuple):
        return Type(part.cls, None, len(part.parts), tuple(map(type_for, part.parts)))
    return ANY if isinstance(part, Either) else Type(part.cls)


def _typed(value: Any, part: Part) -> Any:
    return m.typed(value, m.compute(type_for, part))


def _fits(condition: Any) -> None:
    m.require(condition, MISFIT)


# Parts that are at most NARROW go to and from one int.


def _items_of_array(part: Array, value: Any) -> Any:
    return arrays.row_of_array(value, part.shape, m.compute(code_of_dtype, part.dtype), MISFIT)


def _array(part: Array, items: Any) -> Any:
    m.require((dtype := m.compute(code_of_dtype, part.dtype)) >= 0, arrays.ITEM)
    return _typed(arrays.array_on(items, part.shape, dtype, False), part)


def encode(part: Any, value: Any) -> Any:
    if type(part) is Array:
        return encode(part.items, _items_of_array(part, value))
    if type(part) is Fixed:
        _fits(not part.guarded or value is part.value or same(part.value, value))
        return 0
    if type(part) is Span:
        _fits(m.is_int(value) or m.is_a(value, WIDE))
        number = m.integer(value) - part.low
        _fits(number >> part.width == 0)
        return number
    if type(part) is Choice:
        return _position(part, value)
    if type(part) is Mask:
        _fits(type(value) is part.cls)
        number = get_bits(m.body(value), _first_bit(part), _of(part, "width"))
        _fits(m.count_bits(number) == m.length(value))
        return number
    if type(part) is Ladder:
        number, last = 0, -1
        for item in _items(tuple, value):
            last = _next_position(part, item, last)
            number |= 1 << last
        return number
    if type(part) is Row:
        items = _row_items(part, value)
        number = _encode_run(part, items, 0, _size(part, items))
        return number << _of(part, "length_width") | _size(part, items) - part.shortest
    if type(part) is Record:
        shifted = m.each(_encode_at, part.parts, _fields(part, value), _of(part, "offsets"))
        return _united(shifted)
    return _choose(
        part, value, 0, lambda tag, option: encode(option, value) << _of(part, "tag_width") | tag
    )


def _encode_at(part: Part, value: Any, offset: int) -> Any:
    return encode(part, value) << offset


def _united(numbers: Any, at: int = 0) -> Any:
    return 0 if at == len(numbers) else numbers[at] | _united(numbers, at + 1)


def _encode_run(part: Row, items: Any, start: int, stop: int) -> int:
    number = 0
    for at in range(stop - 1, start - 1, -1):
        item = m.item(items, at)
        code = m.integer(item) if _of(part, "is_unordered") else encode(part.item, item)
        number = number << _of(part.item, "width") | code
    return number


def _first_bit(part: Mask) -> int:
    return m.bit_of(part.members[0]) if part.members else 0


def _next_position(part: Ladder, item: Any, last: int) -> int:
    _fits((position := _position(part, item)) > last)
    return position


def _position(part: Choice | Ladder, value: Any) -> int:
    position = -1 if m.is_unbuilt(value) else m.position_among(part.members, value)
    if position < 0:
        _fits((position := _look_up(_of(part, "numbers"), value)) >= 0)
    return position


@shared
def _look_up(numbers: Any, value: Any) -> int:
    position = tables.find(numbers, value)
    return position if position >= 0 and same(m.item(numbers, position), value) else -1


def _items(cls: type, value: Any) -> Any:
    """A sequence of a class, as an object whose ITEMS can be read."""
    _fits(type(value) is cls)
    return m.as_plain_tuple(value)


def _row_items(part: Row, value: Any) -> Any:
    """The items; or for a set or a dict, their numbers in order."""
    items = _items(part.cls, value)
    _fits(part.shortest <= m.length(items) <= part.longest)
    if _of(part, "is_unordered"):
        known = m.typed(items, part.cls)
        members = known.items() if m.compute(issubclass, part.cls, dict) else known
        _fits(part.cls is not Counter or all(known.values()))
        number = encode if _of(part.item, "width") <= NARROW else _pieces
        return sorted(number(part.item, member) for member in members)
    return items


def _size(part: Row, items: Any) -> int:
    return part.longest if part.shortest == part.longest else m.length(items)


def _pieces(part: Part, value: Any) -> Any:
    """A wide part's number, as a tuple that sorts like it."""
    width = _of(part, "width")
    words = m.allocate((width >> 6) + 1)
    clear_bits(words, 0, ((width >> 6) + 1) * 64)
    write(part, value, words, 0)
    offsets = range((width - 1) // NARROW * NARROW, -1, -NARROW)
    return tuple(get_bits(words, offset, min(NARROW, width - offset)) for offset in offsets)


def _fields(part: Record, value: Any, is_new: bool = True) -> Any:
    _fits(type(value) is part.cls)
    if m.compute(issubclass, part.cls, tuple):
        _fits(m.raw_size(value) == len(part.parts))
        return m.raw_parts(value, len(part.parts))
    known = m.built(m.as_class(value, part.cls))
    if part.cls is dict:
        _fits(not is_new or _has_keys(known, m.compute(dict.fromkeys, part.names)))
        return m.each(lambda at: m.entry(known, at), m.compute(places_of, part))
    values = m.each(lambda name: m.own_attribute(known, name), part.names)
    if is_new:
        guards.require_current_caches(known)
    if not part.keywords:
        _fits(m.has_only(known, part.names))
    elif is_new:
        _fits(same_attributes(_construct(part, values), known, part.names, 0))
    return values


def places_of(part: Record) -> tuple[int, ...]:
    """Runs while compiling."""
    return tuple(range(len(part.parts)))


def _has_keys(table: Any, model: Any) -> bool:
    if m.is_unordered(table) or m.number(table, LENGTH) != len(model):
        return False
    return m.items(table) == m.items(model) or all(
        same(m.item(model, at), m.item(table, at)) for at in range(len(model))
    )


def _choose(part: Either, value: Any, tag: int, action: Any) -> Any:
    if tag == len(part.options) - 1:
        return action(tag, part.options[tag])
    cls = part.classes[tag]
    if isinstance(value, cls) if cls is int or cls is tuple or cls is str else type(value) is cls:
        return action(tag, part.options[tag])
    return _choose(part, value, tag + 1, action)


def decode(part: Any, number: int) -> Any:
    if type(part) is Array:
        return _array(part, decode(part.items, number))
    if type(part) is Fixed:
        return part.value
    if type(part) is Span:
        return number + part.low
    if type(part) is Choice:
        return m.item(part.members, number)
    if type(part) is Mask:
        members = sets.empty_set(part.cls)
        _add_bits(members, _first_bit(part), _of(part, "width"), number)
        return _typed(members, part)
    if type(part) is Ladder:
        array = m.allocate(m.count_bits(number))
        return _typed(sequences.made(TUPLE, _decode_ladder(part, number, 0, array, 0), array), part)
    if type(part) is Row:
        count = _count(part, number)
        array = m.allocate(count)
        _decode_run(part, number >> _of(part, "length_width"), array, 0, count)
        return _row(part, count, array)
    if type(part) is Record:

        def field(inner: Part, offset: int) -> Any:
            return decode(inner, number >> offset & (1 << _of(inner, "width")) - 1)

        return _record(part, m.each(field, part.parts, _of(part, "offsets")))
    width = _of(part, "tag_width")
    return _option(
        part, number & (1 << width) - 1, 0, lambda option: decode(option, number >> width)
    )


def _count(part: Row, number: int) -> int:
    width = _of(part, "length_width")
    return part.shortest + (number & (1 << width) - 1) if width else part.shortest


def _decode_run(part: Row, number: int, array: int, start: int, stop: int) -> None:
    width = _of(part.item, "width")
    for at in range(start, stop):
        m.store(array, at, decode(part.item, number & (1 << width) - 1))
        number >>= width


def _add_bits(members: Any, at: int, width: int, number: int) -> None:
    put_bits(m.body(members), at, width, number)
    m.set_field(members, LENGTH, m.number(members, LENGTH) + m.count_bits(number))


def _decode_ladder(part: Ladder, number: int, first: int, array: int, count: int) -> int:
    while number:
        m.store(array, count, m.item(part.members, first + m.lowest_bit(m.undoubled(number))))
        number, count = number & number - 1, count + 1
    return count


def _row(part: Row, count: int, array: int) -> Any:
    if not _of(part, "is_unordered"):
        return _typed(sequences.made(m.class_number(part.cls), count, array), part)
    items = m.typed(sequences.made(TUPLE, count, array), tuple)
    if not m.compute(issubclass, part.cls, dict):
        return m.typed(sets.new_set(items, part.cls), part.cls)
    table = tables.empty_dict(part.cls)
    tables.put_all(table, items)
    m.class_number(set)  # from now on, things may be unordered
    if count > 1:
        tables.note_unordered(table)
    return table


def _record(part: Record, values: Any) -> Any:
    if m.compute(issubclass, part.cls, tuple):
        return m.as_tuple(part.cls, values)
    if part.cls is dict:
        return tables.new_literal(part.names, values)
    thing = _construct(part, values) if part.keywords else m.blank(part.cls)
    return m.with_fields(thing, part.names, values, m.compute(ignored_fields, part))


def _construct(part: Record, values: Any) -> Any:
    return m.call_with(part.cls, part.keywords, m.each(lambda _, v: v, part.keywords, values))


def _option(part: Either, tag: int, at: int, action: Any) -> Any:
    if at == len(part.options) - 1 or tag == at:
        return action(part.options[at])
    return _option(part, tag, at + 1, action)


# Wider parts go to and from an array of words, in pieces.


def _run_length(part: Row) -> int:
    return max(1, NARROW // max(1, _of(part.item, "width")))


def write(part: Any, value: Any, words: int, at: int) -> None:
    if m.compute(is_flat_only, part):
        m.give_up(FLAT_ONLY)
    width = _of(part, "width")
    if width <= NARROW:
        put_bits(words, at, width, encode(part, value))
    elif type(part) is Array:
        write(part.items, _items_of_array(part, value), words, at)
    elif type(part) is Span:
        _fits(m.is_int(value) or m.is_a(value, WIDE))
        _fits(numbers.is_in_span(value, part.low, width))
        for offset in range(0, width, NARROW):
            piece = numbers.piece_of(value, part.low, offset, NARROW)
            put_bits(words, at + offset, min(NARROW, width - offset), piece)
    elif type(part) is Mask:
        _fits(type(value) is part.cls)
        found = 0
        for offset in range(0, width, NARROW):
            size = min(NARROW, width - offset)
            piece = get_bits(m.body(value), _first_bit(part) + offset, size)
            put_bits(words, at + offset, size, piece)
            found += m.count_bits(piece)
        _fits(found == m.length(value))
    elif type(part) is Ladder:
        last = -1
        for item in _items(tuple, value):
            last = _next_position(part, item, last)
            put_bits(words, at + last, 1, 1)
    elif type(part) is Row:
        _write_row(part, _row_items(part, value), words, at)
    elif type(part) is Record:
        fields, offsets = _fields(part, value), _of(part, "offsets")
        m.each(
            lambda inner, field, by: write(inner, field, words, at + by),
            part.parts,
            fields,
            offsets,
        )
    else:

        def write_option(tag: int, option: Part) -> None:
            put_bits(words, at, _of(part, "tag_width"), tag)
            write(option, value, words, at + _of(part, "tag_width"))

        _choose(part, value, 0, write_option)


def _write_row(part: Row, items: Any, words: int, at: int) -> None:
    count, width, first = (
        _size(part, items),
        _of(part.item, "width"),
        at + _of(part, "length_width"),
    )
    put_bits(words, at, _of(part, "length_width"), count - part.shortest)
    for start in range(0, count, _run_length(part)):
        if width > NARROW and _of(part, "is_unordered"):
            for index, piece in enumerate(reversed(m.typed(m.item(items, start), tuple))):
                size = min(NARROW, width - index * NARROW)
                put_bits(words, first + start * width + index * NARROW, size, m.integer(piece))
        elif width > NARROW:
            write(part.item, m.item(items, start), words, first + start * width)
        else:
            stop = min(count, start + _run_length(part))
            run = _encode_run(part, items, start, stop)
            put_bits(words, first + start * width, (stop - start) * width, run)


def rewrite(part: Any, value: Any, old: Any, words: int, at: int) -> None:
    """Change the words of `old` into those of `value`. The two often share most objects."""
    if type(part) is Record:
        olds = _fields(part, old, False)

        def rewrite_field(inner: Part, field: Any, before: Any, offset: int) -> None:
            rewrite(inner, field, before, words, at + offset)

        m.each(rewrite_field, part.parts, _fields(part, value), olds, _of(part, "offsets"))
    elif type(part) is Row and m.compute(is_worth_comparing, part):
        items, width = _row_items(part, value), _of(part.item, "width")
        for start in range(0, part.longest, NARROW):
            stop = min(part.longest, start + NARROW)
            changed = sequences.changes(m.items(items), m.items(old), start, stop)
            if width <= 8 and 3 * m.count_bits(changed) > stop - start:
                clear_bits(words, at, _of(part, "width"))
                return _write_row(part, items, words, at)
            while changed:
                index, changed = start + m.lowest_bit(changed) - 1, changed & changed - 1
                before = _typed(m.item(old, index), part.item)
                rewrite(part.item, m.item(items, index), before, words, at + index * width)
    elif not (type(part) is Row or type(part) is Ladder) or m.is_unbuilt(value) or value is not old:
        clear_bits(words, at, _of(part, "width"))
        write(part, value, words, at)


def is_worth_comparing(part: Row) -> bool:
    """Runs while compiling."""
    costly = part.longest > (24 if isinstance(part.item, Span) else 2)
    return costly and part.shortest == part.longest and not part.is_unordered


def read(part: Any, words: int, at: int) -> Any:
    if m.compute(is_flat_only, part):
        m.give_up(FLAT_ONLY)
    width = _of(part, "width")
    if width <= NARROW:
        return decode(part, get_bits(words, at, width))
    if type(part) is Array:
        return _array(part, read(part.items, words, at))
    if type(part) is Span:
        value = 0
        for offset in range((width - 1) // NARROW * NARROW, -1, -NARROW):
            piece = get_bits(words, at + offset, min(NARROW, width - offset))
            value = numbers.with_piece(value, piece, NARROW, 0 if offset else part.low)
        return value
    if type(part) is Mask:
        members = sets.empty_set(part.cls)
        for offset in range(0, width, NARROW):
            size = min(NARROW, width - offset)
            _add_bits(members, _first_bit(part) + offset, size, get_bits(words, at + offset, size))
        return _typed(members, part)
    if type(part) is Ladder:
        array, count = m.allocate(width), 0
        for offset in range(0, width, NARROW):
            piece = get_bits(words, at + offset, min(NARROW, width - offset))
            count = _decode_ladder(part, piece, offset, array, count)
        return _typed(sequences.made(TUPLE, count, array), part)
    if type(part) is Row:
        return _read_row(part, words, at)
    if type(part) is Record:
        values = m.each(
            lambda inner, by: read(inner, words, at + by), part.parts, _of(part, "offsets")
        )
        return _record(part, values)
    tag_width = _of(part, "tag_width")
    return _option(
        part, get_bits(words, at, tag_width), 0, lambda o: read(o, words, at + tag_width)
    )


def _read_row(part: Row, words: int, at: int) -> Any:
    width, first = _of(part.item, "width"), at + _of(part, "length_width")
    count = _count(part, get_bits(words, at, _of(part, "length_width")))
    array = m.allocate(count)
    for start in range(0, count, _run_length(part)):
        if width > NARROW:
            m.store(array, start, read(part.item, words, first + start * width))
        else:
            stop = min(count, start + _run_length(part))
            run = get_bits(words, first + start * width, (stop - start) * width)
            _decode_run(part, run, array, start, stop)
    return _row(part, count, array)
