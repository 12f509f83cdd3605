"""What each step of the normal form of bytecode does. Methods are named after them."""

import builtins
import pickle
import sys
import time
import uuid
from enum import Enum
from itertools import dropwhile
from types import CodeType, NoneType
from typing import TypeVar

from statespace.compiler.flat.bookkeeping import TALLIES, is_counter, is_plain_attribute
from statespace.compiler.lowering import attributes, bags, classes, iteration, library, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.closures import UNASSIGNED, AnyCell, Cell, Closure, new_cell
from statespace.compiler.lowering.emitter import Slots
from statespace.compiler.lowering.flow import Flow
from statespace.compiler.lowering.values import (
    ANY,
    NONE,
    UNBOUND,
    Const,
    Form,
    Type,
    Unreachable,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    dict_of,
    entries_of,
    has_form,
    tuple_of,
)
from statespace.compiler.lowering.work_lists import BUILT_INS
from statespace.frontend.bytecode import Operation

T = TypeVar("T")

NULL = Const(object())  # beside a callable on the stack
# What these give differs from run to run, but it may be stored where nothing reads it.
STAMPS = id, time.time, time.perf_counter, time.monotonic, time.process_time, uuid.uuid4
GATHERING: dict[tuple[type | None, str], str] = {
    (list, "append"): "gather",
    (list, "extend"): "gather_all",
    (list, "+="): "gather_all",
    (set, "add"): "gather",
    (set, "update"): "gather_sources",
}


def _as_it_is(value: T) -> T:
    return value


class Frame(Flow):
    def execute(self, step: Operation) -> None:
        result = getattr(self, f"do_{step.op}")(step)
        if result is not None:
            self.stack.append(result)

    def pop(self) -> Value:
        return self.settled(self.pop_unbuilt())

    def pop_unbuilt(self) -> Value:
        return self.e.published(self.stack.pop())

    def pop_bag(self) -> Value:
        """For an instruction that passes a value on."""
        return self.kept(self.stack.pop())

    def peek(self) -> Value:
        """For an instruction that needs no order of a value's items."""
        return bags.peek(self.e, self.settled(self.stack.pop()))

    def take(self, count: int | None) -> list[Value]:
        return [self.pop() for _ in range(count or 0)][::-1]

    def under(self, depth: int | None) -> Value:
        assert depth
        self.stack[-depth] = self.settled(self.e.published(self.stack[-depth]))
        return self.stack[-depth]

    # The stack, and variables

    def do_pop(self, step: Operation) -> None:
        self.stack.pop()

    def do_store_global(self, step: Operation) -> None:
        e, value, scope = self.e, self.pop(), self.function.scope
        if not self._is_counter(step.arg):  # it may still be given the value that it has
            problem = f"assigning the global variable {step.arg}; keep it in the state"
            is_same = step.arg in scope and e.run("same", value, Const(scope[step.arg]))
            e.require(operators.truth(e, is_same or Const(False)), problem)

    def _is_counter(self, name: str) -> bool:
        """Whether the rules only update a global or an attribute, so that it can be left out."""
        return is_counter(name, self.function.scope, self.function.code)

    def do_unsupported(self, step: Operation) -> None:
        raise Unsupported(step.arg)

    def do_null(self, step: Operation) -> Value:
        return NULL

    def do_copy(self, step: Operation) -> Value:
        self.stack[-step.arg] = value = self.kept(self.stack[-step.arg])
        return value

    def do_swap(self, step: Operation) -> None:
        stack, depth = self.stack, step.arg
        stack[-1], stack[-depth] = stack[-depth], stack[-1]

    def do_const(self, step: Operation) -> Value:
        return Const(step.arg)

    def do_load(self, step: Operation) -> Value:
        value = self.variables.get(step.arg, UNBOUND)
        if self.in_library:
            return value
        if value == UNBOUND:
            raise Unsupported(UNASSIGNED)
        if isinstance(value, Word) and value.type.unbound:
            self.e.require(self.e.test("ne", value.register, self.e.word(UNBOUND)), UNASSIGNED)
            return Word(value.register, ANY)
        return value

    def do_load_and_clear(self, step: Operation) -> Value:
        return self.variables.pop(step.arg, UNBOUND)

    def do_store(self, step: Operation) -> None:
        self.variables[step.arg] = self._named(self.pop_bag())

    def _named(self, value: Value) -> Value:
        if not self.in_library:
            iteration.note_named(value)
        return value

    def do_delete(self, step: Operation) -> None:
        self.variables.pop(step.arg, None)

    def do_make_cell(self, step: Operation) -> None:
        cell, value = new_cell(self.e, step.arg), self.variables.get(step.arg, UNBOUND)
        self.variables[step.arg] = cell
        if value != UNBOUND:
            cell.store(self.e, value)

    def _cell(self, name: str) -> AnyCell:
        cell = self.variables[name]
        if not isinstance(cell, AnyCell):
            raise Unsupported(UNASSIGNED)
        return cell

    def do_load_cell(self, step: Operation) -> Value:
        return self._cell(step.arg).load(self.e)

    def do_store_cell(self, step: Operation) -> None:
        if isinstance(cell := self._cell(step.arg), Cell) and not self.in_library:
            cell.require_writable(self.e, is_nonlocal=step.arg in self.function.code.co_freevars)
        cell.store(self.e, self._named(self.pop_bag()))

    def do_load_global(self, step: Operation) -> Value:
        for scope in self.function.scope, vars(builtins):
            if step.arg in scope:
                found = scope[step.arg]
                return self._super() if found is super else Const(found)
        raise Unsupported(f"the name {step.arg}, which is not defined")

    def do_import_name(self, step: Operation) -> Value:
        level, names = self.take(2)
        if level != Const(0) or step.arg not in sys.modules:
            raise Unsupported("an import inside a function")
        return Const(sys.modules[step.arg.partition(".")[0] if names == NONE else step.arg])

    def do_import_from(self, step: Operation) -> Value:
        return attributes.attribute(self.e, self.stack[-1], step.arg)

    def _super(self) -> Value:
        code = self.function.code
        receiver = self.first_argument
        if "__class__" not in code.co_freevars or receiver is None or self.on_yield:
            return Const(super)
        definer = self.function.cells[code.co_freevars.index("__class__")].load(self.e)
        return attributes.bound(self.e.program.routine("super_of"), definer, receiver)

    def do_load_super_attr(self, step: Operation) -> Value:
        _, definer, receiver = self.take(3)
        return attributes.attribute(
            self.e, VirtualObject(Form.SUPER, (definer, receiver)), step.arg
        )

    # Attributes, items and operators

    def do_load_attr(self, step: Operation) -> Value:
        e, name, bag = self.e, step.arg, bags.inside(self.stack[-1])
        routine = bag and GATHERING.get((class_of(bag), name))
        is_orderless = bag and class_of(bag) is list and name in ("sort", "count")
        owner = self.stack.pop() if routine else self.peek() if is_orderless else self.pop()
        if bag and routine:
            return attributes.bound(e.program.routine(routine), bag)
        return attributes.attribute(e, owner, name)

    def do_store_attr(self, step: Operation) -> None:
        value, owner = self.take(2)
        is_global = isinstance(owner, Const) and is_plain_attribute(owner.value, step.arg)
        if is_global and self._is_counter(step.arg):
            self.e.require(
                operators.is_instance(self.e, value, Const(int | float)), attributes.FROZEN
            )
        else:
            attributes.assign(self.e, owner, step.arg, value)

    def do_subscript(self, step: Operation) -> Value:
        key = self.pop()
        return operators.subscript(self.e, self.pop_unbuilt(), key)

    def do_store_item(self, step: Operation) -> None:
        value, container, key = self.take(3)
        if isinstance(container, VirtualObject) and container.form is Form.ATTRIBUTES:
            self.e.call(Const(object.__setattr__), container.parts[0], key, value)
        elif isinstance(container, Const) and self._is_tally(container.value):
            self.e.require(
                operators.is_instance(self.e, value, Const(int | float)), attributes.FROZEN
            )
        else:
            self.e.run("store_item", container, key, value)

    def _is_tally(self, table: object) -> bool:
        """Whether a global dict or list only holds counters."""
        names = [name for name, each in self.function.scope.items() if each is table]
        return type(table) in TALLIES and bool(names) and all(map(self._is_counter, names))

    def do_delete_item(self, step: Operation) -> None:
        self.e.run("delete_item", *self.take(2))

    def do_build_slice(self, step: Operation) -> Value:
        parts = (*self.take(step.arg), NONE)[:3]
        known = [part.value for part in parts if isinstance(part, Const)]
        return Const(slice(*known)) if len(known) == 3 else VirtualObject(slice, parts)

    def do_binary(self, step: Operation) -> Value:
        e, symbol, operands = self.e, step.arg, self.stack[-2:]
        bag, kinds = bags.inside(operands[0]), {class_of(bags.inside(v) or v) for v in operands}
        is_union = symbol == "|=" and bag and class_of(bag) is set and kinds <= {set, frozenset}
        if bag and (is_union or (class_of(bag), symbol) in GATHERING):
            e.run("gather_all", bag, self.peek())
            return self.stack.pop()
        if symbol == "+" and kinds in ({list}, {tuple}) and any(map(bags.inside, operands)):
            b, a = self.peek(), self.peek()
            is_unordered = e.either(bags.is_unordered(e, a), bags.is_unordered(e, b))
            joined = Word(e.word(e.run("joined", e.built(a), e.built(b))), Type(class_of(a)))
            return iteration.fresh_sequence(e, joined, is_unordered)
        return operators.binary(e, symbol, *self.take(2))

    def do_compare(self, step: Operation) -> Value:
        is_own = self.in_library and self.function.code.co_name != "<lambda>"  # as `operator.eq` is
        compare = operators.compare if is_own else operators.compare_for_game
        if self.stack[-1] == VirtualObject(list, ()) and step.arg in ("==", "!="):
            empty = self.pop()
            return compare(self.e, step.arg, self.peek(), empty)
        operands = (
            self.e.run("attribute_dict", *each.parts)
            if isinstance(each, VirtualObject) and each.form is Form.ATTRIBUTES
            else each
            for each in self.take(2)
        )
        return compare(self.e, step.arg, *operands)

    def do_is(self, step: Operation) -> Value:
        if self.stack[-1] == NONE:
            return self.e.boolean(operators.identical(self.e, self.pop(), self.peek()))
        a, b = self.take(2)
        is_shortcut = self.function.code.co_name in ("__eq__", "__ne__")
        if self.in_library or is_shortcut or _is_unique(a) or _is_unique(b):
            return self.e.boolean(operators.identical(self.e, a, b))
        return self.e.run("is_one_object", a, b)

    def do_contains(self, step: Operation) -> Value:
        container = bags.peek(self.e, self.stack.pop())
        test = operators.truth(self.e, operators.contains(self.e, container, self.pop()))
        return self.e.boolean(test)

    def do_not(self, step: Operation) -> Value:
        return self.e.boolean(self.e.negated(operators.truth(self.e, self.peek())))

    def do_to_bool(self, step: Operation) -> Value:
        return self.e.boolean(operators.truth(self.e, self.peek()))

    def do_unary(self, step: Operation) -> Value:
        return operators.unary(self.e, step.arg, self.pop())

    # Literals, and unpacking

    def do_build_tuple(self, step: Operation) -> Value:
        return tuple_of(self.take(step.arg))

    def do_build_list(self, step: Operation) -> Value:
        return VirtualObject(list, tuple(self.take(step.arg)))

    def do_list_append(self, step: Operation) -> None:
        item, target = self.pop(), self.stack[-step.arg]
        if isinstance(target, VirtualObject) and target.form is list:
            self.stack[-step.arg] = VirtualObject(list, (*target.parts, item))
        elif bag := bags.inside(target):
            self.e.run("gather", bag, item)
        else:
            self.e.run("push", target, item)

    def do_list_extend(self, step: Operation) -> None:
        items, target = self.peek(), self.stack[-step.arg]
        parts = iteration.known_parts(self.e, items, 8) if has_form(target, list) else None
        if isinstance(target, VirtualObject) and parts is not None:
            self.stack[-step.arg] = VirtualObject(list, (*target.parts, *parts))
            return
        self.stack[-step.arg] = target = self.kept(target)
        bag = bags.inside(target)
        self.e.run("gather_all" if bag else "extend", bag or target, items)

    def do_list_to_tuple(self, step: Operation) -> Value:
        if bags.inside(self.stack[-1]):
            return self.e.program.call(self.e, Const(tuple), [self.stack.pop()], {})
        items = self.stack.pop()
        return (
            tuple_of(items.parts)
            if isinstance(items, VirtualObject)
            else self.e.run("into_tuple", items)
        )

    def do_build_set(self, step: Operation) -> Value:
        members, target = self.take(step.arg), self.e.run("empty_set")
        for member in members:
            self.e.run("include", target, member)
        return target

    def do_set_add(self, step: Operation) -> None:
        member = self.pop()
        self.e.run("include", self.under(step.arg), member)

    def do_set_update(self, step: Operation) -> None:
        members = self.peek()
        self.e.run("include_all", self.under(step.arg), members)

    def do_build_map(self, step: Operation) -> Value:
        parts = self.take(2 * step.arg)
        return self._literal(tuple_of(parts[::2]), parts[1::2])

    def do_build_const_key_map(self, step: Operation) -> Value:
        keys = self.pop()
        return self._literal(keys, self.take(step.arg))

    def _literal(self, keys: Value, values: list[Value]) -> Value:
        known = isinstance(keys, Const) and classes.is_plain(keys.value) and keys.value
        if not values or (isinstance(known, tuple) and len(set(known)) == len(values)):
            return VirtualObject(dict, (keys, *values))
        table = self.e.run("empty_dict")
        for key, value in zip(iteration.unpack(self.e, keys, len(values)), values, strict=True):
            self.e.run("put", table, key, value)
        return table

    def do_map_add(self, step: Operation) -> None:
        key, value = self.take(2)
        self.e.run("gather_entry", self.under(step.arg), key, value)

    def do_dict_update(self, step: Operation) -> None:
        more, target = self.pop_unbuilt(), self.stack[-step.arg]
        if isinstance(more, VirtualObject) and more.form is Form.ATTRIBUTES:
            more = self.e.run("attribute_dict", *more.parts)
        if (
            isinstance(more, VirtualObject)
            and isinstance(target, VirtualObject)
            and more.form is dict
        ):
            entries = entries_of(target) | entries_of(more)
            if len(entries) == len(target.parts) + len(more.parts) - 2:
                self.stack[-step.arg] = VirtualObject(
                    dict, (Const(tuple(entries)), *entries.values())
                )
                return
        routine = "merge_keywords" if step.op == "dict_merge" else "put_all"
        self.e.run(routine, self.under(step.arg), self.settled(more))

    do_dict_merge = do_dict_update

    def do_unpack_sequence(self, step: Operation) -> None:
        self.stack += iteration.unpack(self.e, self.pop_unbuilt(), step.arg)[::-1]

    def do_unpack_starred(self, step: Operation) -> None:
        e, (before, after) = self.e, step.arg
        items = e.run("at_least", self.pop(), Const(before + after))
        ends = [operators.subscript(e, items, Const(index)) for index in range(-after, before)]
        middle = operators.subscript(e, items, Const(slice(before, -after or None)))
        self.stack += [*ends[after:], middle, *ends[:after]][::-1]

    def do_format(self, step: Operation) -> Value:
        return self._text(format, *self.take(2))

    def do_convert(self, step: Operation) -> Value:
        return self._text(step.arg, self.pop())

    def _text(self, function: object, *args: Value) -> Value:
        if self.block.steps[-1].op == "raise" and not self.e.world.may_catch():
            return Const("")  # the whole call is about to fail, and Python will redo it
        return self.e.call(Const(function), *args)

    def do_build_string(self, step: Operation) -> Value:
        return self.e.call(Const(str.join), Const(""), tuple_of(self.take(step.arg)))

    # Calls

    def do_call(self, step: Operation) -> Value:
        count, names = step.arg
        e, keywords = self.e, dict(zip(names, self.take(len(names)), strict=True))
        popped = [self.settled(self.stack.pop()) for _ in range(count + 2 - len(names))]
        callee, *args = [each for each in popped[::-1] if each is not NULL]
        if isinstance(callee, Const):
            if any(callee.value is each for each in STAMPS) and self._is_stored_unread(step):
                return Const(None)
            if callee.value is pickle.dumps and self._is_unpickled_at_once(step):
                self.stack[-2:] = NULL, Const(_as_it_is)
                callee = Const(e.program.routine("pickled_copy"))
        result = e.program.call(e, e.published(callee), args, keywords)
        return bags.new_bag(e, result) if callee == Const(set) and not self.in_library else result

    def _steps_after(self, step: Operation) -> list[Operation]:
        return list(dropwhile(lambda each: each is not step, self.block.steps))[1:]

    def _is_stored_unread(self, call: Operation) -> bool:
        match self._steps_after(call):
            case [Operation("load" | "load_cell"), Operation("store_attr", name), *_]:
                return name in self.e.world.unread
        return False

    def _is_unpickled_at_once(self, call: Operation) -> bool:
        is_argument = [step[:2] for step in self._steps_after(call)[:1]] == [("call", (1, ()))]
        return is_argument and Const(pickle.loads) in self.stack[-2:] and NULL in self.stack[-2:]

    def do_call_starred(self, step: Operation) -> Value:
        e, keywords = self.e, self.pop_unbuilt()
        keywords = dict_of({}) if keywords is NULL else keywords
        named = {"**": keywords}
        if isinstance(keywords, VirtualObject) and keywords.form is dict:
            named = {str(name): value for name, value in entries_of(keywords).items()}
        items = self.stack.pop()
        (callee,) = [each for each in self.take(2) if each is not NULL]
        args = iteration.known_parts(e, items, 8)
        if args is None:
            spread = e.program.call(e, Const(tuple), [self.settled(items)], {})
            is_bound = isinstance(callee, VirtualObject) and callee.form is Form.PARTIAL
            function = callee.parts[0] if isinstance(callee, VirtualObject) and is_bound else NONE
            is_commutative = isinstance(function, Const) and function.value in library.COMMUTATIVE
            spread = bags.peek(e, spread) if is_commutative else e.published(spread)
            args = [VirtualObject(Form.SPREAD, (spread,))]
        return e.program.call(e, callee, args, named)

    def do_make_function(self, step: Operation) -> Value:
        return Closure(_constant(self.pop(), CodeType), self.function.scope)

    def do_set_function_attribute(self, step: Operation) -> Value:
        function, given = self.pop(), self.stack.pop()
        assert isinstance(function, Closure)
        code, defaults = function.code, {}
        if step.arg == 8:
            assert isinstance(given, VirtualObject)
            function.cells = [cell for cell in given.parts if isinstance(cell, AnyCell)]
        elif step.arg == 2:
            assert isinstance(given, VirtualObject)
            defaults = entries_of(given)
        elif step.arg == 1:
            values = iteration.known_parts(self.e, given) or []
            names = code.co_varnames[code.co_argcount - len(values) : code.co_argcount]
            defaults = dict(zip(names, values, strict=True))
        for name, value in defaults.items():
            function.defaults[str(name)] = cell = new_cell(self.e, str(name))
            cell.store(self.e, value)
        return function

    def do_return(self, step: Operation) -> None:
        self.returns.arrive({"": self.settled(self.stack.pop())})

    # Jumps and loops

    def do_jump(self, step: Operation) -> None:
        self.go_to(step.arg)

    def do_jump_if(self, step: Operation) -> None:
        self._branch(operators.truth(self.e, self.peek()), step.arg)

    def do_jump_unless(self, step: Operation) -> None:
        self._branch(self.e.negated(operators.truth(self.e, self.peek())), step.arg)

    def _branch(self, test: str, target: int) -> None:
        self.stack = list(map(self.kept, self.stack)) if test[0] == "%" else self.stack
        self.fork(test, lambda: self.go_to(target), self._go_on)

    def _go_on(self) -> None:
        assert self.block.following is not None
        self.go_to(self.block.following)

    def do_get_iter(self, step: Operation) -> Value:
        source = bags.peek(self.e, self.stack.pop())
        fresh = isinstance(source, VirtualObject) and source.form is list and tuple_of(source.parts)
        return iteration.iterate(self.e, fresh or self.settled(source))

    def do_for_iter(self, step: Operation) -> None:
        self._advance(step, self.stack[:-1])

    def do_delegate(self, step: Operation) -> None:
        self.stack.pop()
        self._advance(step, [*self.stack[:-1], NONE])

    def _advance(self, step: Operation, stack_when_done: list[Value]) -> None:
        e = self.e
        cursor, done = iteration.cursor_of(e, self.stack[-1]), e.new_label()
        with e.path():
            self.stack.append(self.next_item(cursor, done))
            self._go_on()
        e.label = done
        self.go_to(step.arg, stack_when_done)

    def do_work_list(self, step: Operation) -> Value:
        seen, todo = self.e.built(self.pop()), self._pop_work_list()
        may_be_free = class_of(todo) is list and self.function.scope.keys().isdisjoint(BUILT_INS)
        return iteration.WorkList(self.e, todo, seen, from_front=step.arg, may_be_free=may_be_free)

    def do_is_seen(self, step: Operation) -> Value:
        return self.e.run("is_seen", self._pop_work_list(), self.pop(), self.pop())

    def do_visit(self, step: Operation) -> None:
        self.e.run("visit", self._pop_work_list(), self.pop(), self.pop())

    def _pop_work_list(self) -> Value:
        todo = self.stack.pop()
        return bags.inside(todo) or self.e.built(todo)

    def do_yield(self, step: Operation) -> Value:
        assert self.on_yield
        if self._may_catch_exit():
            raise Unsupported("a yield under `finally` or a bare `except`; name the exception")
        e, item = self.e, self.pop()
        state = self.state(set(self.variables), list(map(self.kept, self.stack)))
        kept = {name: Slots.holding(e, value) for name, value in state.items()}
        self.on_yield(item)
        self.restore({name: slots.load(e) for name, slots in kept.items()})
        return NONE

    def _may_catch_exit(self) -> bool:
        """Whether a clause may run when Python drops a generator that waits here."""
        blocks, block, scope = self.graph.blocks, self.block, vars(builtins) | self.function.scope
        while block.catch:
            clause = block = blocks[block.catch.target]
            while block.is_clause and clause.steps[0].op != "reraise":
                names = [step.arg for step in clause.steps if step.op == "load_global"]
                caught = [scope.get(name) for name in names]
                are_errors = all(isinstance(c, type) and issubclass(c, Exception) for c in caught)
                is_test = [step.op for step in clause.steps[-2:]] == [
                    "check_exc_match",
                    "jump_unless",
                ]
                if not (names and are_errors and is_test):
                    return True
                clause = blocks[clause.steps[-1].arg]
        return False

    # Exceptions. Only their classes are kept.

    def do_reraise(self, step: Operation) -> None:
        error = self.stack[-1]
        if not (has_form(error, Form.RAISED) or class_of(error) is type):
            raise Unsupported("raising what is not an exception")
        self.e.throw(error.parts[0] if isinstance(error, VirtualObject) else error)
        raise Unreachable

    do_raise = do_reraise

    def do_push_exc_info(self, step: Operation) -> None:
        self.e.world.catches = True
        self.stack.insert(-1, NONE)

    def do_check_exc_match(self, step: Operation) -> Value:
        e, caught, error = self.e, self.pop(), self.stack[-1]
        if not (isinstance(caught, Const) and isinstance(caught.value, type | tuple)):
            raise Unsupported("an except clause whose class varies")
        assert isinstance(error, VirtualObject)
        test = "false"
        for word in e.error_words(caught.value):
            test = e.either(test, e.test("eq", e.word(error.parts[0]), word))
        return e.boolean(test)

    # Patterns

    def do_get_len(self, step: Operation) -> Value:
        return operators.length(self.e, self.under(1))

    def do_match_sequence(self, step: Operation) -> Value:
        return self.e.boolean(self.e.is_kind(self.under(1), at.TUPLE, at.LIST, at.RANGE, at.DEQUE))

    def do_match_mapping(self, step: Operation) -> Value:
        return self.e.boolean(self.e.is_kind(self.under(1), at.DICT))

    def do_match_keys(self, step: Operation) -> Value:
        return self.e.run("match_keys", self.under(2), self.under(1))

    def do_match_class(self, step: Operation) -> Value:
        subject, cls, keywords = self.take(3)
        positional = getattr(_constant(cls, type), "__match_args__", ("",))[: step.arg]
        if len(positional) < step.arg:
            raise Unsupported("a pattern with too many parts")
        names = Const((*positional, *_constant(keywords, tuple)))
        return self.e.run("match_class", subject, cls, names)


def _is_unique(value: Value) -> bool:
    """Whether a value is equal to no other object of its class."""
    cls = class_of(value)
    if cls is None:
        return has_form(value, Form.CLASS_OF)
    return cls is bool or issubclass(cls, Enum) or cls.__eq__ is object.__eq__ or cls is NoneType


def _constant(value: Value, cls: type[T]) -> T:
    if not (isinstance(value, Const) and isinstance(value.value, cls)):
        raise Unsupported(f"a {cls.__name__} that varies")
    return value.value
