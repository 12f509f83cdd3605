"""Between values and text: `str`, `repr`, `format`, `%` and `int(text)`.

The usual formats are compiled, and CPython runs the others.
"""

import operator
import re
from enum import Enum
from string import Formatter
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import members_of
from statespace.compiler.lowering.library import generic, method, replaces, shared
from statespace.compiler.lowering.memory import STR, TUPLE, WIDE
from statespace.compiler.lowering.runtime.numbers import as_int
from statespace.compiler.lowering.runtime.sequences import made
from statespace.compiler.lowering.runtime.text import text_of

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
DIGIT_VALUES = {
    digit: value for digits in (DIGITS, DIGITS.upper()) for value, digit in enumerate(digits)
}
SPECIFICATION = re.compile(r"(?:(.)?([<>]))?(\+?)(0?)(\d*)([dbxos]?)")
BASES = {"": 10, "s": 10, "d": 10, "b": 2, "o": 8, "x": 16}
UNKNOWN = "the text of something else than numbers, ASCII strings and containers of them"


@shared
def digits_of(number: Any, base: int) -> str:
    rest, digits = abs(number), []
    if rest == number and rest < base:
        return DIGITS[rest]
    while rest:
        rest, digit = (rest >> 1, rest & 1) if base == 2 else (rest // base, rest % base)
        digits.append(DIGITS[digit])
    if number < 0:
        digits.append("-")
    digits.reverse()
    return text_of(digits)  # type: ignore[no-any-return]


@shared
def parse_int(text: Any, base: int) -> Any:
    m.require(2 <= base <= len(DIGITS), "int() with such a base")
    characters, number = m.typed(text, str), 0
    signed = int(len(characters) > 1 and characters[0] in ("+", "-"))
    if len(characters) == 0:
        raise ValueError
    for at in range(signed, len(characters)):
        if (value := DIGIT_VALUES.get(characters[at], base)) >= base:
            m.require(
                base == 10 and "!" <= characters[at] <= "~" and characters[at] != "_",
                "int() of such text",
            )
            raise ValueError
        number = number * base + value
    return -number if characters[0] == "-" else number


def is_enum(cls: type) -> bool:
    return issubclass(cls, Enum)


def texts_of(cls: type[Enum], convert: Any) -> dict[Enum, str]:
    """Runs while compiling."""
    return {member: convert(member) for member in members_of(cls)}


def _enum_text(member: Any, convert: Any) -> Any:
    def look_up(known: Any) -> Any:
        return _checked(m.compute(texts_of, type(known), convert).get(known))

    return m.by_class(member, is_enum, look_up, UNKNOWN)


def _checked(text: Any) -> Any:
    m.require(type(text) is str, UNKNOWN)
    return m.typed(text, str)


def _by_python(function: Any, /, *args: Any, **named: Any) -> Any:
    return _checked(m.run("call_python", function, *args, **named))


@replaces(str)
def str_(value: Any = "") -> Any:
    return m.typed(value, str) if type(value) is str else _text(value)


@generic
def _text(value: Any) -> str:
    if m.is_int(value):
        return digits_of(value, 10)
    if m.is_numpy(value):
        return _by_python(str, value)  # type: ignore[no-any-return]
    if (own := m.special("__str__", value)) is not NotImplemented:
        return _checked(own)  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return _enum_text(value, str)  # type: ignore[no-any-return]
    return value[:] if m.is_a(value, STR) else repr_(value)


@method("__new__", str)
def new_str(cls: type, value: Any = "") -> Any:
    text = str_(value)
    return m.typed(made(m.class_number(cls), m.length(text), m.items(text)), cls)


@replaces(repr)
@shared
def repr_(value: Any) -> str:
    if m.is_int(value) or m.is_a(value, WIDE):
        return digits_of(value, 10)
    if value is None or type(value) is bool:
        return "None" if value is None else "True" if value else "False"
    if type(value) is str:
        m.require(all(" " <= c <= "~" and c not in "'\\" for c in value), UNKNOWN)
        return "'" + m.typed(value, str) + "'"  # type: ignore[no-any-return]
    if type(value) is tuple or type(value) is list:
        inside = ", ".join([repr_(item) for item in value])
        if type(value) is list:
            return f"[{inside}]"
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if type(value) is float or m.is_numpy(value):
        return _by_python(repr, value)  # type: ignore[no-any-return]
    if (own := m.special("__repr__", value)) is not NotImplemented:
        return _checked(own)  # type: ignore[no-any-return]
    return _enum_text(value, repr)  # type: ignore[no-any-return]


@replaces(bin)
def bin_(number: Any) -> str:
    return ("-0b" if number < 0 else "0b") + digits_of(abs(as_int(number)), 2)


def parse_specification(text: str) -> tuple[str, str, str, bool, int, str] | None:
    """Runs while compiling."""
    if not (found := SPECIFICATION.fullmatch(text)):
        return None
    fill, align, sign, zero, width, kind = found.groups("")
    return fill or zero or " ", align, sign, bool(zero and not align), int(width or 0), kind


@replaces(format)
def format_(value: Any, specification: Any = "") -> Any:
    m.require(not m.defines(value, "__format__"), "__format__")
    if specification == "":
        return str_(value)
    parsed = m.compute(parse_specification, specification) if m.is_known(specification) else None
    if parsed is None:
        return _by_python(format, value, specification)
    fill, align, sign, zeros, width, kind = parsed
    if type(value) is str and kind in ("", "s") and not sign:
        return value.rjust(width, fill) if align == ">" else value.ljust(width, fill)
    if type(value) is bool and kind != "s":
        value = int(value)
    if type(value) is float or m.is_numpy(value):
        return _by_python(format, value, specification)
    m.require((m.is_int(value) or m.is_a(value, WIDE)) and kind != "s", UNKNOWN)
    text = (sign if value >= 0 else "") + digits_of(value, BASES[kind])
    if not width:
        return text
    if zeros:
        return text.zfill(width)
    return text.ljust(width, fill) if align == "<" else text.rjust(width, fill)


def parse_template(template: str) -> tuple[tuple[str, int | str | None, str], ...] | None:
    """Runs while compiling: the text before each field, its argument and its format."""
    fields, unnamed = [], iter(range(len(template)))
    for text, name, specification, conversion in Formatter().parse(template):
        is_nested = "{" in (specification or "")
        if conversion or is_nested or not (name or "_").replace("_", "a").isalnum():
            return None
        key = name and (int(name) if name.isdigit() else name)
        fields.append((text, next(unnamed) if key == "" else key, specification or ""))
    return tuple(fields)


@method("format", str)
def fill_template(template: Any, /, *args: Any, **named: Any) -> Any:
    def filled(field: Any) -> Any:
        text, key, specification = field
        if key is None:
            return text
        return text + format_(args[key] if m.is_int(key) else named[key], specification)

    fields = m.compute(parse_template, template) if m.is_known(template) else None
    if fields is None:
        return _by_python(str.format, template, *args, **named)
    return "".join(m.each(filled, fields))


def parse_percents(template: str) -> tuple[tuple[str, int, str], ...] | None:
    """Runs while compiling: the text after each field, its argument and its format."""
    first, *rest = re.split(r"%(\+?0?\d*d|s)", template)
    if "%" in first + "".join(rest):
        return None
    fields = zip(rest[1::2], range(len(rest)), rest[::2], strict=False)
    return ((first, -1, ""), *fields)


def fill_percents(template: Any, values: Any) -> Any:
    def filled(field: Any) -> Any:
        text, index, kind = field
        if index < 0:
            return text
        if kind == "s":
            return str_(args[index]) + text
        return format_(int(args[index]) if type(args[index]) is float else args[index], kind) + text

    fields = m.compute(parse_percents, template) if m.is_known(template) else None
    if fields is None:
        return _by_python(operator.mod, template, values)
    args = values if m.is_a(values, TUPLE) else (values,)
    m.require(len(args) == len(fields) - 1, "a format with the wrong arguments")
    return "".join(m.each(filled, fields))
