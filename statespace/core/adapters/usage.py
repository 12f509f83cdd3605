"""Read off the code of foreign rules which fields they use, and which objects they share."""

import dis
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from os.path import basename
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

from attrs import evolve, frozen
from more_itertools import triplewise

from statespace.core.reflection.blame import is_users_own
from statespace.core.reflection.bytecode import codes, formatted, mentions
from statespace.core.reflection.fingerprint import REFLECTION, _Traversal, library_of
from statespace.core.reflection.introspection import ATOMS, attributes_of, is_record_class, items_of
from statespace.core.slicing.semantics import Semantics
from statespace.core.slicing.taints import AbstractHeap, FieldName, Taint, joined

# What easyAI leaves on a game and its players. Only rules that name one of these can mean it.
BOOKKEEPING = frozenset({"AI_algo", "ai_move", "nmove"})
BY_ORDER = {"iter", "popitem", "most_common"}  # these single out an entry of a dict by its place
# A walk into these would reach most of Python's own library.
BLIND_MODULES = "os", "queue", "random", "sys", "time"
LOADS = "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "DELETE_ATTR"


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
    constants: tuple[object, ...]  # objects that the code can reach, and may compare by identity
    passed: frozenset[str] = frozenset()  # only to others of their kind, like a parent or a depth
    # Such fields of the position whose names an inner object has too, and needs.
    namesakes: frozenset[FieldName] = frozenset()

    def passed_in(self, kind: type) -> frozenset[str]:
        return self.passed.union(field.name for field in self.namesakes if field.owner is kind)

    def with_passed_fields(self) -> "Usage":
        """For rules that fail if those fields are blank."""
        return evolve(self, read=self.read | self.passed, passed=frozenset(), namesakes=frozenset())

    def reads(self, name: str) -> bool:
        is_known = self.is_complete or name in BOOKKEEPING or name in self.passed
        return name in self.read or not is_known

    def covers(self, other: "Usage") -> bool:
        """Whether a position that is stored with this in mind loses nothing that `other` needs."""
        are_shared = {*map(id, other.constants)} <= {*map(id, self.constants)}
        has_fields = other.read <= self.read and other.extended <= self.extended
        has_fields = has_fields and other.assigned <= self.assigned
        has_fields = has_fields and other.passed <= self.passed | self.read
        has_fields = has_fields and all(
            field in other.namesakes or not other.reads(field.name) for field in self.namesakes
        )
        has_fields = has_fields and other.sees_order <= self.sees_order
        return are_shared and has_fields and self.is_complete <= other.is_complete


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
    if "__init__" in found["read"]:  # as a reset, and not by a constructor for its base
        found["assigned"] |= found["initialised"]
    is_followed = reach.is_whole and not {"setattr", "__setattr__"} & (variables | found["read"])
    is_complete = is_followed and not reach.is_reflective
    classes = [thing for thing in reach.things if isinstance(thing, type)]
    skipped = [skip, position] if is_copied else [skip]
    shared = _Reach([*rules, *reach.functions, *classes], found["read"], skipped).things
    named = names.union(*(formatted(function.__code__) for function in reach.functions))
    idle, inner = idle_fields(rules, position) if is_followed else (set(), set())
    passed = idle - inner - named
    namesakes = (FieldName(type(position), name) for name in (idle & inner & found["read"]) - named)
    passed &= found["read"] if is_complete else passed
    found["read"] -= passed
    return Usage(
        passed=frozenset(passed),
        namesakes=frozenset(namesakes),
        **{access: frozenset(names) for access, names in found.items()},
        is_complete=is_complete,
        sees_order=not BY_ORDER.isdisjoint(variables | found["read"]),
        shuffles="shuffle" in variables | found["read"],
        constants=tuple(filter(is_record, shared)),
    )


def idle_fields(
    rules: list[object], position: object, among: set[str] | None = None
) -> tuple[set[str], set[str]]:
    """The position's own fields that are outside the backward slice of some rules; and the names
    of all fields of inner objects.

    If only those `among` some are to be dropped, none of them may flow into any other field.
    """
    parts = position if type(position) is tuple else [position]
    if not (kinds := {type(part) for part in parts if is_record(part)}):
        return set(), set()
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
    deciding = run.heap.closure(sources)
    inner = [names for kind, names in run.heap.names.items() if kind not in kinds]
    inner.append({field.name for field in deciding if field.owner not in kinds})
    own = {name for kind in kinds for name in run.heap.names.get(kind, ())}
    shared = {name for part in parts if is_record(part) for name in _aliases(part)}
    needed = {field.name for field in deciding if field.owner in kinds}
    return own - shared - needed, set[str]().union(*inner)


def _aliases(record: object) -> set[str]:
    """The fields that hold a list, a set or a dict which also lies in another field."""
    fields = attributes_of(record)
    level = list(fields.values())
    held = Counter(map(id, level))
    for _ in range(3):
        level = [item for each in level for item in items_of(each) if type(item) not in ATOMS]
        held.update(map(id, level))
    return {n for n, v in fields.items() if isinstance(v, list | set | dict) and held[id(v)] > 1}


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
