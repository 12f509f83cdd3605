"""Run one call of a function on taints in place of values, along all of its paths."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from inspect import CO_GENERATOR
from types import CodeType
from typing import NamedTuple, Protocol

from statespace.core.slicing.control_dependence import control_dependence
from statespace.core.slicing.taints import (
    DEFAULT_DICT,
    NOTHING,
    AbstractHeap,
    CodeIn,
    FieldName,
    LibraryCall,
    SuperOf,
    Taint,
    joined,
    taint_of,
)
from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import BasicBlock, control_flow

Conditions = frozenset[FieldName]

NULL = Taint(text="\0")
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor"
LOOKING_UP = "eq hash"  # the special methods that a set or a dict calls on a key
# How many values a step takes to make one, and the special methods that it may call on them.
OPERATORS = {
    "subscript": (2, "getitem missing index"),
    "binary": (2, " ".join(f"{name} r{name} i{name}" for name in ARITHMETIC.split())),
    "unary": (1, "neg pos invert"),
    "compare": (2, "eq ne"),  # with `ORDERING` for `<` and the like
    "contains": (2, f"contains iter getitem {LOOKING_UP}"),
    "is": (2, ""),
    "not": (1, "bool len"),
    "to_bool": (1, "bool len"),
    "convert": (1, "str repr"),
    "format": (2, "str repr format"),
    "get_iter": (1, "iter next getitem"),
    "list_to_tuple": (1, ""),
}
ORDERING = "lt le gt ge eq"
JOINING = "+", "*", "|"  # the operators whose result may share items with its operands
PARTIAL = "/", "//", "%", "**", "<<", ">>"  # the operators that refuse some numbers
MAKING_MUTABLE = {LibraryCall(name) for name in ("list", "set", "dict", "deque", "sorted")}
MISUSES = {"TypeError", "AttributeError"}  # nearly any step can raise these, as on None
EXCEPTIONS = "exceptions"  # the place in the heap for all that is raised
ITEMS_ADDED = {"list_append", "list_extend", "set_add", "set_update", "dict_update", "dict_merge"}
TESTS = {"get_len", "match_sequence", "match_mapping", "match_keys"}  # these leave their operands


class Meanings(Protocol):
    """What an activation needs from the analysis as a whole."""

    heap: AbstractHeap
    only_whole: bool
    tested: set[str]
    conditions: Conditions  # on which it depends whether the present step runs
    raising: Conditions  # on which it depends whether an exception has been raised
    is_caught: bool  # whether some caller may catch an exception of the present step

    def variable(self, function: CodeIn, name: str) -> Taint: ...
    def module(self, function: CodeIn, name: str) -> Taint: ...
    def attribute(self, owner: Taint, name: str) -> Taint: ...
    def store(self, owner: Taint, name: str, value: Taint) -> None: ...
    def fields_of(self, owner: Taint, names: Iterable[str] | None = None) -> Taint: ...
    def special(self, names: str, operands: Taint) -> Taint: ...
    def change(self, container: Taint, by: Taint) -> None: ...
    def advance(self, iterator: Taint, by: Taint) -> None: ...
    def call_for_effect(self, callee: Taint, args: Sequence[Taint]) -> None: ...
    def call_loosely(self, callee: Taint, given: Taint) -> Taint: ...
    def call(
        self, callee: Taint, args: Sequence[Taint], named: Mapping[str, Taint] = ...
    ) -> Taint: ...


class TaintFrame(NamedTuple):
    stack: list[Taint]
    variables: dict[str, Taint]

    def __or__(self, other: "TaintFrame") -> "TaintFrame":
        stack = [a | b for a, b in zip(self.stack, other.stack, strict=True)]
        merged = {name: v | self.variables.get(name, v) for name, v in other.variables.items()}
        return TaintFrame(stack, self.variables | merged)


class Activation:
    """`run` raises an exception if it meets a step that it does not know."""

    def __init__(self, meanings: Meanings, function: CodeIn, variables: dict[str, Taint]) -> None:
        self._meanings, self._heap, self._function = meanings, meanings.heap, function
        self._receiver = next(iter(variables.values()), NOTHING)
        # A helper that copies a list makes one container for the board, and another for a history.
        self._context = function.code, joined(variables.values()).sources
        self._entries = {0: TaintFrame([], variables)}
        self._stack: list[Taint] = []
        self._variables, self._result = variables, NOTHING
        self._iterators = NOTHING  # those that it has used
        self._catches_misuse = not MISUSES.isdisjoint(function.code.co_names)

    def run(self) -> Taint:
        """What the call returns or yields."""
        meanings, code = self._meanings, self._function.code
        outer, raising, is_caught = meanings.conditions, meanings.raising, meanings.is_caught
        blocks, dependence = control_flow(code).blocks, control_dependence(code, is_caught)
        conditions, before = dict.fromkeys(blocks, outer), None
        while before != (before := (dict(self._entries), dict(conditions))):
            for at, block in blocks.items():
                if at in self._entries:
                    ways = dependence.successors[at]
                    has_handler = bool(block.catch and block.catch.target in ways)
                    meanings.conditions, meanings.raising = conditions[at], frozenset()
                    meanings.is_caught = is_caught or has_handler
                    test = self._run_block(block, ways) | conditions[at]
                    if has_handler:  # an exception also skips the rest of this block
                        test |= meanings.raising
                        conditions[at] |= meanings.raising
                    elif block.always_raises:  # whatever goes into its message
                        meanings.raising = conditions[at]
                    raising |= meanings.raising | (test if {*block.targets} - {*ways} else set())
                    for governed in dependence.governed.get(at, ()):
                        conditions[governed] |= test
        meanings.conditions, meanings.raising, meanings.is_caught = outer, raising, is_caught
        if not code.co_flags & CO_GENERATOR:
            return self._result
        # A generator runs, and may raise an exception, only where and as far as it is consumed.
        meanings.advance(self._iterators, self._result)
        self._heap.write(exceptions := (EXCEPTIONS, self._context), Taint(raising))
        return self._result.as_iterator(exceptions, self._iterators)

    def _run_block(self, block: BasicBlock, ways: list[int]) -> Conditions:
        """Returns the fields on which the choice of the next block depends."""
        entry = self._entries[block.offset]
        self._stack, self._variables = list(entry.stack), dict(entry.variables)
        test, previous, stacks = NOTHING, "", dict[int, list[Taint]]()
        for number, step in enumerate(block.steps):
            following = block.steps[number + 1].op if number + 1 < len(block.steps) else ""
            if step.op in ("jump_if", "jump_unless"):
                test = self._meanings.special("bool len", self._stack.pop())
            elif step.op in ("for_iter", "delegate"):
                test = self._take(1 + (step.op == "delegate"))[0]
                self._meanings.advance(test, NOTHING)
                stacks[step.arg] = self._stack + [NOTHING] * (step.op == "delegate")
                self._stack += [test, test.item()]
            elif (step.op, following) == ("build_tuple", "unpack_sequence"):
                self._stack += self._take(step.arg)[::-1]  # as in `a, b, c, d = w, x, y, z`
            elif (previous, step.op) != ("build_tuple", "unpack_sequence"):
                site = self._context, block.offset, number
                made = self._execute(step, previous, following, site)
                self._stack += [self._given(each) for each in made]
                if self._catches_misuse:
                    self._meanings.raising |= joined(made).sources
            previous = step.op
        if catch := block.catch:
            kept = (entry.stack + self._stack[len(entry.stack) :])[: catch.depth]
            stacks[catch.target] = [
                *kept,
                *[NOTHING] * catch.pushes_offset,
                self._heap.read(EXCEPTIONS),
            ]
            self._variables = (entry._replace(stack=[]) | TaintFrame([], self._variables)).variables
        for way in ways:
            frame = TaintFrame(stacks.get(way, self._stack), self._variables)
            self._entries[way] = self._entries.get(way, frame) | frame
        return test.sources

    def _given(self, taint: Taint) -> Taint:
        return taint if taint is NULL else taint.given(self._meanings.conditions)

    def _take(self, count: int) -> list[Taint]:
        taken = self._stack[len(self._stack) - count :]
        del self._stack[len(self._stack) - count :]
        return taken

    def _execute(
        self, step: Operation, previous: str, following: str, site: Hashable
    ) -> list[Taint]:
        """Take a step's operands off the stack, and return what it pushes."""
        meanings, stack, op, arg = self._meanings, self._stack, step.op, step.arg
        if op in OPERATORS:
            return [self._operate(step, previous, site)]
        if op.startswith("build_"):
            count = 2 * arg if op == "build_map" else arg + (op == "build_const_key_map")
            parts = self._take(count)
            if op in ("build_list", "build_set", "build_map", "build_const_key_map"):
                self._heap.mutable.add(site)
            made = self._items(op, parts).wrapped(site)
            return [_starting_with(parts[0], made) if op == "build_string" else made]
        if op in ITEMS_ADDED or op == "map_add":
            items = self._items(op, self._take(1 + (op == "map_add")))
            stack[-arg] |= items.wrapped() if op.endswith(("append", "add")) else items.copied()
            return []
        if op in TESTS:
            return [joined(stack[-2:]).copied() if op == "match_keys" else stack[-1]]
        match op:
            case "const":
                if isinstance(arg, CodeType):
                    return [taint_of(CodeIn(arg, self._function.outermost()))]
                return [Taint(text=arg) if isinstance(arg, str) else NOTHING]
            case "null":
                return [NULL]
            case "load" | "load_and_clear":
                return [self._load(self._variables.get(arg, NOTHING), (self._context, arg))]
            case "load_cell" | "load_global":
                place = self._function.place_of(arg)
                return [self._load(meanings.variable(self._function, arg), place)]
            case "store":
                self._variables[arg] = self._given(stack.pop())
            case "store_cell" | "store_global":
                self._heap.write(self._function.place_of(arg), self._given(stack.pop()))
            case "make_cell":
                self._heap.write(self._function.place_of(arg), self._variables.get(arg, NOTHING))
            case "load_attr":
                meanings.raising |= stack[-1].sources  # the owner may be None
                return [meanings.attribute(stack.pop(), arg)]
            case "load_super_attr":
                _, definer, receiver = self._take(3)
                return [meanings.attribute(_super(definer, receiver), arg)]
            case "store_attr":
                value, owner = self._take(2)
                meanings.store(owner, arg, value)
            case "store_item" | "delete_item":
                *item, container, key = self._take(2 + (op == "store_item"))
                meanings.special("setitem delitem", joined([*item, container, key]))
                meanings.raising |= container.sources | key.sources
                added = joined(item)  # one that is put back, as by `+=`, is not the container
                added = added._replace(places=added.places - (added.enclosing & container.places))
                added = added if previous == "build_slice" else added.wrapped()
                meanings.change(container, added | meanings.special(LOOKING_UP, key).unshared())
            case "unpack_sequence" | "unpack_starred":
                return self._unpack(stack.pop(), arg if op == "unpack_sequence" else sum(arg) + 1)
            case "match_class":
                subject, kind, _ = self._take(3)
                return [subject | meanings.fields_of(subject) | kind]
            case "call":
                return [_made_at(site, self._call(arg[0], arg[1], site, following == "pop"))]
            case "call_starred":
                first, second, *given = self._take(4)
                callee = joined(each for each in (first, second) if each is not NULL)
                arguments = joined(given).item()
                if following == "pop":
                    meanings.call_for_effect(callee, [arguments])
                return [_made_at(site, meanings.call_loosely(callee, arguments))]
            case "set_function_attribute":
                defaults, function = self._take(2)
                held = Taint(defaults.sources, objects=defaults.instances, inner=defaults.inner)
                return [function | held if arg < 4 else function]
            case "return" | "yield":
                value = self._given(stack.pop())
                self._result |= value if op == "return" else value.wrapped()
                return [NOTHING]
            case "copy":
                return [stack[-arg]]
            case "swap":
                stack[-1], stack[-arg] = stack[-arg], stack[-1]
            case "pop" | "check_exc_match":
                stack.pop()
                return [NOTHING] * (op != "pop")
            case "push_exc_info":
                return [stack[-1]]
            case "raise":
                self._heap.write(EXCEPTIONS, stack[-1])
            case "import_name":
                self._take(2)
                return [meanings.module(self._function, arg)]
            case "import_from":
                return [meanings.attribute(stack[-1], arg)]
            case "unsupported" if arg == "a with statement":
                return [meanings.special("enter exit", stack.pop())] * 2
            case "unsupported" if arg in ("a bare raise", "an exception in a with statement"):
                return [NOTHING] * (arg != "a bare raise")
            case "jump" | "delete" | "make_function" | "reraise":
                pass
            case _:
                raise NotImplementedError(step)
        return []

    def _load(self, value: Taint, variable: Hashable) -> Taint:
        """An iterator with a name may be used again, and then it matters how far it has got."""
        if value.iterators:
            value |= Taint(places=frozenset([variable]), iterators=frozenset([variable]))
            self._meanings.advance(value, NOTHING)
            self._iterators |= value
        return self._heap.current(value)

    def _items(self, op: str, items: list[Taint]) -> Taint:
        """What goes into a new container, with all that a set or a dict reads of its keys."""
        keys = items if "set" in op else items[::2] if op in ("build_map", "map_add") else []
        return joined([*items, *(self._meanings.special(LOOKING_UP, key) for key in keys)])

    def _operate(self, step: Operation, previous: str, site: Hashable) -> Taint:
        meanings, (count, methods) = self._meanings, OPERATORS[step.op]
        operands = self._take(count)
        if step.op == "compare" and step.arg not in ("==", "!="):
            methods = ORDERING
        if step.op == "subscript":  # a change to an item is none to its key
            operands[1] = meanings.special(LOOKING_UP, operands[1]).unshared()
        result = meanings.special(methods, joined(operands))
        if step.op == "subscript" or (step.op == "binary" and step.arg.rstrip("=") in PARTIAL):
            meanings.raising |= result.sources
        if step.op == "contains":
            meanings.advance(operands[1], result)
        may_insert = step.op == "subscript" and DEFAULT_DICT in operands[0].objects
        if may_insert and not meanings.only_whole:
            meanings.change(operands[0], operands[1])
        if step.op == "subscript" and meanings.only_whole and previous in ("const", "build_slice"):
            result = result._replace(sources=frozenset())
        if step.op == "compare" or step.arg == "%":
            meanings.tested |= {each.name for each in result.places if isinstance(each, FieldName)}
        if step.op == "subscript" and previous != "build_slice":
            return result.item().taken_from(operands[0])
        if step.op in ("subscript", "get_iter", "list_to_tuple"):
            return result
        if step.op != "binary":
            return Taint(result.sources)
        left, is_joining = operands[0], step.arg.removesuffix("=") in JOINING
        made = (result if is_joining else result.unshared()).copied(site)
        if step.arg.endswith("="):  # a list is extended in place, so its other names see that
            numbers = {p for p in left.places if isinstance(p, FieldName)} - self._heap.mutable
            changed = Taint(left.sources, left.places - numbers, enclosing=left.enclosing)
            meanings.change(changed, operands[1])
            made |= changed
        return _starting_with(left, made) if step.arg == "+" else made

    def _unpack(self, whole: Taint, count: int) -> list[Taint]:
        """A named tuple's items are its fields."""
        meanings = self._meanings
        meanings.raising |= whole.sources
        if meanings.only_whole:
            whole = whole._replace(sources=frozenset())
        rows = [getattr(kind, "_fields", ()) for kind in whole.classes]
        if not rows or any(len(row) != count for row in rows):
            return [meanings.special("iter getitem", whole).item()] * count
        columns = reversed(list(zip(*rows, strict=True)))
        return [whole.item() | meanings.fields_of(whole, names) for names in columns]

    def _call(
        self, count: int, keywords: tuple[str, ...], site: Hashable, is_discarded: bool
    ) -> Taint:
        callee, *args = [each for each in self._take(count + 2) if each is not NULL]
        if LibraryCall("super") in callee.objects:
            own = self._meanings.variable(self._function, "__class__"), self._receiver
            return _super(*(args or own))
        if not MAKING_MUTABLE.isdisjoint(callee.objects):
            self._heap.mutable.add(site)
        if is_discarded:
            self._meanings.call_for_effect(callee, args)
        split = len(args) - len(keywords)
        named = dict(zip(keywords, args[split:], strict=True))
        return self._meanings.call(callee, args[:split], named)


def _made_at(site: Hashable, result: Taint) -> Taint:
    """The result of a call, which may be a new container."""
    return result._replace(text=None) | Taint(places=frozenset([site]))


def _starting_with(start: Taint, whole: Taint) -> Taint:
    """As in `"move_" + way`, which names only some attributes. A star stands for the rest."""
    return whole._replace(text=f"{start.text}*") if (start.text or "").isidentifier() else whole


def _super(definer: Taint, receiver: Taint) -> Taint:
    return receiver | taint_of(
        *(SuperOf(kind) for kind in definer.objects if isinstance(kind, type))
    )
