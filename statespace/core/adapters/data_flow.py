"""Follow values through foreign rules, to find the fields that can decide anything.

A node of a search tree often has a `parent`, a `depth` and a `path`. The rules read these, but only
to work out the same fields of a child. So they are no part of the position.

The analysis is flow-insensitive, and knows fields and methods by name alone. Whatever it does not
understand counts as a decision.
"""

import builtins
import copy
import dataclasses
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from inspect import CO_VARARGS, CO_VARKEYWORDS
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import NamedTuple

import attrs

from statespace.core.bytecode import codes
from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import control_flow, reached


class Use(Enum):
    """Where a value may end up."""

    DECIDES = auto()
    EXTENDED = auto()  # by `+` or `append`, which needs a value but does not look at it
    COMPARED = auto()  # with `==`
    ORDERED = auto()
    WRITTEN = auto()  # as text


class Field(NamedTuple):
    """What an attribute holds as a rule begins, or else what the rule stores in it."""

    name: str
    is_new: bool = False


class Callee(NamedTuple):
    code: CodeType
    bound: int = 0  # how many parameters come before the arguments


class Operand(NamedTuple):
    """A value on the stack: the variables and fields that it is made of, and how it was named."""

    sources: frozenset[Hashable] = frozenset()
    name: str = ""  # of the attribute or the variable
    known: object = None  # a constant or a global
    receiver: frozenset[Hashable] | None = None  # the sources of an attribute's owner


class UnknownStep(Exception):
    """The rules do something that the analysis cannot follow."""


NOTHING, NULL, SLICE = Operand(), Operand(name="<null>"), Operand(known=slice(None))
CLOSURE = 8  # the flag of the step that gives a function its cells
CLASSES = "__class__", "cls", "<class>"  # names for what may be any of the game's classes
ANY_USE = Use.DECIDES, Use.COMPARED, Use.ORDERED, Use.WRITTEN
TESTED = Use.DECIDES, Use.COMPARED

# For a step that only combines values: how many it takes, and how it uses them.
COMBINING: dict[str, tuple[int, tuple[Use, ...]]] = {
    **dict.fromkeys(("get_iter", "unary"), (1, (Use.DECIDES,))),
    **{"list_to_tuple": (1, ()), "convert": (1, (Use.EXTENDED, Use.WRITTEN))},
    **{"format": (2, (Use.EXTENDED, Use.WRITTEN)), "import_name": (2, ())},
}
BUILDING = {"build_tuple": (), "build_list": (), "build_string": (), "build_set": TESTED}
ADDING = {"list_append": (), "list_extend": (Use.DECIDES,), "set_add": TESTED, "set_update": TESTED}
ADDING |= {"dict_update": TESTED, "dict_merge": TESTED}
DROPPING = {"pop": (), "jump_if": (Use.DECIDES,), "jump_unless": (Use.DECIDES,)}
DROPPING |= {"store_global": ANY_USE, "raise": (), "reraise": ()}

# What some built-ins do with their arguments. The result is taken to be made of those.
COPYING = list, tuple, copy.copy, copy.deepcopy
PASSING = enumerate, zip, reversed, iter, next, dict, super, type
INSPECTING = len, isinstance, bool, any, all, range, id  # but not the result of these
CONTAINER_METHODS = {*dir(deque), *dir(list), *dir(dict), *dir(set), *dir(str)} - {*dir(object)}
UNCOMPARING = {"append", "appendleft", "extend", "insert", "pop", "items", "keys", "values", "copy"}
OPERATORS = [f"__{side}{name}__" for name in ("add", "sub", "mul") for side in ("", "r", "i")]


class DataFlow:
    """A graph with an edge wherever a value can go. `owners` are the classes and the modules in
    which the functions may find each other."""

    def __init__(self, functions: Iterable[FunctionType], owners: Sequence[object]) -> None:
        self.edges: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self.loaded, self.called = set[str](), set[CodeType]()
        self.holders: list[tuple[frozenset[Hashable], frozenset[Hashable]]] = []  # and their items
        self.classes = [owner for owner in owners if isinstance(owner, type)]
        bases = [base for kind in self.classes for base in kind.__mro__]
        modules = [owner for owner in owners if isinstance(owner, ModuleType)]
        self._scopes = [vars(owner) for owner in dict.fromkeys([*bases, *modules])]
        for function in dict.fromkeys(functions):
            for code in codes(function.__code__):
                _Frame(self, function, code).run()

    def link(self, sources: Iterable[Hashable], *targets: Hashable) -> None:
        for source in sources:
            self.edges[source].update(targets)

    def members(self, name: str) -> list[object]:
        return [scope[name] for scope in self._scopes if name in scope]

    def uses_of_field(self, name: str) -> set[Use]:
        return {node for node in self._after([Field(name)]) if isinstance(node, Use)}

    def uses_of_objects(self, variables: Iterable[Hashable]) -> set[Use]:
        """Unlike a number, an object can also be put into a list that has other names."""
        earlier = defaultdict[Hashable, set[Hashable]](set)
        for source, targets in self.edges.items():
            for target in targets:
                earlier[target].add(source)
        found, before = self._after(variables), 0
        while before < (before := len(found)):
            for holder, items in self.holders:
                if not found.isdisjoint(items):
                    found |= self._after(reached(holder, earlier))
        return {node for node in found if isinstance(node, Use)}

    def _after(self, nodes: Iterable[Hashable]) -> set[Hashable]:
        return reached(nodes, self.edges)


def variable(code: CodeType, name: str) -> Hashable:
    """The variables of closures go by name alone."""
    return name if name in code.co_cellvars or name in code.co_freevars else (code, name)


def result_of(code: CodeType) -> Hashable:
    return code, "return"


def callees_of(thing: object, is_attribute: bool = False) -> list[Callee]:
    """The code that calling something runs. There is none for a built-in, or behind a decorator."""
    match thing:
        case CodeType():
            return [Callee(thing)]
        case FunctionType():
            return [Callee(thing.__code__, int(is_attribute))]
        case staticmethod():
            return callees_of(thing.__func__)
        case MethodType() | classmethod():
            return [Callee(each.code, 1) for each in callees_of(thing.__func__)]
        case type() if thing.__new__ is object.__new__:
            return [Callee(each.code, 1) for each in callees_of(vars(_definer(thing))["__init__"])]
    return []


def _definer(kind: type) -> type:
    return next(base for base in kind.__mro__ if "__init__" in vars(base))


def _is_among(thing: object, options: Iterable[object]) -> bool:
    return any(thing is option for option in options)


def _joined(operands: Iterable[Operand]) -> Operand:
    return Operand(frozenset().union(*(operand.sources for operand in operands)))


class _Frame:
    """Run one code object on operands, until the stack at each block stays the same."""

    def __init__(self, flow: DataFlow, function: FunctionType, code: CodeType) -> None:
        self._flow, self._function, self._code = flow, function, code
        self._stack: list[Operand] = []

    def run(self) -> None:
        blocks, stacks, waiting = control_flow(self._code).blocks, {0: list[Operand]()}, [0]

        def go_to(offset: int, stack: list[Operand]) -> None:
            if (old := stacks.get(offset)) is not None:
                if len(old) != len(stack):
                    raise UnknownStep
                stack = [self._merged(a, b) for a, b in zip(old, stack, strict=True)]
            if stack != old:
                stacks[offset] = stack
                waiting.append(offset)

        while waiting:
            block = blocks[waiting.pop()]
            self._stack = stack = list(stacks[block.offset])
            if catch := block.catch:
                kept = (stack + [NOTHING] * catch.depth)[: catch.depth]
                go_to(catch.target, kept + [NOTHING] * (1 + catch.pushes_offset))
            for step in block.steps:
                if step.op in ("for_iter", "delegate"):
                    sent = self._take(step.op == "delegate")
                    go_to(step.arg, stack[:-1] + sent)
                    stack.append(_joined(stack[-1:]))
                else:
                    self._execute(step)
                if step.op in ("jump", "jump_if", "jump_unless"):
                    go_to(step.arg, list(stack))
            if block.following is not None:
                go_to(block.following, list(stack))

    def _merged(self, one: Operand, other: Operand) -> Operand:
        if one[:2] == other[:2] and one.known is other.known and one.receiver == other.receiver:
            return one
        self._flow.link([*(one.receiver or ()), *(other.receiver or ())], Use.DECIDES)
        return _joined([one, other])

    def _take(self, count: int, *uses: Use) -> list[Operand]:
        taken = self._stack[len(self._stack) - count :]
        del self._stack[len(self._stack) - count :]
        self._use(taken, *uses)
        return taken

    def _use(self, operands: Iterable[Operand], *targets: Hashable) -> None:
        self._flow.link(_joined(operands).sources, *targets)

    def _execute(self, step: Operation) -> None:
        stack, (op, arg, _) = self._stack, step
        if op in COMBINING:
            stack.append(_joined(self._take(COMBINING[op][0], *COMBINING[op][1])))
        elif op in BUILDING:
            stack.append(_joined(self._take(arg, *BUILDING[op])))
        elif op in ADDING:
            added = self._take(1, *ADDING[op])
            stack[-arg] = _joined([stack[-arg], *added])
        elif op in DROPPING:
            self._take(1, *DROPPING[op])
        elif op not in ("jump", "delete", "make_cell"):
            if not (action := getattr(self, f"_{op}", None)):
                raise UnknownStep
            stack += action(arg) or ()

    # Each of these is named after a step, takes its argument, and returns what it pushes.

    def _null(self, _: None) -> list[Operand]:
        return [NULL]

    def _const(self, value: object) -> list[Operand]:
        sources = [result_of(value)] if isinstance(value, CodeType) else []
        return [Operand(frozenset(sources), known=value)]

    def _copy(self, depth: int) -> list[Operand]:
        return [self._stack[-depth]]

    def _swap(self, depth: int) -> None:
        self._stack[-1], self._stack[-depth] = self._stack[-depth], self._stack[-1]

    def _load(self, name: str) -> list[Operand]:
        return [Operand(frozenset([variable(self._code, name)]), name)]

    _load_and_clear = _load

    def _load_cell(self, name: str) -> list[Operand]:
        own = self._function.__code__
        cells = dict(zip(own.co_freevars, self._function.__closure__ or (), strict=True))
        is_local = any(name in code.co_cellvars for code in codes(own))
        try:
            known = None if is_local else cells[name].cell_contents
        except ValueError:  # it has no value yet
            known = None
        return [self._named(known, name)]

    def _load_global(self, name: str) -> list[Operand]:
        return [self._named(self._function.__globals__.get(name, vars(builtins).get(name)))]

    def _named(self, known: object, *variables: str) -> Operand:
        """A function stands for its results, wherever it goes."""
        results = [result_of(callee.code) for callee in callees_of(known)]
        self._flow.called.update(callee.code for callee in callees_of(known))
        return Operand(frozenset([*results, *variables]), "".join(variables), known)

    def _store(self, name: str) -> None:
        self._use(self._take(1), variable(self._code, name))

    _store_cell = _store

    def _load_attr(self, name: str) -> list[Operand]:
        (owner,) = self._take(1)
        member = getattr(owner.known, name, None) if isinstance(owner.known, type | ModuleType) else 0
        if callable(member):
            self._flow.loaded.add(name)
            self._flow.link([Field(name)], Use.DECIDES)
            return [self._named(member)]
        code, flow = self._code, self._flow
        is_own = owner.name == "".join(code.co_varnames[:1]) and owner.receiver is None
        is_new = is_own and code.co_name in ("__init__", "__post_init__", "__attrs_post_init__")
        flow.loaded.update([] if is_new else [name])
        self._use([owner], Use.EXTENDED if name in ("append", "copy") else Use.DECIDES)
        sources: set[Hashable] = {Field(name, is_new)}
        for member in flow.members(name):
            getter = getattr(member, "fget", None) or getattr(member, "func", member)
            sources |= self._named(getter).sources
            self._pass_to(callees_of(getter), [owner])
        return [Operand(frozenset(sources), name, None, owner.sources)]

    def _load_super_attr(self, name: str) -> list[Operand]:
        self._stack.append(_joined(self._take(3)))
        return self._load_attr(name)

    def _import_from(self, name: str) -> list[Operand]:
        self._stack.append(NOTHING)
        return self._load_attr(name)

    def _store_attr(self, name: str) -> None:
        value, owner = self._take(2)
        self._use([owner], Use.DECIDES)
        self._assign(name, value)
        for member in self._flow.members(name):
            self._pass_to(callees_of(getattr(member, "fset", None)), [owner, value])

    def _assign(self, name: str, value: Operand) -> None:
        self._use([value], Field(name, is_new=True))
        self._flow.link([Field(name, is_new=True)], Field(name))

    def _subscript(self, _: None) -> list[Operand]:
        (key,) = self._take(1, *TESTED)
        is_slice = isinstance(key.known, slice)
        return [_joined(self._take(1, Use.EXTENDED if is_slice else Use.DECIDES))]

    def _build_slice(self, count: int) -> list[Operand]:
        self._take(count, Use.DECIDES)
        return [SLICE]

    def _store_item(self, _: None) -> None:
        (key,) = self._take(1, *TESTED)
        value, container = self._take(2, Use.DECIDES)
        self._flow.holders.append((container.sources, key.sources | value.sources))

    def _delete_item(self, _: None) -> None:
        self._take(2, *TESTED)

    def _binary(self, symbol: str) -> list[Operand]:
        a, b = operands = self._take(2)
        if symbol == "%" and isinstance(a.known, str):
            self._use([b], Use.EXTENDED, Use.WRITTEN)
        elif symbol.rstrip("=") in ("+", "-", "*"):
            self._use(operands, Use.EXTENDED)
        else:
            self._use(operands, *TESTED, *[Use.WRITTEN] * symbol.startswith("%"))
        if symbol.endswith("="):  # it may change a list that has other names
            self._use([b], Use.DECIDES)
            self._flow.holders.append((a.sources, b.sources))
        for member in (each for name in OPERATORS for each in self._flow.members(name)):
            self._pass_to(callees_of(member), [_joined(operands)] * 2)
        return [_joined(operands)]

    def _test(self, count: int, *uses: Use) -> list[Operand]:
        self._take(count, Use.DECIDES, *uses)
        return [NOTHING]

    def _compare(self, symbol: str) -> list[Operand]:
        return self._test(2, Use.COMPARED, *[Use.ORDERED] * (symbol not in ("==", "!=")))

    def _contains(self, _: None) -> list[Operand]:
        return self._test(2, Use.COMPARED)

    def _is(self, _: None) -> list[Operand]:
        return self._test(2)

    def _not(self, _: None) -> list[Operand]:
        return self._test(1)

    _to_bool = _check_exc_match = _not

    def _push_exc_info(self, _: None) -> list[Operand]:
        return [NOTHING]

    def _build_map(self, count: int) -> list[Operand]:
        parts = self._take(2 * count)
        self._use(parts[::2], *TESTED)
        return [_joined(parts)]

    def _build_const_key_map(self, count: int) -> list[Operand]:
        return [_joined(self._take(count + 1))]

    def _map_add(self, depth: int) -> None:
        entry = self._build_map(1)
        self._stack[-depth] = _joined([self._stack[-depth], *entry])

    def _unpack_sequence(self, count: int) -> list[Operand]:
        return [_joined(self._take(1, Use.DECIDES))] * count

    def _unpack_starred(self, counts: tuple[int, int]) -> list[Operand]:
        return self._unpack_sequence(sum(counts) + 1)

    def _return(self, _: None) -> None:
        self._use(self._take(1), result_of(self._code))

    def _yield(self, _: None) -> list[Operand]:
        self._return(None)
        return [NOTHING]

    def _make_function(self, _: None) -> None:
        """The code stands for the function."""

    def _set_function_attribute(self, flag: int) -> list[Operand]:
        given, function = self._take(2)
        self._use([given] * (flag != CLOSURE), *ANY_USE)
        return [function]

    def _call_starred(self, _: None) -> list[Operand]:
        return [_joined(self._take(4, *ANY_USE))]

    def _call(self, shape: tuple[int, tuple[str, ...]]) -> list[Operand]:
        count, names = shape
        callee, *args = [each for each in self._take(count + 2) if each is not NULL]
        named = dict(zip(names, args[len(args) - len(names) :], strict=True))
        given, result = args[: len(args) - len(names)], _joined([callee])
        is_method = callee.receiver is not None
        members = self._flow.members(callee.name) if is_method else [callee.known]
        if _is_among(callee.known, (dataclasses.replace, attrs.evolve)):
            return [self._replaced(given, named)]
        if callee.name in CLASSES:
            members = list(self._flow.classes)
        callees = [callees_of(member, is_method) for member in members]
        for each in callees:
            self._pass_to(each, given, named)
        if is_method and any(len(args) >= code.co_argcount for each in callees for code, bound in each if bound):
            self._use(args, *ANY_USE)  # its owner may be a class, which binds nothing
        made = [
            variable(code, code.co_varnames[0])
            for member, each in zip(members, callees, strict=True)
            for code, _ in each
            if isinstance(member, type) and code.co_argcount
        ]
        self._use([callee] * (not all(callees) or not callees), Use.DECIDES)
        if is_method:
            self._flow.link([Field(callee.name)], Use.DECIDES)
        is_own = callee.name in CLASSES or all(callees)
        if callees and is_own and not (is_method and callee.name in CONTAINER_METHODS):
            return [Operand(result.sources.union(made))]
        built_in = self._call_built_in(callee, args)
        return [built_in._replace(sources=built_in.sources.union(result.sources, made))]

    def _call_built_in(self, callee: Operand, args: list[Operand]) -> Operand:
        if callee.receiver is not None:
            owner = Operand(callee.receiver)
            self._use([owner], *(() if callee.name in UNCOMPARING else ANY_USE))
            self._use(args, *((Use.DECIDES,) if callee.name in UNCOMPARING else ANY_USE))
            self._flow.holders.append((owner.sources, _joined(args).sources))
            return _joined([owner, *args])
        if _is_among(callee.known, COPYING):
            self._use(args, Use.EXTENDED)
        elif callee.known is str:
            self._use(args, Use.EXTENDED, Use.WRITTEN)
        else:
            is_harmless = _is_among(callee.known, (*PASSING, *INSPECTING))
            self._use(args, *((Use.DECIDES,) if is_harmless else ANY_USE))
        result = NOTHING if _is_among(callee.known, INSPECTING) else _joined(args)
        return result._replace(name="<class>") if callee.known is type else result

    def _replaced(self, given: list[Operand], changes: dict[str, Operand]) -> Operand:
        """`replace` gives a constructor the old fields, but for some changes."""
        self._use(given, Use.DECIDES)
        for code, _ in (each for kind in self._flow.classes for each in callees_of(kind)):
            for name in code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]:
                self._flow.loaded.update([name, f"_{name}"])
                old = Operand(frozenset([Field(name), Field(f"_{name}")]))
                self._use([changes.get(name, old)], variable(code, name))
        return _joined(given)

    def _pass_to(
        self, callees: list[Callee], args: list[Operand], named: dict[str, Operand] | None = None
    ) -> None:
        for code, bound in callees:
            names = code.co_varnames[bound : code.co_argcount]
            if code.co_flags & (CO_VARARGS | CO_VARKEYWORDS):
                self._use([*args, *(named or {}).values()], *ANY_USE)
            for name, operand in [*zip(names, args, strict=False), *(named or {}).items()]:
                self._use([operand], variable(code, name))
