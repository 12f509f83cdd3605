"""Methods of strings and bytes. Case and classes of characters are known for ASCII only."""

from collections.abc import Callable
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import WRONG_TYPE
from statespace.compiler.lowering.library import method, replaces, shared
from statespace.compiler.lowering.memory import BYTEARRAY, BYTES, LIST, STR
from statespace.compiler.lowering.runtime.codes import code_point
from statespace.compiler.lowering.runtime.sequences import (
    bounds_of,
    byte,
    count_word,
    find_word,
    made,
    moved,
)
from statespace.compiler.lowering.values import CHARACTER

UNCHECKED = True
TEXTS = (str, bytes, bytearray)
LATIN = tuple(map(chr, range(256)))
SCANNED = 56  # characters whose matches fit in an int, a bit each
SPACES = " \t\n\r\x0b\x0c\x1c\x1d\x1e\x1f"
NOT_ASCII = "the case or the class of a character that is not ASCII"


def text_of(characters: Any) -> Any:
    """A string that takes over a list of characters."""
    return m.typed(made(STR, m.length(characters), m.items(characters)), str)


def _part(text: Any, part: Any) -> Any:
    """What is sought in a text, as a sequence of its kind."""
    if m.is_a(text, STR):
        m.require(m.is_a(part, STR), WRONG_TYPE)
        return part
    return part if m.is_a(part, BYTES, BYTEARRAY) else (byte(part),)


def _matches(text: Any, part: Any, at: int) -> bool:
    for index in range(m.length(part)):
        if m.load(m.items(text), at + index) is not m.load(m.items(part), index):
            return False
    return True


@shared
def _seek(text: Any, part: Any, low: int, high: int) -> int:
    if not m.length(part):
        return low if low < high else -1
    while (at := find_word(m.items(text), m.item(part, 0), low, high)) >= 0:
        if m.length(part) == 1 or _matches(text, part, at):
            return at
        low = at + 1
    return -1


@shared
def _seek_last(text: Any, part: Any, low: int, high: int) -> int:
    found = -1
    while (at := _seek(text, part, low, high)) >= 0:
        found, low = at, at + 1
    return found


def _window(text: Any, part: Any, start: Any, stop: Any) -> tuple[int, int]:
    """The places where a part may begin."""
    m.require(start is None or m.length(part), "seeking an empty string")
    low, high = bounds_of(text, start, stop)
    return low, high - m.length(part) + 1


@method("find", *TEXTS)
def find_in_text(text: Any, sought: Any, start: Any = None, stop: Any = None) -> int:
    low, high = _window(text, part := _part(text, sought), start, stop)
    return _seek(text, part, low, high)


@method("rfind", *TEXTS)
def find_last(text: Any, sought: Any, start: Any = None, stop: Any = None) -> int:
    low, high = _window(text, part := _part(text, sought), start, stop)
    return _seek_last(text, part, low, high)


def _found(at: int) -> int:
    if at < 0:
        raise ValueError
    return at


@method("index", str)
def index_in_text(text: Any, sought: Any, start: Any = None, stop: Any = None) -> int:
    return _found(find_in_text(text, sought, start, stop))


@method("rindex", *TEXTS)
def last_index(text: Any, sought: Any, start: Any = None, stop: Any = None) -> int:
    return _found(find_last(text, sought, start, stop))


@method("count", str)
def count_in_text(text: Any, sought: Any, start: Any = None, stop: Any = None) -> int:
    low, high = _window(text, part := _part(text, sought), start, stop)
    return _occurrences(text, part, low, high)


@shared
def _occurrences(text: Any, part: Any, low: int, high: int) -> int:
    count = 0
    if m.length(part) == 1:
        return count_word(m.items(text), m.item(part, 0), low, high)
    while (at := _seek(text, part, low, high)) >= 0:
        count, low = count + 1, at + max(1, m.length(part))
    return count


def _has_edge(text: Any, options: Any, start: Any, stop: Any, last: bool) -> bool:
    if type(options) is str and m.is_a(text, STR) and start is None and stop is None:
        spare = m.length(text) - m.length(options)
        if m.length(options) == 1:
            return spare >= 0 and m.item(text, spare if last else 0) is m.item(options, 0)
        return spare >= 0 and _matches(text, options, spare if last else 0)
    for option in options if isinstance(options, tuple) else (options,):
        low, high = _window(text, part := _part(text, option), start, stop)
        if low < high and _matches(text, part, high - 1 if last else low):
            return True
    return False


@method("startswith", *TEXTS)
def starts_with(text: Any, prefix: Any, start: Any = None, stop: Any = None) -> bool:
    return _has_edge(text, prefix, start, stop, False)


@method("endswith", *TEXTS)
def ends_with(text: Any, suffix: Any, start: Any = None, stop: Any = None) -> bool:
    return _has_edge(text, suffix, start, stop, True)


@method("removeprefix", *TEXTS)
def remove_prefix(text: Any, prefix: Any) -> Any:
    return text[len(prefix) if starts_with(text, prefix) else 0 :]


@method("removesuffix", *TEXTS)
def remove_suffix(text: Any, suffix: Any) -> Any:
    return text[: len(text) - (len(suffix) if ends_with(text, suffix) else 0)]


@method("join", *TEXTS)
def join(separator: Any, source: Any) -> Any:
    return m.like(_join(separator, m.sequence(source)), separator)


@shared
def _join(separator: Any, parts: Any) -> Any:
    count, gap, kind = m.length(parts), m.length(separator), m.kind(separator)
    if not gap and kind == STR and _are_characters(parts):
        return made(STR, count, moved(m.items(parts), count, count))
    total = gap * (count - 1) if count else 0
    for index in range(count):
        m.require(m.kind(m.item(parts, index)) == kind, WRONG_TYPE)
        total += m.length(m.item(parts, index))
    array, end = m.allocate(total + m.LANES), 0
    for index in range(count):
        end = _write(array, end, separator) if index and gap else end
        end = _write(array, end, m.item(parts, index))
    return made(kind, total, array)


def _are_characters(parts: Any) -> bool:
    stray = 0
    for index in range(m.length(parts)):
        stray |= m.beyond_latin(m.item(parts, index))
    return stray == 0


def _write(array: int, end: int, part: Any) -> int:
    """It may write up to LANES words too many, so that short parts all take the same branches."""
    m.copy_lanes(m.beyond(array, end), m.items(part))
    for at in range(m.LANES, m.length(part), m.LANES):
        m.copy_lanes(m.beyond(array, end + at), m.beyond(m.items(part), at))
    return end + m.length(part)


@method("replace", *TEXTS)
def replace_in_text(text: Any, old: Any, new: Any, count: Any = -1) -> Any:
    return m.like(_replace(text, _part(text, old), _part(text, new), count), text)


@shared
def _replace(text: Any, old: Any, new: Any, most: int) -> Any:
    if m.length(old) != 1 or m.length(new) != 1 or most >= 0:
        m.require(m.length(old), "replacing an empty string")
        return _join(new, _split(text, old, most))
    count, at = m.length(text), -1
    array = moved(m.items(text), count, count)
    while (at := find_word(m.items(text), m.item(old, 0), at + 1, count)) >= 0:
        m.store(array, at, m.item(new, 0))
    return made(m.kind(text), count, array)


@shared
def _split(text: Any, separator: Any, most: int) -> list[Any]:
    if not (gap := m.length(separator)):
        raise ValueError
    if gap == 1 and most < 0 and m.is_a(text, STR):
        return _split_at(text, m.item(separator, 0))
    parts: list[Any] = []
    low = 0
    while len(parts) != most and (at := _seek(text, separator, low, m.length(text) - gap + 1)) >= 0:
        parts.append(text[low:at])
        low = at + gap
    parts.append(text[low:])
    return parts


def _split_at(text: Any, character: Any) -> list[Any]:
    """In one pass, which tests several characters at a time. The parts share the text's array."""
    source, size = m.items(text), m.length(text)
    parts, count, low = m.allocate(size + 1), 0, 0
    for first in range(0, size, SCANNED):
        found, stop = 0, min(size - first, SCANNED)
        for at in range(0, stop, m.LANES):
            found |= m.matches(m.beyond(source, first + at), character) << at
        found &= (1 << stop) - 1
        while found:
            at = first + m.lowest_bit(found) - 1
            m.store(parts, count, _piece(m.beyond(source, low), at - low))
            count, low, found = count + 1, at + 1, found & found - 1
    m.store(parts, count, _piece(m.beyond(source, low), size - low))
    return made(LIST, count + 1, parts)  # type: ignore[no-any-return]


def _piece(array: int, count: int) -> Any:
    """Like `made`, for strings whose lengths vary unpredictably."""
    return m.pick(count == 1, m.load(array, 0), m.new(STR, count, array, 0))


@method("split", *TEXTS)
def split(text: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
    if sep is not None:
        return _split(text, _part(text, sep), maxsplit)
    m.require(maxsplit < 0, "split with a limit but no separator")
    spaced = _mapped(text, lambda point: 32 if LATIN[point] in SPACES else point)
    return [word for word in _split(spaced, " ", -1) if word]


@method("splitlines", str)
def split_lines(text: Any) -> Any:
    m.require(all(c == "\n" or " " <= c <= "~" for c in text), "splitlines of such characters")
    lines = _split(text, "\n", -1)
    return lines if lines[-1] else lines[:-1]


@method("partition", *TEXTS)
def partition(text: Any, separator: Any) -> Any:
    m.require(separator, "an empty separator")
    if (at := find_in_text(text, separator)) < 0:
        return text[:], text[:0], text[:0]
    return _around(text, at, len(separator))


@method("rpartition", *TEXTS)
def partition_last(text: Any, separator: Any) -> Any:
    m.require(separator, "an empty separator")
    if (at := find_last(text, separator)) < 0:
        return text[:0], text[:0], text[:]
    return _around(text, at, len(separator))


def _around(text: Any, at: int, size: int) -> Any:
    return text[:at], text[at : at + size], text[at + size :]


def _strips(item: Any, unwanted: Any) -> bool:
    if type(unwanted) is str and m.is_a(item, STR):
        return find_word(m.items(unwanted), item, 0, m.length(unwanted)) >= 0
    return LATIN[_ascii(item)] in SPACES if unwanted is None else item in unwanted


@method("lstrip", *TEXTS)
def strip_left(text: Any, unwanted: Any = None) -> Any:
    at = 0
    while at < len(text) and _strips(text[at], unwanted):
        at += 1
    return text[at:]


@method("rstrip", *TEXTS)
def strip_right(text: Any, unwanted: Any = None) -> Any:
    end = len(text)
    while end and _strips(text[end - 1], unwanted):
        end -= 1
    return text[:end]


@method("strip", *TEXTS)
def strip(text: Any, unwanted: Any = None) -> Any:
    return strip_left(strip_right(text, unwanted), unwanted)


@method("ljust", str)
def pad_right(text: Any, width: Any, fill: Any = " ") -> Any:
    m.require(len(fill) == 1, WRONG_TYPE)
    return text + fill * (m.integer(width) - len(text))


@method("rjust", str)
def pad_left(text: Any, width: Any, fill: Any = " ") -> Any:
    m.require(len(fill) == 1, WRONG_TYPE)
    return fill * (m.integer(width) - len(text)) + text


@method("center", str)
def centre(text: Any, width: Any, fill: Any = " ") -> Any:
    width = m.integer(width)
    gap = max(0, width - len(text))
    return pad_right(pad_left(text, len(text) + gap // 2 + (gap & width & 1), fill), width, fill)


@method("zfill", str)
def zero_fill(text: Any, width: Any) -> Any:
    signed = int(text[:1] in ("+", "-"))
    return text[:signed] + pad_left(text[signed:], m.integer(width) - signed, "0")


@replaces(ord)
def ord_(character: Any) -> int:
    m.require(m.is_a(character, STR, BYTES) and m.length(character) == 1, WRONG_TYPE)
    first = m.item(character, 0)
    return code_point(first) if m.is_a(character, STR) else m.integer(first)


@replaces(chr)
def chr_(point: Any) -> Any:
    m.require(0 <= m.integer(point) < 256, "chr() beyond Latin-1")
    return m.typed(LATIN[point], CHARACTER)


def _ascii(character: Any) -> int:
    m.require(m.is_a(character, STR) and code_point(character) < 128, NOT_ASCII)
    return code_point(character)


def _mapped(text: Any, change: Callable[[int], int]) -> Any:
    if m.length(text) == 1:
        return m.item(LATIN, change(_ascii(m.item(text, 0))))
    return text_of([LATIN[change(_ascii(character))] for character in text])


def _is_upper(point: int) -> bool:
    return 65 <= point <= 90


def _is_lower(point: int) -> bool:
    return 97 <= point <= 122


def _is_digit(point: int) -> bool:
    return 48 <= point <= 57


@method("upper", str)
def upper(text: Any) -> Any:
    return _mapped(text, lambda point: point - 32 * _is_lower(point))


@method("lower", str)
@method("casefold", str)
def lower(text: Any) -> Any:
    return _mapped(text, lambda point: point + 32 * _is_upper(point))


@method("swapcase", str)
def swap_case(text: Any) -> Any:
    return _mapped(text, lambda point: point ^ 32 * _is_lower(point | 32))


@method("capitalize", str)
def capitalize(text: Any) -> Any:
    return upper(text[:1]) + lower(text[1:])


def _all(text: Any, test: Callable[[int], bool]) -> bool:
    return len(text) > 0 and all(test(_ascii(character)) for character in text)


def _any(text: Any, test: Callable[[int], bool]) -> bool:
    return any(test(_ascii(character)) for character in text)


@method("isupper", str)
def is_upper(text: Any) -> bool:
    return _any(text, _is_upper) and not _any(text, _is_lower)


@method("islower", str)
def is_lower(text: Any) -> bool:
    return _any(text, _is_lower) and not _any(text, _is_upper)


@method("isdigit", str)
@method("isdecimal", str)
@method("isnumeric", str)
def is_digit(text: Any) -> bool:
    return _all(text, _is_digit)


@method("isalpha", str)
def is_alpha(text: Any) -> bool:
    return _all(text, lambda point: _is_lower(point | 32))


@method("isalnum", str)
def is_alphanumeric(text: Any) -> bool:
    return _all(text, lambda point: _is_lower(point | 32) or _is_digit(point))


@method("isspace", str)
def is_space(text: Any) -> bool:
    return _all(text, lambda point: LATIN[point] in SPACES)


@method("translate", str, bytes)
def translate(text: Any, table: Any) -> Any:
    if not m.is_a(text, STR):
        return bytes([table[item] for item in text])
    m.require(type(table) is dict, "translate() with a table that is not a plain dict")
    if m.is_known(table):
        characters, swaps = m.compute(by_character, table), m.compute(latin_swaps, table)
        if swaps is not None and _are_characters(text):
            array = m.allocate(m.length(text))
            for at in range(m.length(text)):
                m.store(array, at, m.item(swaps, code_point(m.item(text, at))))
            return m.typed(made(STR, m.length(text), array), str)
        return "".join([characters.get(character, character) for character in text])
    parts = [table.get(ord(character), character) for character in text]
    return "".join([chr(part) if m.is_int(part) else part or "" for part in parts])


def latin_swaps(table: dict[int, Any]) -> tuple[str, ...] | None:
    """Runs while compiling."""
    swaps = tuple(character.translate(table) for character in LATIN)
    return swaps if set(map(len, swaps)) == {1} else None


def by_character(table: dict[int, Any]) -> dict[str, str]:
    """Runs while compiling."""
    return {chr(point): chr(point).translate(table) for point in table if isinstance(point, int)}


@replaces(str.maketrans)
def make_translation(old: Any, new: Any) -> Any:
    if m.is_known(old) and m.is_known(new):
        return m.compute(str.maketrans, old, new)
    return {ord(a): ord(b) for a, b in zip(old, new, strict=True)}


@method("encode", str)
def encode_text(text: Any) -> Any:
    return bytes([_ascii(character) for character in text])


@method("decode", bytes, bytearray)
def decode_text(data: Any) -> Any:
    return text_of([LATIN[_ascii(LATIN[point])] for point in data])
