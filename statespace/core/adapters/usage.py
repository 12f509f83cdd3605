"""Read off the code of foreign rules which fields they use, and which objects they share."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from os.path import basename
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

from attrs import frozen
from more_itertools import map_reduce, triplewise

from statespace.core.reflection.blame import is_users_own
from statespace.core.reflection.fingerprint import REFLECTION, _Traversal, library_of
from statespace.core.reflection.introspection import attributes_of, is_record_class
from statespace.core.slicing.constants import mutable_parts
from statespace.core.slicing.semantics import Semantics
from statespace.core.slicing.taints import AbstractHeap, FieldName, Taint, joined
from statespace.frontend.bytecode import Operation, translate
from statespace.frontend.code_objects import codes, formatted, mentions

# What easyAI leaves on a game and its players. Only rules that name one of these can mean it.
BOOKKEEPING = frozenset({"AI_algo", "ai_move", "nmove"})
BY_ORDER = {"iter", "popitem", "most_common"}  # these single out an entry of a dict by its place
# A walk into these would reach most of Python's own library.
BLIND_MODULES = "os", "queue", "random", "sys", "time"
SHUFFLING = {"shuffle", "sample", "permutation"}
LOADS = "load_attr", "load_super_attr"


@frozen
class Usage:
    """Fields go by name alone: if the rules read `size` of one object, they read every `size`."""

    read: frozenset[str]
    extended: frozenset[str]  # by `+=` or `append`, which needs a value but does not look at it
    assigned: frozenset[str]  # by code other than a constructor
    initialised: frozenset[str]
    is_complete: bool  # or may the rules use a field without naming it, as with `getattr`?
    sees_order: bool  # of the entries of a dict
    shuffles: bool
    makes_sets: bool
    constants: tuple[object, ...]  # objects that the code can reach, and may compare by identity
    # Fields of the position that only go into others like them, such as a parent or a depth.
    # These alone go by class, since an inner object may need a field of the same name.
    passed: frozenset[FieldName]

    def reads(self, name: str) -> bool:
        return name in self.read or not (self.is_complete or name in BOOKKEEPING)

    def passed_in(self, kind: type) -> Collection[str]:
        return self._passed_by_class.get(kind, ())

    @cached_property
    def _passed_by_class(self) -> dict[type, set[str]]:
        return dict(map_reduce(self.passed, lambda f: f.owner, lambda f: f.name, set))

    def covers(self, other: "Usage") -> bool:
        """Whether a position that is stored with this in mind loses nothing that `other` needs."""
        return (
            {*map(id, other.constants)} <= {*map(id, self.constants)}
            and other.read <= self.read
            and other.extended <= self.extended
            and other.assigned <= self.assigned
            and not any(other.reads(field.name) for field in self.passed - other.passed)
            and other.sees_order <= self.sees_order
            and self.is_complete <= other.is_complete
        )


def usage_of(
    rules: Iterable[object],
    position: object,
    names: Iterable[str] = (),
    skip: object = None,
    is_copied: bool = False,
) -> Usage:
    """Follow some functions of a position, and the methods that they name. The first lists the
    moves, and the second makes one. The adapter itself reads `names`, and the function `skip` is
    known to be no part of the rules. A position that `is_copied` is no constant, even if the code
    can reach it."""
    rules, names = list(rules), set(names)
    reach = _Reach([*rules, position], names, [skip])
    found = {"read": set(names), "extended": set(), "assigned": set(), "initialised": set()}
    variables = set[str]()
    for function in reach.functions:
        variables.update(mentions(function.__code__).globals)
        for access, name in _accesses(function.__code__):
            found[access].add(name)
    classes = [thing for thing in reach.things if isinstance(thing, type)]
    for kind in classes:  # a fingerprint leaves `__hash__` out, but it needs its fields
        if isinstance(own_hash := vars(kind).get("__hash__"), FunctionType):
            found["read"] |= mentions(own_hash.__code__).attributes - {"__setattr__"}
    if "__init__" in found["read"]:  # as a reset, and not by a constructor for its base
        found["assigned"] |= found["initialised"]
    is_followed = reach.is_whole and not {"setattr", "__setattr__"} & (variables | found["read"])
    is_complete = is_followed and not reach.is_reflective
    skipped = [skip, position] if is_copied else [skip]
    shared = _Reach([*rules, *reach.functions, *classes], found["read"], skipped).things
    named = names.union(*(formatted(function.__code__) for function in reach.functions))
    idle = idle_fields(rules, position) if is_followed else set()
    passed = (
        f for f in idle if f.name not in named and (f.name in found["read"] or not is_complete)
    )
    used = variables | found["read"]
    steps = (step for f in reach.functions for code in codes(f.__code__) for step in _steps(code))
    return Usage(
        passed=frozenset(passed),
        **{access: frozenset(names) for access, names in found.items()},
        is_complete=is_complete,
        sees_order=not BY_ORDER.isdisjoint(used),
        shuffles=not SHUFFLING.isdisjoint(used),
        makes_sets=bool({"set", "frozenset"} & used) or any(s.op == "build_set" for s in steps),
        constants=tuple(filter(is_record, shared)),
    )


def idle_fields(
    rules: list[object], position: object, among: set[str] | None = None
) -> set[FieldName]:
    """The position's own fields that are outside the backward slice of some rules.

    If only those `among` some are to be dropped, none of them may flow into any other field.
    """
    parts = position if type(position) is tuple else [position]
    if not (kinds := {type(part) for part in parts if is_record(part)}):
        return set()
    run = Semantics(AbstractHeap())
    positions = Taint(places=frozenset(["position"]), objects=run.constant(position).objects)
    list_moves, play, *others = map(run.constant, rules)

    def answers() -> Taint:
        nonlocal positions
        moves = run.call(list_moves, [positions])
        child = run.call(play, [positions, moves])
        found = [run.call(rule, [positions, moves, positions]) for rule in others if rule.objects]
        run.heap.has_changed |= not child.instances <= positions.objects
        positions |= Taint(objects=child.instances)
        return run.heap.current(joined([positions, moves, child, *found]))

    sources = run.fixed_point(answers).sources
    if among is not None:
        fields = (FieldName(kind, name) for kind, some in run.heap.names.items() for name in some)
        sources |= {
            field for field in fields if field.name not in among or field.owner not in kinds
        }
    own = {FieldName(kind, name) for kind in kinds for name in run.heap.names.get(kind, ())}
    shared = {FieldName(type(part), n) for part in filter(is_record, parts) for n in _aliases(part)}
    return own - shared - run.heap.closure(sources)


def _aliases(record: object) -> set[str]:
    """The fields that hold a list, a set or a dict which also lies in another field."""
    fields = attributes_of(record)
    held = Counter(id(part) for value in fields.values() for part in mutable_parts(value))
    return {name for name, value in fields.items() if held[id(value)] > 1}


def source_line(*rules: object) -> str:
    """Where the first of the user's functions begins that some rules are, or that they wrap."""
    codes = [function.__code__ for function in _Reach(list(rules), (), []).functions]
    written = [code for code in codes if not code.co_filename.startswith("<")] or codes
    if not (code := min(written, key=lambda code: code.co_name.startswith("__"), default=None)):
        return "the rules"
    return f"{basename(code.co_filename)}, line {code.co_firstlineno}"


def is_record(thing: object) -> bool:
    """Whether an object is nothing but its attributes."""
    return is_record_class(type(thing))


def _accesses(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each use of an attribute, by the field of `Usage` that lists it."""
    loaded = set[str]()
    for part in codes(code):
        for before, (op, name, _), after in triplewise(_steps(part)):
            if op == "store_attr":
                yield "initialised" if part.co_name == "__init__" else "assigned", name
            elif op in LOADS:
                loaded.add(name)
                is_augmented = (before.op, before.arg) == ("copy", 1)
                is_appended = after.op in LOADS and after.arg == "append"
                if not part.co_name == name == "__init__":
                    yield "extended" if is_augmented or is_appended else "read", name
    other_uses = formatted(code) | (mentions(code).attributes - loaded)  # such as `del`
    yield from (("read", name) for name in other_uses)


@lru_cache(maxsize=4096)
def _steps(code: CodeType) -> list[Operation]:
    return [step for instruction in translate(code) for step in instruction.steps]


def _is_blind(thing: object) -> bool:
    """Whether it is a module that reads no field of a game's, or a function or a class of one."""
    if not isinstance(thing, ModuleType | type | FunctionType | BuiltinFunctionType):
        return False
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    path = getattr(sys.modules.get(name), "__file__", None)
    return name in BLIND_MODULES and not (path and is_users_own(path))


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
        calls_dir = any(thing is dir for thing in self.things)  # a field may have that name too
        self.is_reflective = calls_dir or not self._names.isdisjoint(REFLECTION - {"dir"})

    def _add_new(self, thing: object) -> None:
        if _is_blind(thing.__func__ if isinstance(thing, MethodType) else thing):
            return
        self.is_whole &= not _is_blind(type(thing))  # such as a queue, whose fields are not named
        self.things.append(thing)
        if isinstance(thing, FunctionType) and not library_of(thing.__globals__.get("__name__")):
            self.functions.append(thing)
        try:
            super()._add_new(thing)
        except Exception:
            self.is_whole = False
