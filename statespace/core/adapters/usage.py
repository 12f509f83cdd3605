"""Read off the code of foreign rules which fields they use, and which objects they share."""

import dis
from collections.abc import Hashable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from attrs import frozen
from more_itertools import triplewise

from statespace.core.adapters.data_flow import Callee, DataFlow, UnknownStep, Use, callees_of, result_of, variable
from statespace.core.introspection import attributes_of, items_of
from statespace.core.bytecode import codes, formatted, mentions
from statespace.core.fingerprint import REFLECTION, _Traversal, library_of

# What easyAI leaves on a game and its players. Only rules that name one of these can mean it.
BOOKKEEPING = frozenset({"AI_algo", "ai_move", "nmove"})
BY_ORDER = {"iter", "popitem", "most_common"}  # these single out an entry of a dict by its place
# A position's own methods of these names count only if the rules may use a position in this way.
CALLED_BY = {
    Use.COMPARED: ("__eq__", "__ne__"),
    Use.ORDERED: ("__lt__", "__le__", "__gt__", "__ge__"),
    Use.WRITTEN: ("__str__", "__repr__", "__format__"),
}
LOADS = "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "DELETE_ATTR"


@frozen
class Usage:
    """Fields go by name alone: if the rules read `size` of one object, they read every `size`."""

    read: frozenset[str]  # in a way that may decide something
    extended: frozenset[str]  # by `+` or `append`, which needs a value but does not look at it
    passed: frozenset[str]  # only to other such fields, like a node's parent
    assigned: frozenset[str]  # by code other than a constructor
    initialised: frozenset[str]
    is_complete: bool  # or may the rules use a field without naming it, as with `getattr`?
    sees_order: bool  # of the entries of a dict
    constants: tuple[object, ...]  # objects that the code can reach, and may compare by identity

    def reads(self, name: str) -> bool:
        return name in self.read or not (self.is_complete or name in BOOKKEEPING)

    def covers(self, other: "Usage") -> bool:
        """Whether a position that is stored with this in mind loses nothing that `other` needs."""
        are_shared = {*map(id, other.constants)} <= {*map(id, self.constants)}
        has_fields = other.read <= self.read and other.extended <= self.extended
        has_fields = has_fields and other.assigned <= self.assigned and other.passed <= self.passed
        has_fields = has_fields and other.sees_order <= self.sees_order
        return are_shared and has_fields and self.is_complete <= other.is_complete


def usage_of(
    rules: Iterable[object],
    position: object,
    names: Iterable[str] = (),
    skip: object = None,
    is_copied: bool = False,
) -> Usage:
    """Follow some functions of a position, and the methods that they name. The second one makes a
    move. The adapter itself reads `names`, and the function `skip` is known to be no part of the
    rules. A position that `is_copied` is no constant, even if the code can reach it."""
    rules, names = list(rules), set(names)
    parts = position if type(position) is tuple else [position]
    kinds = [type(part) for part in parts if is_record(part)]
    uses = set[Use]()
    while True:  # until the methods that are left out are seen never to be called
        idle = _members(kinds, [n for use in CALLED_BY.keys() - uses for n in CALLED_BY[use]])
        reach = _Reach([*rules, position], names, [skip, *idle])
        try:
            flow, positions = _flow_of(reach, rules, names, kinds)
            found_uses = flow.uses_of_objects(positions) if reach.is_whole else set(Use)
        except UnknownStep:
            flow, found_uses = None, set(Use)
        if found_uses & CALLED_BY.keys() <= uses:
            break
        uses |= found_uses
    found = {"read": set(names), "extended": set(), "assigned": set(), "initialised": set()}
    variables, passed = set[str](), set[str]()
    for function in reach.functions:
        variables.update(mentions(function.__code__).globals)
        for access, name in _accesses(function.__code__):
            found[access].add(name)
    mentioned = found["read"] | found["extended"]
    if "__init__" in found["read"]:  # as a reset, and not by a constructor for its base
        found["assigned"] |= found["initialised"]
    elif flow:
        by_field = {name: flow.uses_of_field(name) for name in flow.loaded}
        templates = {name for each in reach.functions for name in formatted(each.__code__)}
        read = {name for name in by_field if Use.DECIDES in by_field[name]} - {"__init__"}
        found["read"] = names | templates | read
        found["extended"] |= {name for name in by_field if Use.EXTENDED in by_field[name]}
        passed = flow.loaded - found["read"] - found["extended"]
    is_complete = reach.is_whole and not {"setattr", "__setattr__"} & (variables | mentioned)
    classes = [thing for thing in reach.things if isinstance(thing, type)]
    skipped = [skip, *idle, position] if is_copied else [skip, *idle]
    shared = _Reach([*rules, *reach.functions, *classes], found["read"], skipped).things
    return Usage(
        **{access: frozenset(names) for access, names in found.items()},
        passed=frozenset(passed),
        is_complete=is_complete,
        sees_order=not BY_ORDER.isdisjoint(variables | found["read"]),
        constants=tuple(filter(is_record, shared)),
    )


def _members(kinds: Iterable[type], names: Iterable[str]) -> list[FunctionType]:
    members = (vars(base).get(name) for name in names for kind in kinds for base in kind.__mro__)
    return [member for member in members if isinstance(member, FunctionType)]


def _flow_of(
    reach: "_Reach", rules: list[object], names: set[str], kinds: list[type]
) -> tuple[DataFlow, list[Hashable]]:
    """The flow of values, and the variables in which a position first appears."""
    owners = [thing for thing in reach.things if isinstance(thing, type | ModuleType)]
    flow = DataFlow(reach.functions, owners)
    members = [getattr(member, "fget", member) for name in names for member in flow.members(name)]
    positions = list[Hashable]()
    for at, rule in enumerate([*rules, *members]):
        if not (callees := callees_of(rule)) and callable(rule):  # such as a `partial`
            callees = [Callee(each.__code__) for each in _Reach([rule], (), []).functions]
        for code, bound in callees:
            parameters = code.co_varnames[bound : code.co_argcount]
            is_play = at == 1 and bool(callees_of(rule))
            positions += [variable(code, name) for name in parameters[: 1 if is_play else None]]
            flow.link([result_of(code)], Use.DECIDES)
    # Nothing is known of the caller of a special method, or of a function in a table or a wrapper.
    held = [
        each.code
        for thing in reach.things
        if not isinstance(thing, type | ModuleType)
        for part in (*items_of(thing), *attributes_of(thing).values())
        for each in callees_of(part)
    ]
    unnamed = {function.__code__ for function in reach.functions} - flow.called
    flow.link(map(result_of, [*held, *unnamed]), Use.DECIDES)
    special = {name for kind in kinds for name in dir(kind) if name.startswith("__")}
    methods = [method.__code__ for method in _members(kinds, special) if method in reach.functions]
    flow.link(map(result_of, methods), Use.DECIDES)
    positions += [variable(code, code.co_varnames[0]) for code in methods if code.co_argcount]
    return flow, positions


def is_record(thing: object) -> bool:
    """Whether an object is nothing but its attributes."""
    kind: Any = type(thing)
    return kind.__new__ is object.__new__ and kind is not object


def _accesses(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each use of an attribute, by the field of `Usage` that lists it."""
    yield from (("read", name) for name in formatted(code))
    for part in codes(code):
        steps = (step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG")
        for before, step, after in triplewise(steps):
            if step.opname == "STORE_ATTR":
                yield "initialised" if part.co_name == "__init__" else "assigned", step.argval
            elif step.opname in LOADS and not part.co_name == step.argval == "__init__":
                is_augmented = (before.opname, before.arg) == ("COPY", 1)
                is_appended = after.opname in LOADS and after.argval == "append"
                yield "extended" if is_augmented or is_appended else "read", step.argval


class _Reach(_Traversal):
    """The walk of a fingerprint, for what it finds. It goes round what it cannot look into."""

    def __init__(self, roots: list[object], names: Iterable[str], skipped: list[object]) -> None:
        super().__init__()
        self._names = {*names, "keys"}
        self._numbers = {id(thing): (0, thing) for thing in skipped}
        self.functions: list[FunctionType] = []  # those that are not a library's
        self.things: list[object] = []
        self.is_whole = True
        self.add(tuple(roots))
        self.follow_attributes()
        self.is_whole = self.is_whole and self._names.isdisjoint(REFLECTION)

    def _add_new(self, thing: object) -> None:
        self.things.append(thing)
        if isinstance(thing, FunctionType) and not library_of(thing.__globals__.get("__name__")):
            self.functions.append(thing)
        try:
            super()._add_new(thing)
        except Exception:
            self.is_whole = False
