"""Run a function that keeps its results in a global dict, as if it kept none.

That is exact if the key decides the result, if a call that finds its result gives the same as one
that works it out, and if what the dict holds already is right. Each is proved or guarded here.
"""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from attrs import Factory, define

from statespace.compiler.flat import bookkeeping, objects
from statespace.compiler.flat.bookkeeping import Key, Reference, Store
from statespace.compiler.flat.comparisons import equal, truth
from statespace.compiler.flat.containers import class_of, dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.values import (
    FlatObject,
    NotFlat,
    Placeholder,
    Value,
    Variable,
    is_constant,
)
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import instance

Variables = dict[str, Value]

ADVICE = "use functools.cache"


class MemoEntry:
    """Stands in for the dict during one call. The partial evaluator runs these methods."""

    def __init__(self, key: object) -> None:
        self.key, self.is_there, self.value = key, False, None

    def __contains__(self, key: object) -> bool:
        if not key == self.key:  # since `!=` may be another method
            raise ValueError
        return self.is_there

    def __getitem__(self, key: object) -> object:
        if key not in self:
            raise KeyError
        return self.value

    def __setitem__(self, key: object, value: Any) -> None:
        self.__contains__(key)
        self.is_there, self.value = True, value

    def get(self, key: object, default: object = None) -> object:
        return self.value if key in self else default

    def __bool__(self) -> bool:
        raise ValueError


@define
class _Audit:
    constants: dict[Reference, Any]  # the arguments that are not in the key
    checked: dict[Any, Any] = Factory(dict)  # the entries that are known to be right


_audits: WeakKeyDictionary[FunctionType, _Audit] = WeakKeyDictionary()


def memo_of(e: Context, function: FunctionType, variables: Variables) -> tuple[Store, Any] | None:
    """The statement with which a function stores into a dict that outlives it, and that dict."""
    for store in bookkeeping.stores_in(function.__code__):
        scope = function.__globals__ if store.table.is_global else variables
        if store.table.variable in scope:
            with suppress(NotFlat):
                if type(table := _fetched(e, store.table, scope)) is dict:
                    return store, table
    return None


def call_without_memo(
    e: Context,
    function: FunctionType,
    variables: Variables,
    memo: tuple[Store, Any],
    run: Callable[[], Value],
) -> Value:
    store, table = memo
    require_private(function, store.table, table)
    audit(function, store, table, variables, _constants(e, function, store, variables))
    entry = e.call(MemoEntry, _key(e, store.key, store, variables))
    outer, began_at, oldest = e.stand_ins, entry.born_at, e.oldest_written
    e.stand_ins, e.oldest_written = outer | {id(table): entry}, began_at
    try:
        worked_out = run()
        kept = objects.frozen(e, objects.attribute(e, entry, "value"))
        stores = len(entry.fields["value"].history)
        found = e.provided(truth(e, objects.attribute(e, entry, "is_there")), run, worked_out)
    finally:
        e.stand_ins = outer
    if e.oldest_written < began_at:
        raise NotFlat(f"a function with a memo that also changes its arguments; {ADVICE}")
    e.oldest_written = oldest
    was_kept = truth(e, objects.attribute(e, entry, "is_there"))
    e.provided(was_kept, lambda: e.fail_if(e.ir.negated(equal(e, worked_out, found))))
    if len(entry.fields["value"].history) > stores:  # as in a count of visits, which is no memo
        e.fail_if(e.ir.negated(equal(e, kept, objects.attribute(e, entry, "value"))))
    return worked_out


def _fetched(e: Context, reference: Reference, scope: Variables) -> Value:
    value = scope[reference.variable]
    value = objects.read(e, value) if isinstance(value, Variable) else value
    for name in reference.attributes:
        value = objects.attribute(e, value, name)
    return value


def _key(e: Context, key: Key, store: Store, variables: Variables) -> Value:
    if isinstance(key, list):
        return sequence(e, tuple, dense(_key(e, part, store, variables) for part in key))
    value = _fetched(e, key, variables)
    return e.call(tuple, value) if key in store.as_tuples else value


def require_private(function: FunctionType, reference: Reference, table: object) -> None:
    scope = function.__globals__
    names = [*reference.attributes[-1:], *(name for name in scope if scope[name] is table)]
    if not all(bookkeeping.is_private(name, scope, function.__code__) for name in names):
        raise NotFlat(f"a memo, {names[0]}, that several functions use; {ADVICE}")


def _constants(
    e: Context, function: FunctionType, store: Store, variables: Variables
) -> dict[Reference, Any]:
    """What the function reads of its arguments, beyond its key. None of that may vary."""
    covering, constants = [*bookkeeping.leaves(store.key), store.table], {}
    parameters = bookkeeping.parameters_of(function.__code__)
    for used in bookkeeping.references_in(function.__code__):
        if used.is_global or used.variable not in parameters:
            continue
        for reference, value in _inputs(e, Reference(used.variable), variables, used, covering):
            if not is_constant(value):
                name = ".".join((reference.variable, *reference.attributes))
                raise NotFlat(f"a memo whose key leaves out {name}; {ADVICE}")
            constants[reference] = value
    return constants


def _inputs(
    e: Context, root: Reference, variables: Variables, used: Reference, covering: list[Reference]
) -> list[tuple[Reference, Value]]:
    """The argument, or else those of its fields, that one use may read and the key lacks."""
    if any(each.covers(used) for each in covering):
        return []
    if not (names := _fields(value := variables[root.variable])):
        return [(root, value)]
    read = [name for name in names if name in used.attributes[:1]] or names
    fields = [root._replace(attributes=(name,)) for name in read]
    return [
        (field, _fetched(e, field, variables))
        for field in fields
        if not any(each.covers(field) for each in covering)
    ]


def _fields(value: Value) -> list[str]:
    if isinstance(value, FlatObject):
        cells = value.fields.items()
        return [name for name, cell in cells if cell.history[-1][1] is not Placeholder.UNBOUND]
    return [] if is_constant(value) else list(getattr(getattr(value, "cls", None), "_fields", ()))


def audit(
    function: FunctionType,
    store: Store,
    table: dict[Any, Any],
    variables: Variables,
    constants: dict[Reference, Any],
) -> None:
    """Work out anew, in Python, each result that the dict holds already."""
    known = _audits.setdefault(function, _Audit(constants))
    if not classes.is_same(known.constants, constants):
        raise NotFlat(f"a memo whose key leaves out an argument that differs by call; {ADVICE}")
    entries = dict(table)
    try:
        for key, value in entries.items():
            if known.checked.get(key, known) is not value:
                table.clear()
                _call_for(function, constants | _bound_to(store.key, key), variables)
                if not classes.is_same(table[key], value):
                    raise ValueError
                known.checked[key] = value
    except Exception:
        raise NotFlat(f"a memo that holds what its function would not give; {ADVICE}") from None
    finally:
        table.clear()
        table.update(entries)


def _bound_to(key: Key, value: Any) -> dict[Reference, Any]:
    if isinstance(key, Reference):
        return {key: value}
    pairs = zip(key, value, strict=True)
    return {leaf: x for part, each in pairs for leaf, x in _bound_to(part, each).items()}


def _call_for(function: FunctionType, given: dict[Reference, Any], variables: Variables) -> None:
    """Call a function with arguments that have only what is given, and are else like these."""

    def argument(name: str) -> Any:
        fields = {r.attributes: x for r, x in given.items() if r.variable == name}
        if () in fields or is_constant(variables[name]):
            return fields.get((), variables[name])
        if not _fields(variables[name]):  # so the function does not use it
            return None
        cls: Any = class_of(variables[name])
        if issubclass(cls, tuple):
            return tuple.__new__(cls, [fields.get((field,)) for field in cls._fields])
        return instance(cls, [field for (field,) in fields], (), list(fields.values()))

    code = function.__code__
    names = bookkeeping.parameters_of(code)
    rest = names[code.co_argcount + code.co_kwonlyargcount :]
    keywords = {name: argument(name) for name in names[code.co_argcount :] if name not in rest}
    function(
        *map(argument, names[: code.co_argcount]),
        *(x for n in rest for x in argument(n)),
        **keywords,
    )
