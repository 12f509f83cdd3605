"""Find, in the bytecode, the changes to global objects that make no difference to the rules.

A *counter* is written but never read. A *memo* is a dict in which one function keeps its results.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from statespace.compiler.lowering import classes
from statespace.frontend.bytecode import Operation, translate
from statespace.frontend.code_objects import codes

Scope = dict[str, Any]

TALLIES = (dict, Counter, defaultdict, list)
FETCHES = ("load", "load_cell", "load_global")
BY_NAME = {"getattr", "hasattr", "attrgetter", "globals", "vars", "__dict__"}
ITEM_UPDATE = [("copy", 2), ("copy", 2), ("subscript", None)]  # as in `counts[key] += 1`


class Reference(NamedTuple):
    """A variable, and some attributes of it: `self.board`."""

    variable: str
    attributes: tuple[str, ...] = ()
    is_global: bool = False

    def covers(self, other: "Reference") -> bool:
        is_within = other.attributes[: len(self.attributes)] == self.attributes
        return self.variable == other.variable and is_within


Key = Reference | list["Key"]  # a list stands for a tuple


class Store(NamedTuple):
    """A statement `table[key] = ...`."""

    table: Reference
    key: Key
    as_tuples: frozenset[Reference]  # those parts of the key that are put through `tuple`


@lru_cache(maxsize=1024)
def steps_of(code: CodeType) -> list[Operation]:
    return [step for each in translate(code) for step in each.steps if step.op != "null"]


def rule_codes(scope: Scope) -> set[CodeType]:
    """All the code in a module that a rule might run: what takes arguments, and what that names."""
    named: dict[str, list[CodeType]] = {}
    for name, function in _functions_in(scope):
        named.setdefault(name, []).append(function.__code__)
    found = {
        code
        for name, some in named.items()
        for code in some
        if name not in ("start", "main", "__str__", "__repr__") and code.co_argcount
    }
    waiting = list(found)
    while waiting:
        names = {name for code in codes(waiting.pop()) for name in code.co_names}
        fresh = {code for name in names for code in named.get(name, ())} - found
        found |= fresh
        waiting += fresh
    return {inner for code in found for inner in codes(code)}


def _functions_in(scope: Scope) -> Iterator[tuple[str, FunctionType]]:
    bases = (base for cls in scope.values() if isinstance(cls, type) for base in cls.__mro__)
    members = (item for base in bases for item in vars(base).items())
    for name, member in (*scope.items(), *members):
        for holder in "fget", "func", "__func__":
            member = getattr(member, holder, member)
        while isinstance(member, FunctionType) or hasattr(member, "cache_info"):
            if isinstance(member, FunctionType) and not str(member.__module__).startswith(
                "statespace."
            ):
                yield name, member
            member = vars(member).get("__wrapped__")


def _mentions(name: str, among: set[CodeType]) -> Iterator[tuple[list[Operation], int]]:
    """Each step that reads a global or an attribute of this name, or could by `getattr`."""
    for code in among:
        reads = {"load_global", "load_attr", *["const"] * bool(BY_NAME & set(code.co_names))}
        for at, (op, arg, _) in enumerate(steps := steps_of(code)):
            if op in reads and type(arg) is str and arg == name:
                yield steps, at


def is_counter(name: str, scope: Scope, code: CodeType) -> bool:
    """Whether the rules read a global or an attribute only to update it, or one of its items."""

    def is_update(steps: list[Operation], at: int) -> bool:
        after = [step[:2] for step in steps[at + 1 : at + 5]]
        if steps[at].op == "const":
            return False
        if steps[at].op == "load_attr" and steps[at - 1][:2] == ("copy", 1):
            return True
        is_added_to = after[1:3] == [("binary", "+="), ("store_global", name)]
        return after[0][0] in ("const", "load") and (is_added_to or after[1:] == ITEM_UPDATE)

    return all(is_update(*place) for place in _mentions(name, rule_codes(scope) | {code}))


def is_plain_attribute(owner: object, name: str) -> bool:
    """Whether assigning it runs no code."""
    cls = type(owner)
    is_property = isinstance(classes.lookup(cls, name)[1], property)
    return not (is_property or classes.special_method(cls, "__setattr__"))


def is_private(name: str, scope: Scope, code: CodeType) -> bool:
    """Whether no other code in the rules reads a global or an attribute."""
    return not any(_mentions(name, rule_codes(scope) - set(codes(code))))


@lru_cache(maxsize=1024)
def stores_in(code: CodeType) -> list[Store]:
    """Those statements `table[key] = ...` whose key is made of the function's parameters."""
    steps, stores = steps_of(code), []
    for at in (at for at, step in enumerate(steps) if step.op == "store_item"):
        as_tuples = set[Reference]()
        key, start = _key_before(steps, at, as_tuples)
        table, _ = _reference_before(steps, start)
        if key is not None and table:
            stores.append(Store(table, key, frozenset(as_tuples)))
    return [store for store in stores if _are_parameters(leaves(store.key), code)]


def _are_parameters(references: Sequence[Reference], code: CodeType) -> bool:
    assigned = {step.arg for step in steps_of(code) if step.op in ("store", "store_cell")}
    names = set(parameters_of(code)) - assigned
    return all(each.variable in names and not each.is_global for each in references)


def parameters_of(code: CodeType) -> tuple[str, ...]:
    starred = (code.co_flags >> 2 & 0b11).bit_count()
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def leaves(key: Key) -> list[Reference]:
    return [key] if isinstance(key, Reference) else [x for part in key for x in leaves(part)]


def _reference_before(steps: list[Operation], end: int) -> tuple[Reference | None, int]:
    """The reference that ends here, if one does, and where it starts."""
    start = end - 1
    while start > 0 and steps[start].op == "load_attr":
        start -= 1
    if start < 0 or (first := steps[start]).op not in FETCHES:
        return None, 0
    attributes = tuple(step.arg for step in steps[start + 1 : end])
    return Reference(first.arg, attributes, first.op == "load_global"), start


def _key_before(
    steps: list[Operation], end: int, as_tuples: set[Reference]
) -> tuple[Key | None, int]:
    op, arg, _ = steps[end - 1]
    if op == "build_tuple":
        parts, start = list[Key](), end - 1
        for _ in range(arg):
            part, start = _key_before(steps, start, as_tuples)
            if part is None:
                return None, 0
            parts.insert(0, part)
        return parts, start
    reference, start = _reference_before(steps, end - (op == "call"))
    if op == "call":
        if not (reference and arg == (1, ()) and steps[start - 1][:2] == ("load_global", "tuple")):
            return None, 0
        as_tuples.add(reference)
        return reference, start - 1
    stores = [at for at, step in enumerate(steps) if step[:2] == ("store", arg)]
    if op == "load" and len(stores) == 1 and stores[0] < start:  # as in `key = (a, b)`
        return _key_before(steps, stores[0], as_tuples)[0], start
    return reference, start


def references_in(code: CodeType) -> list[Reference]:
    """Each use of a variable, with the attributes that are read from it at once."""
    found: list[Reference] = []
    for steps in map(steps_of, codes(code)):
        ends = (at for at, step in enumerate(steps) if at and step.op != "load_attr")
        found += filter(None, (_reference_before(steps, end)[0] for end in ends))
    return found
