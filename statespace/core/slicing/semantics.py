"""What attributes and calls do to taints. A function is run once for each kind of arguments."""

import builtins
import fnmatch
import re
import sys
from collections.abc import (
    Callable,
    Hashable,
    Iterable,
    Mapping,
    MutableMapping,
    MutableSequence,
    MutableSet,
    Sequence,
)
from contextlib import suppress
from enum import Enum
from functools import cached_property, partialmethod, singledispatchmethod
from inspect import CO_VARARGS, CO_VARKEYWORDS, isfunction, unwrap
from types import FunctionType, MappingProxyType, MemberDescriptorType, ModuleType

from statespace.core.reflection.introspection import is_record_class, members_of
from statespace.core.slicing.activation import LOOKING_UP, Activation, Conditions
from statespace.core.slicing.constants import KnownObjects, is_followed
from statespace.core.slicing.library_functions import (
    ADDING_ONE,
    CHANGING,
    CHANGING_FIRST_ARGUMENT,
    COMPARING,
    CONTAINER_METHODS,
    GIVING_AN_ITEM,
    GIVING_AN_ITERATOR,
    HIGHER_ORDER,
    READING_ALL,
    READING_DEEPLY,
    READING_NONE,
    REPORTING,
    SHARING_NOTHING,
    SPECIAL_METHODS,
    TAKING_BY_KEY,
    UNBOUND_METHODS,
    USUAL_METHODS,
)
from statespace.core.slicing.taints import (
    DEFAULT_DICT,
    NOTHING,
    AbstractHeap,
    AttributeGetter,
    BoundTo,
    CodeIn,
    FieldName,
    Function,
    InstanceOf,
    LibraryCall,
    PartlyApplied,
    Referent,
    StaticVariable,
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
METHODS = (
    FunctionType,
    classmethod,
    staticmethod,
    property,
    cached_property,
    partialmethod,
    singledispatchmethod,
)
MUTABLE = MutableSequence, MutableMapping, MutableSet
READING_ITEMS = {"__eq__", "__lt__", "__hash__", "__repr__"}  # a tuple calls these on its items


class SliceUnknown(Exception):
    """The analysis would take longer than it is worth, or the rules run code that it cannot see."""


class Semantics:
    """If it follows `only_whole` values, one item of a field does not depend on that field."""

    def __init__(self, heap: AbstractHeap, only_whole: bool = False) -> None:
        self.heap, self.only_whole = heap, only_whole
        self.conditions: Conditions = frozenset()
        self.raising: Conditions = frozenset()
        self.is_caught = False
        self.chained: set[FieldName] = set()  # as `parent` is in `self.parent.parent`
        self.tested: set[str] = set()  # the fields that are compared as they are, with a limit, say
        self._calls = 0
        self.constant = KnownObjects(heap).taint
        self._results: dict[Hashable, tuple[Taint, Conditions]] = {}
        self._begun: set[Hashable] = set()  # in this round

    def fixed_point(self, run: Callable[[], Taint]) -> Taint:
        with suppress(SliceUnknown):
            while True:
                self.heap.has_changed, self._begun = False, set()
                result = run()
                if not self.heap.has_changed:
                    return result
        self.conditions, self.is_caught = frozenset(), False
        everything = self.fields_of(taint_of(*map(InstanceOf, self.heap.classes)))
        self.chained |= everything.sources
        return everything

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
        return found | self.heap.read(function.place_of(name))

    def module(self, function: CodeIn, name: str) -> Taint:
        """Any that an import inside a function may mean. The rules have run, so it is loaded."""
        package = function.outermost().__globals__.get("__package__")
        names = name, name.partition(".")[0], f"{package}.{name}".removesuffix(".")
        return joined(self.constant(sys.modules.get(each)) for each in names)

    def attribute(self, owner: Taint, name: str) -> Taint:
        if name == "format" and owner.text and not re.search(r"\{[^{}:!]*\.|\*$", owner.text):
            return taint_of(LibraryCall("str")).given(owner.sources)  # it names no attribute
        if name == ALL_FIELDS and owner.classes and owner.objects == owner.instances:
            return self._contents(owner)
        definer = next((each.definer for each in owner.objects if isinstance(each, SuperOf)), None)
        found, is_own = Taint(owner.sources), False
        came_from = owner.places | (owner.sources - self.conditions)
        for thing in owner.objects:
            if isinstance(thing, ModuleType):
                found |= self.constant(vars(thing).get(name)) | self.heap.read(StaticVariable(name))
                is_own = True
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
                is_own |= isinstance(member, METHODS) or name in self.heap.names.get(kind, ())
        held = frozenset[Referent]()
        if name in CONTAINER_METHODS or not (is_own or owner.classes):
            found |= Taint(objects=owner.instances)
            held = frozenset(each for each in owner.objects if isinstance(each, Function | type))
        # A list of pieces has a `remove`, also if each piece has one.
        if is_own and (name not in CONTAINER_METHODS or owner.places.isdisjoint(self.heap.mutable)):
            return found
        if name not in CONTAINER_METHODS:  # it may be a field, as of a `SimpleNamespace`
            owner |= owner.item()
        return found | owner._replace(objects=frozenset([LibraryCall(name, held)]), text=None)

    def _attributes_like(self, owner: Taint, pattern: str) -> Taint:
        """All fields, methods and properties whose names fit a pattern such as `move_*`."""
        if "*" not in pattern:
            return self.attribute(owner, pattern)
        kinds = [*owner.classes, *(each for each in owner.objects if isinstance(each, type))]
        bases = (base for kind in kinds for base in kind.__mro__ if is_followed(base))
        names = {n for base in bases for n in members_of(base) if not n.startswith("__")}
        names.update(*(self.heap.names.get(kind, ()) for kind in owner.classes))
        names.update(*(vars(each) for each in owner.objects if isinstance(each, ModuleType)))
        found = [self.attribute(owner, name) for name in fnmatch.filter(sorted(names), pattern)]
        return joined(found)._replace(text=None) if kinds or found else owner.item()

    def _member_of(self, thing: Referent, kind: type, name: str, member: object) -> Taint:
        receiver, is_instance = _receiver(thing), thing is not kind
        if name in ("__class__", "__dict__"):
            return taint_of(kind) if name == "__class__" else self._contents(receiver)
        if isinstance(member, property | cached_property) and is_instance:
            getter = member.fget if isinstance(member, property) else member.func
            return self.call(self.constant(getter), [receiver])
        if isinstance(member, classmethod | staticmethod):
            function = self.constant(member.__func__)
            return function if isinstance(member, staticmethod) else _bound(function, kind)
        if name in getattr(kind, "_member_map_", ()):  # of an enum
            return taint_of(InstanceOf(kind))
        found = self.heap.read(StaticVariable(name))
        found |= self._call_descriptor(member, "__get__", [receiver, taint_of(kind)])
        is_method = isinstance(member, METHODS) or (callable(member) and hasattr(member, "__get__"))
        if not is_method or name in self.heap.names.get(kind, ()):  # a field may hide a method
            found |= self.fields_of(receiver, [name])
        if is_method:
            function = self.constant(member)
            return found | (_bound(function, thing) if is_instance else function)
        if member is None and is_instance and name not in self.heap.names.get(kind, ()):
            return found | self._call_member(thing, kind, "__getattr__", [NOTHING])
        return found if isinstance(member, MemberDescriptorType) else found | self.constant(member)

    def _call_descriptor(self, member: object, name: str, args: Sequence[Taint]) -> Taint:
        if not isfunction(getattr(kind := type(member), name, None)):
            return NOTHING
        self.constant(member)  # so that its own fields are known
        return self._call_member(InstanceOf(kind), kind, name, args)

    def fields_of(self, owner: Taint, names: Iterable[str] | None = None) -> Taint:
        """The values of some fields, or of all."""
        fields = frozenset(
            FieldName(kind, name)
            for kind in owner.classes
            for name in (self.heap.names.get(kind, ()) if names is None else names)
        )
        held = joined(self.heap.current(self.heap.read(field)) for field in fields)
        return Taint(fields | owner.sources, fields, held.objects, inner=held.inner)

    def _contents(self, owner: Taint) -> Taint:
        """All fields as one container. What is written to it may end up in any of them."""
        return self.fields_of(owner)._replace(text=ALL_FIELDS)

    def store(self, owner: Taint, name: str, value: Taint) -> None:
        """The statement `owner.name = value`, whatever the owner is."""
        self.assign(owner, name, value)
        value = value.given(owner.sources | self.conditions)
        for kind in owner.classes:
            self._call_member(InstanceOf(kind), kind, "__setattr__", [Taint(text=name), value])
        if any(isinstance(each, type | ModuleType) for each in owner.objects):
            self.heap.write(StaticVariable(name), value)
        elif not owner.classes:  # an object of a library, such as a `SimpleNamespace`
            self.change(owner, value)

    def assign(self, owner: Taint, name: str, value: Taint) -> None:
        if name == ALL_FIELDS:
            if value.text != ALL_FIELDS:  # or else each field is a copy of the same field
                self.change(self._contents(owner), value.given(owner.sources))
            return
        value = value.given(owner.sources | self.conditions)
        for kind in owner.classes:
            if isinstance(member := _member(kind, name), property):
                self.call(self.constant(member.fset), [_receiver(InstanceOf(kind)), value])
            else:
                self._call_descriptor(member, "__set__", [taint_of(InstanceOf(kind)), value])
                self.heap.write(FieldName(kind, name), value)

    def change(self, container: Taint, by: Taint) -> None:
        """It also matters which container is changed, as with the row in `grid[row][0] = 1`."""
        items = by.copied().given(container.sources | self.conditions)
        for place in container.places:
            added = items.wrapped() if place in container.enclosing else items
            self.heap.write(place, added)
            if isinstance(place, FieldName):
                for alias in self.heap.aliases(place):
                    self.heap.write(alias, added.given(frozenset([place])))

    def advance(self, iterator: Taint, by: Taint) -> None:
        """Take some items from an iterator. How many may depend on anything in `by`."""
        for name in () if self.only_whole else iterator.iterators:
            self.raising |= self.heap.read(name).sources
            if name in iterator.places:
                self.heap.write(name, Taint(by.sources | self.conditions))

    def special(self, names: str, operands: Taint) -> Taint:
        """The operands of an operator, with whatever their special methods may return."""
        found, methods = operands._replace(text=None), [f"__{name}__" for name in names.split()]
        for kind in (kinds := operands.classes):
            thing = InstanceOf(kind)
            for name in methods:
                found |= self._call_member(thing, kind, name, [operands, operands])
            if issubclass(kind, tuple) and not self.only_whole:
                inherited = {name for name in methods if not _own_method(kind, name)}
                if "__getitem__" in methods or inherited & READING_ITEMS:
                    items = self.fields_of(taint_of(thing), getattr(kind, "_fields", ()))
                    found |= items
                    if inherited & READING_ITEMS:
                        kinds += [each for each in items.classes if each not in kinds]
        return found

    def _call_member(
        self,
        thing: Referent,
        kind: type,
        name: str,
        args: Sequence[Taint],
        named: Named = NO_KEYWORDS,
    ) -> Taint:
        if not (member := _own_method(kind, name)):
            return NOTHING
        return self._enter(CodeIn(member.__code__, member), [_receiver(thing), *args], named)

    # Calls

    def call(self, callee: Taint, args: Sequence[Taint], named: Named = NO_KEYWORDS) -> Taint:
        outer, self.conditions = self.conditions, self.conditions | callee.sources
        results = [self._call(each, callee, args, named) for each in callee.objects]
        self.conditions = outer
        unknown = (given | given.item() for given in (*args, *named.values()))  # an `itemgetter`
        return joined(results or unknown).given(callee.sources)

    def call_loosely(self, callee: Taint, given: Taint) -> Taint:
        """A call in which any parameter may get anything that is given."""
        return self.call(callee, [], {"*": given._replace(text=None)})

    def call_for_effect(self, callee: Taint, args: Sequence[Taint]) -> None:
        """A library's function whose result is dropped must be there to change something: its
        object, as in `graph.add_edge(a, b)`, or else its first argument."""
        names = {each.name for each in callee.objects if isinstance(each, LibraryCall)}
        if names - READING_NONE - REPORTING or (names & CHANGING and not callee.places):
            self.change(callee if callee.places or not args else args[0], joined(args))

    def _call(self, thing: Referent, callee: Taint, args: Sequence[Taint], named: Named) -> Taint:
        self._calls += 1
        if self._calls > MOST_CALLS:
            raise SliceUnknown
        match thing:
            case CodeIn():
                is_nested = thing.code is not thing.outermost().__code__
                if is_nested and (callee.instances or callee.inner):
                    named = {**named, "*": _held_by(callee) | named.get("*", NOTHING)}
                return self._enter(thing, args, named)
            case BoundTo(function, owner):
                return self._call(function, callee, [_receiver(owner), *args], named)
            case PartlyApplied(function):
                given = joined([_held_by(callee), *args, *named.values()])
                return self.call_loosely(taint_of(function), given)
            case LibraryCall(name, held):
                receiver = callee._replace(objects=callee.instances | held, text=None)
                return self._call_library(name, receiver, args, named)
            case AttributeGetter(names):
                everything = taint_of(*map(InstanceOf, self.heap.classes))
                found = joined(self._attributes_like(everything, name) for name in names)
                return found | self.call_loosely(found, joined([*args, *named.values()]))
            case InstanceOf(kind):
                return self._call_member(thing, kind, "__call__", args, named)
            case type():
                return self._construct(thing, args, named)
        return NOTHING

    def _enter(self, function: CodeIn, args: Sequence[Taint], named: Named) -> Taint:
        variables = self._parameters(function, args, named)
        key = function, tuple(variables.values()), self.conditions, self.is_caught
        if key not in self._begun:  # a recursive call gets the result of the round before
            self._begun.add(key)
            outer, self.raising = (self.conditions, self.raising, self.is_caught), frozenset()
            try:
                result = Activation(self, function, variables).run()
            except RecursionError:
                raise SliceUnknown from None
            except (NotImplementedError, LookupError, ValueError):
                result = self._by_names(function, joined(variables.values()))
            known, raising = before = self._results.get(key, (NOTHING, frozenset()))
            self._results[key] = known | result, raising | self.raising
            self.heap.has_changed |= self._results[key] != before
            self.conditions, self.raising, self.is_caught = outer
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
        others |= others.wrapped()
        return variables | dict.fromkeys(code.co_varnames[count : count + starred], others)

    def _by_names(self, function: CodeIn, given: Taint) -> Taint:
        """For code that cannot be followed: all that it names may flow into all that it names."""
        named, code = mentions(function.code), function.code
        given |= taint_of(*map(InstanceOf, self.heap.classes))
        parts = [self.variable(function, name) for name in (*named.globals, *code.co_freevars)]
        parts += [self.attribute(joined([given, *parts]), name) for name in named.attributes]
        containers = joined([given, *parts]).item()
        given = Taint(containers.sources, objects=given.instances)
        self.change(containers, given)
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
        if issubclass(kind, Enum):  # it may have no member of that value
            self.raising |= joined(args).sources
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

    def _call_library(
        self, name: str, receiver: Taint, args: Sequence[Taint], named: Named
    ) -> Taint:
        first, given = args[0] if args else receiver, joined([*args, *named.values()])
        match name:
            case "eval" | "exec" | "globals" | "locals":
                raise SliceUnknown
            case "_make":
                kinds = taint_of(*(each for each in first.objects if isinstance(each, type)))
                return self.call_loosely(kinds, joined(args[1:]).item())
            case "type":
                return taint_of(*first.classes).given(first.sources)
            case "__new__":
                made = (InstanceOf(each) for each in first.objects if isinstance(each, type))
                return taint_of(*made) | joined(args[1:]).copied()
            case "setattr" | "__setattr__":
                if len(args) > 1:
                    value = args[-1].given(args[-2].sources)._replace(text=None)
                    owner = receiver if len(args) == 2 else first
                    field = args[-2].text or "*"
                    self.assign(owner, ALL_FIELDS if "*" in field else field, value)
                return NOTHING
            case "vars" if args:
                return self._contents(first)
            case "update" if [each.text for each in args] == [ALL_FIELDS] and not named:
                if receiver.places == first.places:
                    return NOTHING  # as in `new.__dict__.update(self.__dict__)`
            case "getattr" | "hasattr" | "__getattribute__" if len(args) > 1:
                found = joined([self._attributes_like(first, args[1].text or "*"), *args[2:]])
                return found.given(first.sources | args[1].sources)
            case "attrgetter" | "methodcaller":
                paths = (args if name == "attrgetter" else args[:1]) or [NOTHING]
                names = ".".join(path.text or "*" for path in paths).split(".")
                return self._call(AttributeGetter(tuple(names)), receiver, args, named) | given
            case "replace" | "evolve" | "_replace" | "__replace__" if named:
                if (record := first if first.classes else given).classes:
                    return self._fill(Taint(record.sources, objects=record.instances), named)
        return self._call_any_library(name, receiver, args, named)

    def _call_any_library(
        self, name: str, receiver: Taint, args: Sequence[Taint], named: Named
    ) -> Taint:
        """The result depends on all that is given, and may hold any of it."""
        first = args[0] if args else named.get("*", NOTHING)
        if name in UNBOUND_METHODS and not receiver.places:  # as in `dict.get(table, key)`
            receiver |= first
        if name in TAKING_BY_KEY:
            args = [first.unshared(), *args[1:]]
        arguments = joined([*args, *named.values()])
        given = (arguments | receiver).copied()
        self.raising |= given.sources
        if name in READING_ALL or name not in READING_NONE:
            given |= self._contents(given).copied()
        while name in READING_DEEPLY and (deeper := given | self._contents(given)) != given:
            given = deeper
        found = self.special(SPECIAL_METHODS.get(name, USUAL_METHODS), given)
        if name in COMPARING:
            found |= self.special(LOOKING_UP, first.unshared())
        may_make = name in ("map", "starmap", "partial")
        may_call = name in HIGHER_ORDER or name not in READING_NONE
        functions = [
            each
            for each in (arguments.objects if may_call else ())
            if isinstance(each, Function)
            or (isinstance(each, type) and may_make)
            or (isinstance(each, LibraryCall) and each.name in SPECIAL_METHODS)  # as in `key=str`
            or (isinstance(each, LibraryCall) and _changes(each, args))  # as in `map(row.pop, ...)`
        ]
        items = found.item()._replace(objects=found.instances)
        if name == "partial":
            return items | taint_of(*map(PartlyApplied, functions))
        if name not in TAKING_BY_KEY:  # any other may also flatten, as `chain` does
            found |= self.call_loosely(taint_of(*functions), items)
        if name in CHANGING or name in CHANGING_FIRST_ARGUMENT:
            added = arguments.wrapped() if name in ADDING_ONE else arguments
            self.change(receiver if name in CHANGING else first, added | found.unshared())
        self.advance(arguments | receiver, found)
        if name == DEFAULT_DICT.name:
            found |= taint_of(DEFAULT_DICT)
        if "out" in named:
            self.change(named["out"], found)
        if name in SHARING_NOTHING:
            return found.unshared()
        if name in GIVING_AN_ITERATOR:
            return found.copied().as_iterator(name, arguments)
        if name in TAKING_BY_KEY:
            return found.item().taken_from(receiver)
        return found.item() if name in GIVING_AN_ITEM else found.copied()


def _held_by(function: Taint) -> Taint:
    """Its defaults, or the arguments of a `partial`."""
    return function.item()._replace(sources=frozenset(), objects=function.instances)


def _changes(function: LibraryCall, args: Sequence[Taint]) -> bool:
    """Whether a function that is one of these arguments changes its object, or what it gets."""
    is_bound = any(function in each.objects and each.places for each in args)
    return function.name in (CHANGING if is_bound else UNBOUND_METHODS | CHANGING_FIRST_ARGUMENT)


def _member(kind: type, name: str, after: type | None = None) -> object:
    bases = kind.__mro__[kind.__mro__.index(after) + 1 :] if after in kind.__mro__ else kind.__mro__
    return next((members[name] for members in map(members_of, bases) if name in members), None)


def _own_method(kind: type, name: str) -> FunctionType | None:
    """One whose code is followed. It may lie inside a library's decorator."""
    member = _member(kind, name)
    if callable(member) and not (isfunction(member) and is_followed(member)):
        member = unwrap(member)
    return member if isfunction(member) and is_followed(member) else None


def _receiver(thing: Referent) -> Taint:
    """The instances of a class such as `Board(list)` share one place for their items."""
    is_container = isinstance(thing, InstanceOf) and issubclass(thing.kind, MUTABLE)
    return Taint(places=frozenset([thing] * is_container), objects=frozenset([thing]))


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
