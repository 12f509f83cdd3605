"""What each bytecode instruction does, in Python 3.11 to 3.13. Methods are named after them."""

import builtins
import sys
from dis import Instruction
from types import CodeType
from typing import TypeVar

from statespace.compiler.lowering import attributes, bags, classes, iteration, library, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.bytecode import is_in_try
from statespace.compiler.lowering.closures import UNASSIGNED, AnyCell, Cell, Closure, new_cell
from statespace.compiler.lowering.emitter import Slots
from statespace.compiler.lowering.flow import Flow
from statespace.compiler.lowering.values import (
    ANY,
    NONE,
    UNBOUND,
    Const,
    Form,
    Group,
    Type,
    Unreachable,
    Unsupported,
    Value,
    Word,
    class_of,
    dict_of,
    entries_of,
    has_form,
    tuple_of,
)

T = TypeVar("T")

NULL = Const(object())  # beside a callable on the stack
OLD = sys.version_info < (3, 12)
CONSTRUCTS = {
    "STORE_GLOBAL": "assigning a global variable",
    "BEFORE_WITH": "a with statement",
    "LOAD_BUILD_CLASS": "a class defined inside a function",
}
GATHERING: dict[tuple[type | None, str], str] = {
    (list, "append"): "gather",
    (list, "extend"): "gather_all",
    (list, "+="): "gather_all",
    (set, "add"): "gather",
    (set, "update"): "gather_sources",
}
CONVERSIONS = (None, str, repr, ascii)


class Frame(Flow):
    _keywords: tuple[str, ...] = ()

    def execute(self, step: Instruction) -> None:
        name = step.opname.replace("_FORWARD_IF", "_IF").replace("_BACKWARD_IF", "_IF")
        action = getattr(self, f"_{name.lower()}", None)
        if not action:
            raise Unsupported(CONSTRUCTS.get(name, f"the instruction {name}"))
        result = action(step)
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

    def _pop_top(self, step: Instruction) -> None:
        self.stack.pop()

    _pop_except = _pop_top

    def _push_null(self, step: Instruction) -> Value:
        return NULL

    def _copy(self, step: Instruction) -> Value:
        self.stack[-step.argval] = value = self.kept(self.stack[-step.argval])
        return value

    def _swap(self, step: Instruction) -> None:
        stack, depth = self.stack, step.argval
        stack[-1], stack[-depth] = stack[-depth], stack[-1]

    def _load_const(self, step: Instruction) -> Value:
        return Const(step.argval)

    def _load_fast(self, step: Instruction) -> Value:
        value = self.variables.get(step.argval, UNBOUND)
        if self.in_library:
            return value
        if value == UNBOUND:
            raise Unsupported(UNASSIGNED)
        if isinstance(value, Word) and value.type.unbound:
            self.e.require(self.e.test("ne", value.register, self.e.word(UNBOUND)), UNASSIGNED)
            return Word(value.register, ANY)
        return value

    _load_fast_check = _load_closure = _load_fast

    def _load_fast_and_clear(self, step: Instruction) -> Value:
        return self.variables.pop(step.argval, UNBOUND)

    def _store_fast(self, step: Instruction) -> None:
        self.variables[step.argval] = self._named(self.pop_bag())

    def _named(self, value: Value) -> Value:
        if not self.in_library:
            iteration.note_named(value)
        return value

    def _delete_fast(self, step: Instruction) -> None:
        self.variables.pop(step.argval, None)

    def _make_cell(self, step: Instruction) -> None:
        cell, value = new_cell(self.e, step.argval), self.variables.get(step.argval, UNBOUND)
        self.variables[step.argval] = cell
        if value != UNBOUND:
            cell.store(self.e, value)

    def _cell(self, name: str) -> AnyCell:
        cell = self.variables[name]
        if not isinstance(cell, AnyCell):
            raise Unsupported(UNASSIGNED)
        return cell

    def _load_deref(self, step: Instruction) -> Value:
        return self._cell(step.argval).load(self.e)

    def _store_deref(self, step: Instruction) -> None:
        if isinstance(cell := self._cell(step.argval), Cell) and not self.in_library:
            cell.require_writable(self.e, is_nonlocal=step.argval in self.function.code.co_freevars)
        cell.store(self.e, self._named(self.pop_bag()))

    def _load_global(self, step: Instruction) -> Value:
        self.stack += [NULL] * ((step.arg or 0) & 1)
        for scope in self.function.scope, vars(builtins):
            if step.argval in scope:
                found = scope[step.argval]
                return self._super() if found is super else Const(found)
        raise Unsupported(f"the name {step.argval}, which is not defined")

    def _import_name(self, step: Instruction) -> Value:
        level, names = self.take(2)
        if level != Const(0) or step.argval not in sys.modules:
            raise Unsupported("an import inside a function")
        return Const(sys.modules[step.argval.partition(".")[0] if names == NONE else step.argval])

    def _import_from(self, step: Instruction) -> Value:
        return attributes.attribute(self.e, self.stack[-1], step.argval)

    def _super(self) -> Value:
        code = self.function.code
        receiver = self.first_argument
        if "__class__" not in code.co_freevars or receiver is None or self.on_yield:
            return Const(super)
        definer = self.function.cells[code.co_freevars.index("__class__")].load(self.e)
        return attributes.bound(self.e.program.routine("super_of"), definer, receiver)

    def _load_super_attr(self, step: Instruction) -> Value:
        _, definer, receiver = self.take(3)
        self.stack += [NULL] * ((step.arg or 0) & 1)
        return attributes.attribute(self.e, Group(Form.SUPER, (definer, receiver)), step.argval)

    # Attributes, items and operators

    def _load_attr(self, step: Instruction) -> Value:
        e, name, bag = self.e, step.argval, bags.inside(self.stack[-1])
        routine = bag and GATHERING.get((class_of(bag), name))
        is_orderless = bag and class_of(bag) is list and name in ("sort", "count")
        owner = self.stack.pop() if routine else self.peek() if is_orderless else self.pop()
        self.stack += [NULL] * (step.opname == "LOAD_METHOD" or (not OLD and (step.arg or 0) & 1))
        if bag and routine:
            return attributes.bound(e.program.routine(routine), bag)
        return attributes.attribute(e, owner, name)

    _load_method = _load_attr

    def _store_attr(self, step: Instruction) -> None:
        value, owner = self.take(2)
        attributes.assign(self.e, owner, step.argval, value)

    def _binary_subscr(self, step: Instruction) -> Value:
        key = self.pop()
        return operators.subscript(self.e, self.pop_unbuilt(), key)

    def _store_subscr(self, step: Instruction) -> None:
        value, container, key = self.take(3)
        if isinstance(container, Group) and container.form is Form.ATTRIBUTES:
            self.e.call(Const(object.__setattr__), container.parts[0], key, value)
        else:
            self.e.run("store_item", container, key, value)

    def _delete_subscr(self, step: Instruction) -> None:
        self.e.run("delete_item", *self.take(2))

    def _build_slice(self, step: Instruction) -> Value:
        parts = (*self.take(step.arg or 2), NONE)[:3]
        known = [part.value for part in parts if isinstance(part, Const)]
        return Const(slice(*known)) if len(known) == 3 else Group(slice, parts)

    def _binary_slice(self, step: Instruction) -> Value:
        self.stack.append(self._build_slice(step))
        return self._binary_subscr(step)

    def _store_slice(self, step: Instruction) -> None:
        self.stack.append(self._build_slice(step))
        self._store_subscr(step)

    def _binary_op(self, step: Instruction) -> Value:
        e, symbol, operands = self.e, step.argrepr, self.stack[-2:]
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

    def _compare_op(self, step: Instruction) -> Value:
        if self.stack[-1] == Group(list, ()) and step.argval in ("==", "!="):
            empty = self.pop()
            return operators.compare(self.e, step.argval, self.peek(), empty)
        return operators.compare(self.e, step.argval, *self.take(2))

    def _is_op(self, step: Instruction) -> Value:
        test = operators.identical(self.e, *self.take(2))
        return self.e.boolean(self.e.negated(test) if step.arg else test)

    def _contains_op(self, step: Instruction) -> Value:
        container = bags.peek(self.e, self.stack.pop())
        test = operators.truth(self.e, operators.contains(self.e, container, self.pop()))
        return self.e.boolean(self.e.negated(test) if step.arg else test)

    def _unary_not(self, step: Instruction) -> Value:
        return self.e.boolean(self.e.negated(operators.truth(self.e, self.peek())))

    def _to_bool(self, step: Instruction) -> Value:
        return self.e.boolean(operators.truth(self.e, self.peek()))

    def _unary_negative(self, step: Instruction) -> Value:
        return operators.unary(self.e, "neg", self.pop())

    def _unary_positive(self, step: Instruction) -> Value:
        return operators.unary(self.e, "pos", self.pop())

    def _unary_invert(self, step: Instruction) -> Value:
        return operators.unary(self.e, "invert", self.pop())

    def _call_intrinsic_1(self, step: Instruction) -> Value:
        if step.argrepr == "INTRINSIC_UNARY_POSITIVE":
            return self._unary_positive(step)
        if step.argrepr == "INTRINSIC_STOPITERATION_ERROR":
            return self.pop()
        if step.argrepr == "INTRINSIC_LIST_TO_TUPLE":
            return self._list_to_tuple(step)
        raise Unsupported(f"the instruction {step.argrepr}")

    # Literals, and unpacking

    def _build_tuple(self, step: Instruction) -> Value:
        return tuple_of(self.take(step.arg))

    def _build_list(self, step: Instruction) -> Value:
        return Group(list, tuple(self.take(step.arg)))

    def _list_append(self, step: Instruction) -> None:
        item, target = self.pop(), self.stack[-step.argval]
        if isinstance(target, Group) and target.form is list:
            self.stack[-step.argval] = Group(list, (*target.parts, item))
        elif bag := bags.inside(target):
            self.e.run("gather", bag, item)
        else:
            self.e.run("push", target, item)

    def _list_extend(self, step: Instruction) -> None:
        items, target = self.peek(), self.stack[-step.argval]
        parts = iteration.known_parts(self.e, items, 8) if has_form(target, list) else None
        if isinstance(target, Group) and parts is not None:
            self.stack[-step.argval] = Group(list, (*target.parts, *parts))
            return
        self.stack[-step.argval] = target = self.kept(target)
        bag = bags.inside(target)
        self.e.run("gather_all" if bag else "extend", bag or target, items)

    def _list_to_tuple(self, step: Instruction) -> Value:
        if bags.inside(self.stack[-1]):
            return self.e.program.call(self.e, Const(tuple), [self.stack.pop()], {})
        items = self.stack.pop()
        return tuple_of(items.parts) if isinstance(items, Group) else self.e.run("sealed", items)

    def _build_set(self, step: Instruction) -> Value:
        members, target = self.take(step.arg), self.e.run("empty_set")
        for member in members:
            self.e.run("include", target, member)
        return target

    def _set_add(self, step: Instruction) -> None:
        member = self.pop()
        self.e.run("include", self.under(step.arg), member)

    def _set_update(self, step: Instruction) -> None:
        members = self.peek()
        self.e.run("include_all", self.under(step.arg), members)

    def _build_map(self, step: Instruction) -> Value:
        parts = self.take(2 * step.argval)
        return self._literal(tuple_of(parts[::2]), parts[1::2])

    def _build_const_key_map(self, step: Instruction) -> Value:
        keys = self.pop()
        return self._literal(keys, self.take(step.arg))

    def _literal(self, keys: Value, values: list[Value]) -> Value:
        known = isinstance(keys, Const) and classes.is_plain(keys.value) and keys.value
        if not values or (isinstance(known, tuple) and len(set(known)) == len(values)):
            return Group(dict, (keys, *values))
        table = self.e.run("empty_dict")
        for key, value in zip(iteration.unpack(self.e, keys, len(values)), values, strict=True):
            self.e.run("put", table, key, value)
        return table

    def _map_add(self, step: Instruction) -> None:
        key, value = self.take(2)
        self.e.run("gather_entry", self.under(step.arg), key, value)

    def _dict_update(self, step: Instruction) -> None:
        more, target = self.pop_unbuilt(), self.stack[-step.argval]
        if isinstance(more, Group) and more.form is Form.ATTRIBUTES:
            more = self.e.run("attribute_dict", *more.parts)
        if isinstance(more, Group) and isinstance(target, Group) and more.form is dict:
            entries = entries_of(target) | entries_of(more)
            if len(entries) == len(target.parts) + len(more.parts) - 2:
                self.stack[-step.argval] = Group(dict, (Const(tuple(entries)), *entries.values()))
                return
        routine = "merge_keywords" if step.opname == "DICT_MERGE" else "put_all"
        self.e.run(routine, self.under(step.arg), self.settled(more))

    _dict_merge = _dict_update

    def _unpack_sequence(self, step: Instruction) -> None:
        self.stack += iteration.unpack(self.e, self.pop_unbuilt(), step.argval)[::-1]

    def _unpack_ex(self, step: Instruction) -> None:
        e, (after, before) = self.e, divmod(step.argval, 256)
        items = e.run("at_least", self.pop(), Const(before + after))
        ends = [operators.subscript(e, items, Const(index)) for index in range(-after, before)]
        middle = operators.subscript(e, items, Const(slice(before, -after or None)))
        self.stack += [*ends[after:], middle, *ends[:after]][::-1]

    def _format_value(self, step: Instruction) -> Value:
        flags = step.arg or 0
        spec = self.pop() if flags & 4 or step.opname == "FORMAT_WITH_SPEC" else Const("")
        value = self.pop()
        if self.block.steps[-1].opname == "RAISE_VARARGS" and not self.e.world.may_catch():
            return Const("")  # the whole call is about to fail, and Python will redo it
        value = self.e.call(Const(CONVERSIONS[flags & 3]), value) if flags & 3 else value
        return self.e.call(Const(format), value, spec)

    _format_simple = _format_with_spec = _format_value

    def _convert_value(self, step: Instruction) -> Value:
        return self.e.call(Const(CONVERSIONS[step.arg or 0]), self.pop())

    def _build_string(self, step: Instruction) -> Value:
        return self.e.call(Const(str.join), Const(""), tuple_of(self.take(step.arg)))

    # Calls

    def _kw_names(self, step: Instruction) -> None:
        self._keywords = self.function.code.co_consts[step.arg or 0]

    def _call_kw(self, step: Instruction) -> Value:
        self._keywords = _constant(self.pop(), tuple)
        return self._call(step)

    def _call(self, step: Instruction) -> Value:
        names, self._keywords = self._keywords, ()
        e, keywords = self.e, dict(zip(names, self.take(len(names)), strict=True))
        popped = [self.settled(self.stack.pop()) for _ in range(step.argval + 2 - len(names))]
        callee, *args = [each for each in popped[::-1] if each is not NULL]
        result = e.program.call(e, e.published(callee), args, keywords)
        return bags.new_bag(e, result) if callee == Const(set) and not self.in_library else result

    def _call_function_ex(self, step: Instruction) -> Value:
        e, keywords = self.e, self.pop_unbuilt() if step.argval & 1 else dict_of({})
        named = {"**": keywords}
        if isinstance(keywords, Group) and keywords.form is dict:
            named = {str(name): value for name, value in entries_of(keywords).items()}
        items = self.stack.pop()
        (callee,) = [each for each in self.take(2) if each is not NULL]
        args = iteration.known_parts(e, items, 8)
        if args is None:
            spread = e.program.call(e, Const(tuple), [self.settled(items)], {})
            is_bound = isinstance(callee, Group) and callee.form is Form.PARTIAL
            function = callee.parts[0] if isinstance(callee, Group) and is_bound else NONE
            is_commutative = isinstance(function, Const) and function.value in library.COMMUTATIVE
            spread = bags.peek(e, spread) if is_commutative else e.published(spread)
            args = [Group(Form.SPREAD, (spread,))]
        return e.program.call(e, callee, args, named)

    def _make_function(self, step: Instruction) -> Value:
        self.stack.append(Closure(_constant(self.pop(), CodeType), self.function.scope))
        for flag in 8, 4, 2, 1:
            if (step.arg or 0) & flag:
                self.stack.append(self._set_function_attribute(step._replace(arg=flag)))
        return self.pop()

    def _set_function_attribute(self, step: Instruction) -> Value:
        function, given = self.pop(), self.stack.pop()
        assert isinstance(function, Closure)
        code, defaults = function.code, {}
        if step.arg == 8:
            assert isinstance(given, Group)
            function.cells = [cell for cell in given.parts if isinstance(cell, AnyCell)]
        elif step.arg == 2:
            assert isinstance(given, Group)
            defaults = entries_of(given)
        elif step.arg == 1:
            values = iteration.known_parts(self.e, given) or []
            names = code.co_varnames[code.co_argcount - len(values) : code.co_argcount]
            defaults = dict(zip(names, values, strict=True))
        for name, value in defaults.items():
            function.defaults[str(name)] = cell = new_cell(self.e, str(name))
            cell.store(self.e, value)
        return function

    def _return_value(self, step: Instruction) -> None:
        self.returns.arrive({"": self.settled(self.stack.pop())})

    def _return_const(self, step: Instruction) -> None:
        self.returns.arrive({"": Const(step.argval)})

    # Jumps and loops

    def _jump_forward(self, step: Instruction) -> None:
        self.go_to(step.argval)

    _jump_backward = _jump_backward_no_interrupt = _jump_forward

    def _jump_if(self, test: str, step: Instruction, *kept: Value) -> None:
        self.stack = list(map(self.kept, self.stack)) if test[0] == "%" else self.stack
        self.fork(test, lambda: self.go_to(step.argval, [*self.stack, *kept]), self._go_on)

    def _go_on(self) -> None:
        assert self.block.following is not None
        self.go_to(self.block.following)

    def _pop_jump_if_true(self, step: Instruction) -> None:
        self._jump_if(operators.truth(self.e, self.peek()), step)

    def _pop_jump_if_false(self, step: Instruction) -> None:
        self._jump_if(self.e.negated(operators.truth(self.e, self.peek())), step)

    def _pop_jump_if_none(self, step: Instruction) -> None:
        self._jump_if(operators.identical(self.e, self.peek(), NONE), step)

    def _pop_jump_if_not_none(self, step: Instruction) -> None:
        self._jump_if(self.e.negated(operators.identical(self.e, self.peek(), NONE)), step)

    def _jump_if_true_or_pop(self, step: Instruction) -> None:
        value = self.pop_bag()
        self._jump_if(operators.truth(self.e, bags.peek(self.e, value)), step, value)

    def _jump_if_false_or_pop(self, step: Instruction) -> None:
        value = self.pop_bag()
        test = operators.truth(self.e, bags.peek(self.e, value))
        self._jump_if(self.e.negated(test), step, value)

    def _get_iter(self, step: Instruction) -> Value:
        source = bags.peek(self.e, self.stack.pop())
        fresh = isinstance(source, Group) and source.form is list and tuple_of(source.parts)
        return iteration.iterate(self.e, fresh or self.settled(source))

    _get_yield_from_iter = _get_iter

    def _for_iter(self, step: Instruction) -> None:
        self._advance(step, self.stack[:-1] if OLD else [*self.stack, NONE])

    def _send(self, step: Instruction) -> None:
        self.stack.pop()
        self._advance(step, [*self.stack[: -1 if OLD else None], NONE])

    def _advance(self, step: Instruction, stack_when_done: list[Value]) -> None:
        e = self.e
        cursor, done = iteration.cursor_of(e, self.stack[-1]), e.new_label()
        with e.path():
            self.stack.append(self.next_item(cursor, done))
            self._go_on()
        e.label = done
        self.go_to(step.argval, stack_when_done)

    def _end_for(self, step: Instruction) -> None:
        del self.stack[-2 if sys.version_info < (3, 13) else -1 :]

    def _end_send(self, step: Instruction) -> None:
        del self.stack[-2]

    def _return_generator(self, step: Instruction) -> Value:
        return NONE

    def _yield_value(self, step: Instruction) -> Value:
        assert self.on_yield
        if is_in_try(self.function.code, self.block):  # Python runs it when a generator is dropped
            raise Unsupported("a yield inside a try statement")
        e, item = self.e, self.pop()
        state = self.state(set(self.variables), list(map(self.kept, self.stack)))
        kept = {name: Slots.holding(e, value) for name, value in state.items()}
        self.on_yield(item)
        self.restore({name: slots.load(e) for name, slots in kept.items()})
        return NONE

    # Exceptions. Only their classes are kept.

    def _load_assertion_error(self, step: Instruction) -> Value:
        return Const(AssertionError)

    def _raise_varargs(self, step: Instruction) -> None:
        if not step.arg:
            raise Unsupported("a bare raise")
        self.stack.append(self.take(step.arg)[0])
        self._reraise(step)

    def _reraise(self, step: Instruction) -> None:
        error = self.stack[-1]
        if not (has_form(error, Form.RAISED) or class_of(error) is type):
            raise Unsupported("raising what is not an exception")
        self.e.throw(error.parts[0] if isinstance(error, Group) else error)
        raise Unreachable

    def _push_exc_info(self, step: Instruction) -> None:
        self.e.world.catches = True
        self.stack.insert(-1, NONE)

    def _check_exc_match(self, step: Instruction) -> Value:
        e, caught, error = self.e, self.pop(), self.stack[-1]
        if not (isinstance(caught, Const) and isinstance(caught.value, type | tuple)):
            raise Unsupported("an except clause whose class varies")
        assert isinstance(error, Group)
        test = "false"
        for word in e.error_words(caught.value):
            test = e.either(test, e.test("eq", e.word(error.parts[0]), word))
        return e.boolean(test)

    # Patterns

    def _get_len(self, step: Instruction) -> Value:
        return operators.length(self.e, self.under(1))

    def _match_sequence(self, step: Instruction) -> Value:
        return self.e.boolean(self.e.is_kind(self.under(1), at.TUPLE, at.LIST, at.RANGE, at.DEQUE))

    def _match_mapping(self, step: Instruction) -> Value:
        return self.e.boolean(self.e.is_kind(self.under(1), at.DICT))

    def _match_keys(self, step: Instruction) -> Value:
        return self.e.run("match_keys", self.under(2), self.under(1))

    def _match_class(self, step: Instruction) -> Value:
        subject, cls, keywords = self.take(3)
        positional = getattr(_constant(cls, type), "__match_args__", ("",))[: step.arg]
        if len(positional) < step.argval:
            raise Unsupported("a pattern with too many parts")
        names = Const((*positional, *_constant(keywords, tuple)))
        return self.e.run("match_class", subject, cls, names)


def _constant(value: Value, cls: type[T]) -> T:
    if not (isinstance(value, Const) and isinstance(value.value, cls)):
        raise Unsupported(f"a {cls.__name__} that varies")
    return value.value
