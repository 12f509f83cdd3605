"""What a code object mentions (globals, attributes and imports), and a digest of what it does."""

import dis
import marshal
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple


class Import(NamedTuple):
    module: str
    names: tuple[str, ...]  # those after `from module import`
    level: int  # the number of leading dots


class Mentions(NamedTuple):
    globals: tuple[str, ...]
    attributes: frozenset[str]  # those that it reads
    imports: tuple[Import, ...]


def codes(code: CodeType) -> Iterator[CodeType]:
    """A code object and those nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


@lru_cache(maxsize=4096)
def mentions(code: CodeType) -> Mentions:
    """What the code mentions, with all that is nested in it."""
    steps = [s for c in codes(code) for s in dis.get_instructions(c) if s.opname != "EXTENDED_ARG"]
    variables, attributes, imports = set[str](), formatted(code), list[Import]()
    for at, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            variables.add(step.argval)
        elif step.opname == "IMPORT_NAME":
            imports.append(Import(step.argval, steps[at - 1].argval or (), steps[at - 2].argval))
        elif step.opname == "MATCH_CLASS":  # a pattern reads attributes without naming them here
            attributes.add("__match_args__")
        elif step.opcode in dis.hasname and not step.opname.startswith("STORE"):
            attributes.add(step.argval)
    return Mentions(tuple(sorted(variables)), frozenset(attributes), tuple(imports))


def formatted(code: CodeType) -> set[str]:
    """The attributes that the code may read through a template, as in `"{0.size}".format(x)`."""
    texts = (text for part in codes(code) for text in part.co_consts if isinstance(text, str))
    fields = (field for text in texts for field in re.findall(r"\{[^{}:!]*", text))
    return {name for field in fields for name in re.findall(r"\.(\w+)", field)}


@lru_cache(maxsize=4096)
def code_digest(code: CodeType) -> bytes:
    """A digest of what the code does. It leaves out where the code was written."""
    from hashlib import sha256  # slow to import

    constants = list(map(_storable, code.co_consts))
    arguments = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    names = code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars
    parts = code.co_code, code.co_exceptiontable, constants, arguments, names
    return sha256(marshal.dumps(parts, 2)).digest()


def _storable(constant: object) -> object:
    """A constant in a form that `marshal` takes. From Python 3.14 on, a slice can be one."""
    if isinstance(constant, CodeType):
        return code_digest(constant)
    if isinstance(constant, slice):
        return list(map(_storable, (constant.start, constant.stop, constant.step)))
    return tuple(map(_storable, constant)) if isinstance(constant, tuple) else constant
