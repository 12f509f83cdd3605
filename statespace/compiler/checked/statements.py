"""Questions about Numba's statements, once their types are known."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from numba import types

from statespace.compiler.checked import subset
from statespace.compiler.numba_private import Lower, Signature, numba_ir
from statespace.core.errors import NotCompiled


class StatementReader(Lower):  # type: ignore[misc]
    """Numba's lowering, which can also say what the statement at hand does, and where it is."""

    def _place(self) -> str:
        name, file = self.func_ir.func_id.code.co_name, Path(self.loc.filename).name
        return f"{name} ({file}, line {self.loc.line})"

    def _refuse(self, construct: str) -> NoReturn:
        cause = f"{construct} cannot be checked; do without it, or give Rules checked=False"
        raise NotCompiled(f"{self._place()}: {cause}")

    def _is_word(self, name: str) -> bool:
        return bool(types.unliteral(self.typeof(name)) == types.int64)

    def _signature(self, value: object) -> Signature:
        has_one = isinstance(value, numba_ir.Expr | numba_ir.SetItem | numba_ir.StaticSetItem)
        return self.fndesc.calltypes.get(value) if has_one else None

    def _function(self, value: object) -> object:
        """The operator or the built-in function that an expression applies, if any."""
        if not isinstance(value, numba_ir.Expr):
            return None
        if value.op == "call":
            return subset.callee(self.typeof(value.func.name))
        if value.op == "inplace_binop":
            return value.immutable_fn
        return value.fn if value.op in ("unary", "binop") else None

    def _operands(self, value: numba_ir.Inst) -> list[str]:
        """The variables that a statement or an expression reads. Arguments are in their order."""
        if isinstance(value, numba_ir.Var):
            return [value.name]
        if isinstance(value, numba_ir.Yield):  # the bits do not outlast it
            return sorted(
                self.generator_info.yield_points[value.index].live_vars | {value.value.name}
            )
        if isinstance(value, numba_ir.Expr) and value.op == "call":
            if (value.vararg or value.kws) and self._function(value):
                self._refuse("a starred or keyword argument to a built-in function")
            more = [value.vararg] * bool(value.vararg) + [each for _, each in value.kws]
            return [each.name for each in (*value.args, *more)]
        if isinstance(value, numba_ir.Expr) and value.op in ("binop", "inplace_binop"):
            return [value.lhs.name, value.rhs.name]
        is_reader = isinstance(value, numba_ir.Inst) and not isinstance(value, numba_ir.Del)
        return [each.name for each in value.list_vars()] if is_reader else []

    def _on_ints(self, value: object) -> bool:
        signature = self._signature(value)
        whole = types.Integer | types.Boolean | types.IntEnumMember
        return bool(signature) and all(isinstance(kind, whole) for kind in signature.args)


def is_copy(value: object) -> bool:
    return isinstance(value, numba_ir.Var)


def has_no_value(value: object) -> bool:
    return isinstance(value, numba_ir.Expr) and value.op in ("null", "undef")


def spread(
    steps: list[numba_ir.Assign],
    starts: Callable[[object], bool],
    carries: Callable[[object], bool],
) -> set[str]:
    """The variables set by an expression that `starts` something, or `carries` it from another."""
    found = {step.target.name for step in steps if starts(step.value)}
    sources = [
        (step.target.name, {v.name for v in step.list_vars() if v is not step.target})
        for step in steps
        if carries(step.value)
    ]
    while more := {target for target, names in sources if names & found} - found:
        found |= more
    return found


def subscript_in(value: object) -> tuple[str, str] | None:
    """The variables that hold the container and the index, if an item is read or written."""
    if isinstance(value, numba_ir.SetItem):
        return value.target.name, value.index.name
    if isinstance(value, numba_ir.StaticSetItem):
        return value.target.name, value.index_var.name
    if isinstance(value, numba_ir.Expr) and value.op == "getitem":
        return value.value.name, value.index.name
    if isinstance(value, numba_ir.Expr) and value.op == "static_getitem" and value.index_var:
        return value.value.name, value.index_var.name
    return None
