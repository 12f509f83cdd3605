"""Turn the typed parameters of a function into Typer's options, and their values into a call.

Verbs and games declare their options in the same way: `depth: Annotated[int, "Its help."] = 3`.
Parameters before `/` are positional arguments.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from glob import glob
from inspect import Parameter, signature
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import (
    Annotated,
    Literal,
    NamedTuple,
    TypeGuard,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import typer

from cli.parsing.ranges import number_or_range, whole_number
from cli.parsing.scopes import Scope
from statespace import InputError, Source

T = TypeVar("T")
Given = Mapping[str, object]  # what was typed, by the name of the parameter

PLACEHOLDERS: dict[object, str] = {
    int: "N",
    whole_number: "N",
    number_or_range: "N",
    float: "NUMBER",
    Source: "FILE",
}


class Flag(NamedTuple):
    """More about an option than its type and its help can say."""

    placeholder: str | None = None
    short: str | None = None
    least: int | None = None


class Option(NamedTuple):
    parameter: Parameter
    kind: object
    many: bool
    help: str
    flag: Flag
    scope: Scope | None

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def is_positional(self) -> bool:
        return self.parameter.kind is Parameter.POSITIONAL_ONLY

    @property
    def takes_a_file(self) -> bool:
        return self.kind is Source

    @property
    def is_required(self) -> bool:
        return self.parameter.default is Parameter.empty

    def flag_names(self, prefix: str = "") -> list[str]:
        """What follows the dashes: one name, or two for a switch that is on by default."""
        name = prefix + self.name.rstrip("_").replace("_", "-")
        return [name, f"no-{name}"] if self.parameter.default is True else [name]

    def declared(self, key: str, prefix: str, panel: str, required: bool) -> Parameter:
        """This option as Typer wants it. It is None unless typed, so our own default holds."""
        text, default, kind = self.help, self.parameter.default, self.kind
        if default not in (Parameter.empty, None, "", (), []) and kind is not bool:
            text += f" Default: {spelling(default)}."
        choices = self._choices()
        placeholder = self.flag.placeholder or "|".join(choices) or PLACEHOLDERS.get(kind)
        flags = "/".join(f"--{name}" for name in self.flag_names(prefix))
        info = typer.Argument(...) if self.is_positional else typer.Option(..., flags)
        info.default, info.show_default = ... if required else None, False
        info.help, info.rich_help_panel, info.min = text.strip(), panel, self.flag.least
        info.metavar = placeholder or self.flag_names()[0].upper()
        info.metavar += "..." * (self.many and not self.is_positional)
        if self.flag.short:
            info.param_decls = self.flag.short, flags
        if choices or kind not in (bool, int, float):
            kind, info.parser, info.autocompletion = object, self._parse, lambda: list(choices)
        hint = GenericAlias(list, kind) if self.many else kind
        return Parameter(key, Parameter.KEYWORD_ONLY, default=info, annotation=hint)

    def expanded(self, typed: object) -> object:
        """Expand `*.txt` in a list of files, which the shells of Windows leave to us."""
        names_files = self.takes_a_file or self.flag.placeholder == "FILE"
        if names_files and isinstance(typed, list | tuple):
            return [path for name in typed for path in _matches(name)]
        return typed

    def value(self, given: object) -> object:
        """The argument for what was typed. A file is read only now, so that the limits cover it."""
        if self.many and isinstance(given, list | tuple):
            return tuple(map(self._replace(many=False).value, given))
        return Source.read(given) if self.kind is Source and isinstance(given, str) else given

    def _parse(self, text: str) -> object:
        if choices := self._choices():
            if text not in choices:
                raise ValueError(f"it takes {' or '.join(choices)}, not {text!r}")
            return choices[text]
        if self.kind is Path and not text:
            raise ValueError("it takes a path")
        if (get_origin(self.kind) or self.kind) in (list, tuple, set, frozenset, dict):
            raise ValueError("its type cannot be typed in; let the game take a str and parse it")
        try:
            return self.kind(text) if callable(self.kind) and not self.takes_a_file else text
        except (TypeError, ArithmeticError) as problem:
            raise ValueError(problem) from None

    def _choices(self) -> dict[str, object]:
        if isinstance(self.kind, type) and issubclass(self.kind, Enum):
            return {spelling(choice): choice for choice in self.kind}
        choices = get_args(self.kind) if get_origin(self.kind) is Literal else ()
        return {str(choice): choice for choice in choices}


@cache
def options_of(function: Callable[..., object], skip: int = 0) -> list[Option]:
    """The options for a function's parameters, after the first `skip`."""
    hints, options = _hints_of(function), []
    if isinstance(function, type):  # those were its fields
        hints |= _hints_of(function.__init__)  # type: ignore[misc]
    for parameter in list(signature(function).parameters.values())[skip:]:
        if parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            continue
        hint = hints.get(parameter.name) or _hint_for(parameter.default)
        kind, *extras = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        if get_origin(kind) in (Union, UnionType):
            kind = next(choice for choice in get_args(kind) if choice is not NoneType)
        if kind in (list, tuple):  # only the default can tell the type of the items
            kind = _hint_for(parameter.default if _has_items(parameter.default) else [""])
        many = get_origin(kind) in (list, tuple, Sequence)
        extra = {type(extra): extra for extra in extras}
        details = extra.get(str, ""), extra.get(Flag, Flag()), extra.get(Scope)
        options.append(Option(parameter, get_args(kind)[0] if many else kind, many, *details))
    return options


def call(function: Callable[..., T], given: Given, *first: object) -> T:
    """Call a function with `first`, and with those of the typed options that it takes."""
    leading, named = list(first), {}
    for option in options_of(function, len(first)):
        value = (
            option.value(given[option.name]) if option.name in given else option.parameter.default
        )
        if option.is_positional:
            leading.append(value)
        elif option.name in given:
            named[option.name] = value
    return function(*leading, **named)


def _hints_of(function: Callable[..., object]) -> dict[str, object]:
    try:
        return get_type_hints(function, include_extras=True)
    except NameError as problem:
        raise InputError(f"in the annotations of {function.__qualname__}, {problem}.") from None


def _matches(name: str) -> list[str]:
    is_pattern = ("*" in name or "?" in name) and not os.path.lexists(name)
    return (sorted(glob(name.replace("[", "[[]"))) if is_pattern else []) or [name]


def _has_items(default: object) -> TypeGuard[Sequence[object]]:
    return isinstance(default, list | tuple) and len(default) > 0


def _hint_for(default: object) -> object:
    """The type of a parameter that has no annotation."""
    if _has_items(default):
        return GenericAlias(list, type(default[0]))
    return str if default in (Parameter.empty, None) else type(default)


def spelling(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(spelling, value))
    return value.name.lower() if isinstance(value, Enum) else str(value)
