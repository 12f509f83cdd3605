"""What attributes and calls do to taints. A function is run once for each kind of arguments."""

import builtins
import itertools
import re
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import CO_VARARGS, CO_VARKEYWORDS, isfunction
from types import MappingProxyType, MemberDescriptorType, ModuleType

from statespace.core.reflection.introspection import is_record_class, members_of
from statespace.core.slicing.activation import LOOKING_UP, Activation, Conditions
from statespace.core.slicing.constants import KnownObjects, is_followed
from statespace.core.slicing.taints import (
    NOTHING,
    AbstractHeap,
    BoundTo,
    CodeIn,
    FieldName,
    InstanceOf,
    LibraryCall,
    PartlyApplied,
    Referent,
    SuperOf,
    Taint,
    joined,
    taint_of,
)
from statespace.frontend.code_objects import mentions

Named = Mapping[str, Taint]

MOST_CALLS = 12_000  # past this, all fields are taken to matter
ALL_FIELDS = "__dict__"  # as the text of a taint: it is the fields of an object, unchanged
NO_KEYWORDS: Named = MappingProxyType({})
CONTAINER_METHODS = {"_replace", "_asdict"}.union(*map(dir, (list, dict, set, deque)))
CHANGING = """append appendleft extend extendleft insert add update remove discard pop popleft
    popitem setdefault clear sort reverse rotate fill put subtract difference_update
    intersection_update symmetric_difference_update"""
CHANGING_FIRST_ARGUMENT = "heappush", "heappop", "insort", "insort_left", "insort_right", "shuffle"
SPECIAL_METHODS = {  # those that a library's function calls, besides the ones of a container
    **dict.fromkeys(["copy", "deepcopy"], "copy deepcopy getstate setstate"),
    **dict.fromkeys(["str", "repr", "format"], "str repr format"),
    **dict.fromkeys(["sorted", "sort", "min", "max", "heappush", "heappop"], "lt gt iter getitem"),
    **dict.fromkeys(["isinstance", "issubclass", "id", "print"], ""),
    "hash": "hash",
    "sum": "add radd iter getitem",
}
USUAL_METHODS = "iter next getitem len bool reversed contains int float index abs round pow divmod"
COMPARING = """index count remove discard add get pop setdefault set frozenset fromkeys Counter
    union intersection difference symmetric_difference issubset issuperset isdisjoint eq ne"""
HIGHER_ORDER = """map filter filterfalse starmap reduce accumulate partial sorted sort min max iter
    groupby takewhile dropwhile"""
READING_ALL = "_asdict", "getattr", "hasattr", "format"
READING_NONE = CONTAINER_METHODS.union(  # of the fields of an object that they are given
    dir(builtins), dir(itertools), SPECIAL_METHODS, ["reduce", "partial", "cast", "deque"]
)


class SliceTooLarge(Exception):
    """The analysis would take longer than it is worth."""


class Semantics:
    """If it follows `only_whole` values, one item of a field does not depend on that field."""

    def __init__(self, heap: AbstractHeap, only_whole: bool = False) -> None:
        self.heap, self.only_whole = heap, only_whole
        self.conditions: Conditions = frozenset()
        self.raising: Conditions = frozenset()
        self.chained: set[FieldName] = set()  # as `parent` is in `self.parent.parent`
        self.tested: set[str] = set()  # the fields that are compared as they are, with a limit, say
        self._calls = 0
        self.constant = KnownObjects(heap).taint
        self._results: dict[Hashable, tuple[Taint, Conditions]] = {}
        self._begun: set[Hashable] = set()  # in this round

    def fixed_point(self, run: Callable[[], Taint]) -> Taint:
        with suppress(SliceTooLarge):
            while True:
                self.heap.has_changed, self._begun = False, set()
                result = run()
                if not self.heap.has_changed:
                    return result
        return self.fields_of(taint_of(*map(InstanceOf, self.heap.classes)))

    # Variables and attributes

    def variable(self, function: CodeIn, name: str) -> Taint:
        """One that is global, or that functions share."""
        outermost = function.outermost()
        found = NOTHING
        cells = dict(zip(outermost.__code__.co_freevars, outermost.__closure__ or (), strict=True))
        if name not in function.code.co_freevars + function.code.co_cellvars:
            found = self.constant(outermost.__globals__.get(name, vars(builtins).get(name)))
        elif name in cells:
            with suppress(ValueError):  # it has no value yet
                found = self.constant(cells[name].cell_contents)
        return found | self.heap.read((outermost, name))

    def module(self, function: CodeIn, name: str) -> Taint:
        """Any that an import inside a function may mean. The rules have run, so it is loaded."""
        package = function.outermost().__globals__.get("__package__")
        names = name, name.partition(".")[0], f"{package}.{name}".removesuffix(".")
        return joined(self.constant(sys.modules.get(each)) for each in names)

    def attribute(self, owner: Taint, name: str) -> Taint:
        if name == "format" and owner.text and not re.search(r"\{[^{}:!]*\.", owner.text):
            return taint_of(LibraryCall("str")).given(owner.sources)  # it names no attribute
        if name == ALL_FIELDS and owner.classes and owner.objects == owner.instances:
            return self._contents(owner)
        definer = next((each.definer for each in owner.objects if isinstance(each, SuperOf)), None)
        found, is_own = Taint(owner.sources), False
        came_from = owner.places | (owner.sources - self.conditions)
        for thing in owner.objects:
            if isinstance(thing, ModuleType):
                found, is_own = found | self.constant(vars(thing).get(name)), True
            elif isinstance(thing, InstanceOf | type):
                kind = thing.kind if isinstance(thing, InstanceOf) else thing
                member = _member(kind, name, definer)
                is_code = callable(member) or isinstance(member, property | cached_property)
                self.chained |= {
                    each
                    for each in came_from
                    if isinstance(each, FieldName) and (is_code or each == (kind, name))
                }
                found |= self._member_of(thing, kind, name, member)
                is_own |= isfunction(member) or name in self.heap.names.get(kind, ())
        if name in CONTAINER_METHODS or not (is_own or owner.classes):
            found |= Taint(objects=owner.instances)
        return found if is_own else found | Taint(places=owner.places) | taint_of(LibraryCall(name))

    def _member_of(self, thing: Referent, kind: type, name: str, member: object) -> Taint:
        receiver, is_instance = taint_of(thing), thing is not kind
        if name in ("__class__", "__dict__"):
            return taint_of(kind) if name == "__class__" else self._contents(receiver)
        if isinstance(member, property | cached_property) and is_instance:
            getter = member.fget if isinstance(member, property) else member.func
            return self.call(self.constant(getter), [receiver])
        if isinstance(member, classmethod | staticmethod):
            function = self.constant(member.__func__)
            return function if isinstance(member, staticmethod) else _bound(function, kind)
        if callable(member) and hasattr(type(member), "__get__"):
            function = self.constant(member)
            return _bound(function, thing) if is_instance else function
        found = self.fields_of(receiver, [name])
        if member is None and is_instance and name not in self.heap.names.get(kind, ()):
            return found | self._call_member(thing, kind, "__getattr__", [NOTHING])
        return found if isinstance(member, MemberDescriptorType) else found | self.constant(member)

    def fields_of(self, owner: Taint, names: Iterable[str] | None = None) -> Taint:
        """The values of some fields, or of all."""
        fields = frozenset(
            FieldName(kind, name)
            for kind in owner.classes
            for name in (self.heap.names.get(kind, ()) if names is None else names)
        )
        held = joined(self.heap.current(self.heap.read(field)) for field in fields)
        return Taint(fields | owner.sources, fields, held.objects)

    def _contents(self, owner: Taint) -> Taint:
        """All fields as one container. What is written to it may end up in any of them."""
        return self.fields_of(owner)._replace(text=ALL_FIELDS)

    def assign(self, owner: Taint, name: str, value: Taint) -> None:
        if name == ALL_FIELDS:
            if value.text != ALL_FIELDS:  # or else each field is a copy of the same field
                self.change(self._contents(owner), value.given(owner.sources))
            return
        value = value.given(owner.sources | self.conditions)
        for kind in owner.classes:
            if isinstance(member := _member(kind, name), property):
                self.call(self.constant(member.fset), [taint_of(InstanceOf(kind)), value])
            else:
                self.heap.write(FieldName(kind, name), value)

    def change(self, container: Taint, by: Taint) -> None:
        """A field may be another name for a part of a second one, which then changes too."""
        added = Taint(by.sources | self.conditions, objects=by.objects)
        for place in container.places:
            self.heap.write(place, added)
            if isinstance(place, FieldName):
                for alias in self.heap.read(place).places - {place}:
                    if isinstance(alias, FieldName):
                        self.heap.write(alias, added.given(frozenset([place])))

    def special(self, names: str, operands: Taint) -> Taint:
        """The operands of an operator, with whatever their special methods may return."""
        found = operands._replace(text=None)
        for kind in operands.classes:
            thing = InstanceOf(kind)
            for name in names.split():
                found |= self._call_member(thing, kind, f"__{name}__", [operands, operands])
            if issubclass(kind, tuple) and "getitem" in names and not self.only_whole:
                found |= self.fields_of(taint_of(thing), getattr(kind, "_fields", ()))
        return found

    def _call_member(
        self,
        thing: Referent,
        kind: type,
        name: str,
        args: Sequence[Taint],
        named: Named = NO_KEYWORDS,
    ) -> Taint:
        if not (isfunction(member := _member(kind, name)) and is_followed(member)):
            return NOTHING
        return self._enter(CodeIn(member.__code__, member), [taint_of(thing), *args], named)

    # Calls

    def call(self, callee: Taint, args: Sequence[Taint], named: Named = NO_KEYWORDS) -> Taint:
        outer, self.conditions = self.conditions, self.conditions | callee.sources
        results = [self._call(each, callee, args, named) for each in callee.objects]
        self.conditions = outer
        return joined(results or [*args, *named.values()]).given(callee.sources)

    def call_loosely(self, callee: Taint, given: Taint) -> Taint:
        """A call in which any parameter may get anything that is given."""
        return self.call(callee, [], {"*": given._replace(text=None)})

    def _call(self, thing: Referent, callee: Taint, args: Sequence[Taint], named: Named) -> Taint:
        self._calls += 1
        if self._calls > MOST_CALLS:
            raise SliceTooLarge
        match thing:
            case CodeIn():
                if thing.code is not thing.outermost().__code__ and callee.instances:
                    named = {"*": Taint(objects=callee.instances), **named}  # its defaults
                return self._enter(thing, args, named)
            case BoundTo(function, receiver):
                return self._call(function, callee, [taint_of(receiver), *args], named)
            case PartlyApplied(function):
                given = joined([Taint(objects=callee.instances), *args, *named.values()])
                return self.call_loosely(taint_of(function), given)
            case LibraryCall(name):
                return self._call_library(name, callee, args, named)
            case InstanceOf(kind):
                return self._call_member(thing, kind, "__call__", args, named)
            case type():
                return self._construct(thing, args, named)
        return NOTHING

    def _enter(self, function: CodeIn, args: Sequence[Taint], named: Named) -> Taint:
        variables = self._parameters(function, args, named)
        key = function, tuple(variables.values()), self.conditions
        if key not in self._begun:  # a recursive call gets the result of the round before
            self._begun.add(key)
            outer, self.raising = (self.conditions, self.raising), frozenset()
            try:
                result = Activation(self, function, variables).run()
            except RecursionError:
                raise SliceTooLarge from None
            except (NotImplementedError, LookupError, ValueError):
                result = self._by_names(function, joined(variables.values()))
            known, raising = before = self._results.get(key, (NOTHING, frozenset()))
            self._results[key] = known | result, raising | self.raising
            self.heap.has_changed |= self._results[key] != before
            self.conditions, self.raising = outer
        result, raising = self._results.get(key, (NOTHING, frozenset()))
        self.raising |= raising
        return result

    def _parameters(
        self, function: CodeIn, args: Sequence[Taint], named: Named
    ) -> dict[str, Taint]:
        code, outermost = function.code, function.outermost()
        count, rest = code.co_argcount + code.co_kwonlyargcount, named.get("*", NOTHING)
        given = dict(zip(code.co_varnames[: code.co_argcount], args, strict=False)) | dict(named)
        defaults = [*(outermost.__defaults__ or ()), *(outermost.__kwdefaults__ or {}).values()]
        absent = joined([rest, *map(self.constant, defaults)])._replace(text=None)
        variables = {name: given.get(name, absent) for name in code.co_varnames[:count]}
        starred = bool(code.co_flags & CO_VARARGS) + bool(code.co_flags & CO_VARKEYWORDS)
        others = joined([*args[code.co_argcount :], *named.values()])
        return variables | dict.fromkeys(code.co_varnames[count : count + starred], others)

    def _by_names(self, function: CodeIn, given: Taint) -> Taint:
        """For code that cannot be followed: all that it names may flow into all that it names."""
        named, code = mentions(function.code), function.code
        given |= taint_of(*map(InstanceOf, self.heap.classes))
        parts = [self.variable(function, name) for name in (*named.globals, *code.co_freevars)]
        parts += [self.attribute(joined([given, *parts]), name) for name in named.attributes]
        given = Taint(joined([given, *parts]).sources, objects=given.instances)
        given |= joined([self.call_loosely(part, given) for part in parts])
        for name in {*code.co_names} & set[str]().union(*self.heap.names.values()):
            self.assign(given, name, given)
        return given

    def _construct(self, kind: type, args: Sequence[Taint], named: Named) -> Taint:
        made, names = taint_of(thing := InstanceOf(kind)), _generated_parameters(kind)
        self.heap.names.setdefault(kind, set())
        if names is not None:
            given = dict.fromkeys(names, named.get("*", NOTHING))
            return self._fill(made, given | dict(zip(names, args, strict=False)) | dict(named))
        self._call_member(thing, kind, "__init__", args, named)
        if isinstance(allocate := _member(kind, "__new__"), staticmethod):
            return made | self.call(
                self.constant(allocate.__func__), [taint_of(kind), *args], named
            )
        return made if is_record_class(kind) else joined([made, *args, *named.values()])

    def construct_from_fields(self, kind: type, names: Iterable[str]) -> None:
        """Run a constructor as if each parameter were the field of the same name."""
        thing = taint_of(InstanceOf(kind))
        self._construct(kind, [], {n.lstrip("_"): self.fields_of(thing, [n]) for n in names})

    def _fill(self, made: Taint, given: Named) -> Taint:
        """What a generated constructor does, and `replace`."""
        for kind in made.classes:
            thing, own = InstanceOf(kind), self.heap.names.setdefault(kind, set())
            for name, value in given.items():
                for field in [*own] if name == "*" else [f"_{name}" if f"_{name}" in own else name]:
                    self.assign(taint_of(thing), field, value)
            for each in getattr(kind, "__attrs_attrs__", ()):
                if getattr(each.default, "takes_self", False):
                    default = self.call(self.constant(each.default.factory), [taint_of(thing)])
                    self.assign(taint_of(thing), each.name, default)
            for name in "__post_init__", "__attrs_post_init__":
                self._call_member(thing, kind, name, [], given)
        return made

    def _call_library(self, name: str, callee: Taint, args: Sequence[Taint], named: Named) -> Taint:
        receiver = Taint(callee.sources, callee.places, callee.instances)
        first, given = args[0] if args else receiver, joined([*args, *named.values()])
        texts = [each.text for each in args if each.text]
        match name:
            case "type":
                return taint_of(*first.classes).given(first.sources)
            case "__new__":
                kinds = (InstanceOf(each) for each in first.objects if isinstance(each, type))
                return joined([taint_of(*kinds), *args[1:]])
            case "setattr" | "__setattr__":
                if len(args) > 1:
                    value = args[-1].given(args[-2].sources)._replace(text=None)
                    owner = receiver if len(args) == 2 else first
                    self.assign(owner, args[-2].text or ALL_FIELDS, value)
                return NOTHING
            case "vars" if args:
                return self._contents(first)
            case "update" if texts == [ALL_FIELDS] and len(args) == 1 and not named:
                if receiver.places == first.places:
                    return NOTHING  # as in `new.__dict__.update(self.__dict__)`
            case "getattr" | "hasattr" if len(args) > 1 and args[1].text:
                return joined([self.attribute(first, args[1].text), *args[2:]])
            case "attrgetter" | "methodcaller" if texts:
                everything = taint_of(*map(InstanceOf, self.heap.classes))
                found = joined(self.attribute(everything, text) for text in texts)
                return found | self.call_loosely(found, given)
            case "replace" | "evolve" | "_replace" | "__replace__" if named:
                return self._fill(Taint(first.sources, objects=first.instances), named)
        given = (given | receiver)._replace(places=frozenset())
        self.raising |= given.sources
        if name in READING_ALL or name not in READING_NONE:
            given |= self._contents(given)
        found = self.special(SPECIAL_METHODS.get(name, USUAL_METHODS), given)
        if name in COMPARING.split():
            found |= self.special(LOOKING_UP, first if args else NOTHING)
        may_make = name in ("map", "starmap", "partial")
        may_call = name in HIGHER_ORDER.split() or name not in READING_NONE
        functions = [
            each
            for each in joined([*args, *named.values()] if may_call else []).objects
            if isinstance(each, CodeIn | BoundTo | PartlyApplied)
            or (isinstance(each, type) and may_make)
        ]
        items = found._replace(objects=found.instances)
        if name == "partial":
            return items | taint_of(*map(PartlyApplied, functions))
        found |= self.call_loosely(taint_of(*functions), items)
        if name in CHANGING.split() or name in CHANGING_FIRST_ARGUMENT:
            self.change(first if name in CHANGING_FIRST_ARGUMENT else receiver, found)
        if name == "getattr":  # of a field whose name is not known
            return found._replace(places=self._contents(first).places, text=None)
        gives_an_item = name in ("get", "setdefault", "values", "items")
        return found._replace(places=receiver.places if gives_an_item else frozenset())


def _member(kind: type, name: str, after: type | None = None) -> object:
    bases = kind.__mro__[kind.__mro__.index(after) + 1 :] if after in kind.__mro__ else kind.__mro__
    return next((members[name] for members in map(members_of, bases) if name in members), None)


def _bound(function: Taint, receiver: Referent) -> Taint:
    return taint_of(*(BoundTo(each, receiver) for each in function.objects))


def _generated_parameters(kind: type) -> Sequence[str] | None:
    """Those of the constructor of a named tuple, a dataclass or an attrs class."""
    allocate, code = kind.__new__, getattr(_member(kind, "__init__"), "__code__", None)
    if isfunction(allocate) and allocate.__module__.startswith("namedtuple_"):
        return allocate.__code__.co_varnames[1 : allocate.__code__.co_argcount]
    is_declared = hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__")
    if is_declared and code and code.co_filename.startswith(("<string>", "<attrs")):
        return tuple(code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount])
    return None
