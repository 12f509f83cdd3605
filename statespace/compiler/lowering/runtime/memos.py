"""A function that keeps its results in a global dict compiles as if it had `functools.cache`.

The conditions are those of `flat/memos.py`. Here the key must be all of the arguments.
"""

from collections.abc import Callable
from functools import cache
from inspect import CO_GENERATOR
from types import FunctionType
from typing import Any

from statespace.compiler.flat import bookkeeping, memos
from statespace.compiler.flat.values import NotFlat
from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.memory import CURRENT_MEMO
from statespace.compiler.lowering.runtime.sameness import same
from statespace.compiler.lowering.values import Unsupported

INCONSISTENT = f"a memo that gives another result than its function; {memos.ADVICE}"


def _table() -> Any:
    return m.typed(m.register(CURRENT_MEMO), dict)


class MemoOfOneCall:
    """Stands in for the dict. Each call begins with an empty one."""

    def __contains__(self, key: object) -> bool:
        return key in _table()

    def __getitem__(self, key: object) -> object:
        return _table()[key]

    def __setitem__(self, key: object, value: object) -> None:
        _table()[key] = value

    def get(self, key: object, default: object = None) -> object:
        return _table().get(key, default)

    def __bool__(self) -> bool:
        return m.give_up(INCONSISTENT)  # type: ignore[no-any-return]


def cached_version(function: FunctionType) -> Callable[..., Any] | None:
    """Runs while compiling: what to call instead of a function, if it has such a memo."""
    code, scope = function.__code__, function.__globals__
    names = bookkeeping.parameters_of(code)
    for store in bookkeeping.stores_in(code):
        name = store.table.variable
        is_global = store.table.is_global and not store.table.attributes
        is_whole = {*bookkeeping.leaves(store.key)} == {*map(bookkeeping.Reference, names)}
        is_plain = len(names) == code.co_argcount and not code.co_flags & CO_GENERATOR
        if is_global and is_whole and is_plain and not store.as_tuples:
            if type(table := scope.get(name)) is not dict:
                continue
            try:
                memos.require_private(function, store.table, table)
                memos.audit(function, store, table, dict.fromkeys(names), {})
            except NotFlat as problem:
                raise Unsupported(str(problem)) from None
            without_memo = FunctionType(
                code,
                scope | {name: MemoOfOneCall()},
                None,
                function.__defaults__,
                function.__closure__,
            )
            return cache(_run_twice(without_memo))
    return None


def _run_twice(without_memo: FunctionType) -> Callable[..., Any]:
    def run(*args: Any, **named: Any) -> Any:
        outer = m.register(CURRENT_MEMO)
        m.set_register(CURRENT_MEMO, m.run("empty_dict"))
        worked_out = without_memo(*args, **named)
        if _table():
            kept = _table().copy()
            m.require(same(worked_out, without_memo(*args, **named)), INCONSISTENT)
            m.require(same(kept, _table()), INCONSISTENT)  # or a third call might differ
        m.set_register(CURRENT_MEMO, outer)
        return worked_out

    return run
