"""Match the arguments of a call with a function's parameters."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import pairwise

from statespace.compiler.lowering import iteration, library, operators
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.emitter import Emitter, Keywords
from statespace.compiler.lowering.flow import Variables
from statespace.compiler.lowering.values import (
    Const,
    Form,
    Unsupported,
    Value,
    VirtualObject,
    dict_of,
    has_form,
    tuple_of,
)
from statespace.frontend.control_flow import READS, control_flow

MISMATCH = "a call with the wrong arguments"


def with_arguments(
    e: Emitter,
    function: Closure,
    args: Sequence[Value],
    named: Keywords,
    call: Callable[[Variables], Value],
) -> Value:
    """Make a call; or one for each length that a starred argument may have."""
    code = function.code
    if not (args and has_form(args[-1], Form.SPREAD)):
        return call(_bind(e, function, args, named, None))
    *given, spread = args
    assert isinstance(spread, VirtualObject)
    (items,), missing = spread.parts, code.co_argcount - len(given)
    size = e.word(iteration.length_of(e, items))

    def taking(count: int, rest: Value | None = None) -> Value:
        parts = [iteration.part_of(e, items, index) for index in range(count)]
        return call(_bind(e, function, [*given, *parts], named, rest))

    def taking_all() -> Value:
        if not code.co_flags & CO_VARARGS:
            raise Unsupported(MISMATCH)
        rest = operators.subscript(e, items, Const(slice(missing, None))) if missing > 0 else items
        return taking(max(0, missing), rest)

    most = missing - 1 if code.co_flags & CO_VARARGS else missing
    optional = sum(name in function.defaults or name in named for name in code.co_varnames)
    counts = range(most, max(0, missing - optional) - 1, -1)
    return e.choose(((e.test("eq", size, 2 * n), partial(taking, n)) for n in counts), taking_all)


def _bind(
    e: Emitter, function: Closure, args: Sequence[Value], named: Keywords, rest: Value | None
) -> Variables:
    code, named = function.code, dict(named)
    count = code.co_argcount + code.co_kwonlyargcount
    unknown = named.pop("**", None)  # a dict whose keys are only known at run time
    variables = dict(zip(code.co_varnames[: code.co_argcount], args, strict=False))
    for at, name in list(enumerate(code.co_varnames[:count]))[len(variables) :]:
        default = function.defaults.get(name)
        if name in named and at >= code.co_posonlyargcount:
            variables[name] = named.pop(name)
        elif unknown and at >= code.co_posonlyargcount:
            fallback = [default.load(e)] if default else []
            variables[name] = e.run("take_keyword", unknown, Const(name), *fallback)
        elif default:
            variables[name] = default.load(e)
        else:
            raise Unsupported(MISMATCH)
    extra, names = args[code.co_argcount :], iter(code.co_varnames[count:])
    if code.co_flags & CO_VARARGS:
        packed = tuple_of(map(e.published, extra))
        joined = rest and (operators.binary(e, "+", packed, rest) if extra else rest)
        variables[next(names)] = joined or packed
    elif extra:
        raise Unsupported(MISMATCH)
    if code.co_flags & CO_VARKEYWORDS:
        name, keywords = next(names), unknown or dict_of(named)
        if unknown and named:
            e.run("merge_keywords", unknown, e.built(dict_of(named)))
        variables[name] = keywords if _stays_unbuilt(function, name) else e.built(keywords)
    elif named:
        raise Unsupported(MISMATCH)
    elif unknown:
        e.require(e.negated(operators.truth(e, unknown)), MISMATCH)
    return variables


def _stays_unbuilt(function: Closure, name: str) -> bool:
    """Whether a function only passes its `**keywords` on, and so cannot change them."""
    pairs = pairwise(control_flow(function.code).steps)
    uses = [after.op for step, after in pairs if step.op in READS and step.arg == name]
    return library.is_library(function.scope) or set(uses) <= {"dict_merge"}
