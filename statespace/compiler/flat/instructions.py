"""What each step of the normal form does to the stack, apart from those that jump."""

import builtins
import sys
from types import CodeType
from typing import Any

from statespace.compiler.flat import comparisons, hashing, objects, operators, sequences
from statespace.compiler.flat.bookkeeping import TALLIES, is_counter, is_plain_attribute
from statespace.compiler.flat.containers import (
    as_dict,
    as_sequence,
    class_of,
    dense,
    flat_set,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.decision_diagrams import ALWAYS
from statespace.compiler.flat.iteration import drained, iterate
from statespace.compiler.flat.merging import bound, by_class, by_shape, variable
from statespace.compiler.flat.values import (
    FlatDict,
    FlatIterator,
    LocalFunction,
    NotFlat,
    Placeholder,
    Slot,
    Value,
    Variable,
    Yielded,
    boolean,
    is_a,
    is_constant,
)
from statespace.frontend.bytecode import Operation

NULL, UNBOUND = Placeholder.NULL, Placeholder.UNBOUND
# A class pattern such as `int(n)` captures the whole of one of these.
WHOLE = (bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


class StackMachine:
    """Each method is named after a step, takes its argument, and returns what it pushes."""

    def __init__(
        self, e: Context, code: CodeType, scope: dict[str, Any], variables: dict[str, Value]
    ) -> None:
        self.e, self.scope, self.variables = e, scope, variables
        self.stack: list[Value] = []
        self._code, self._names = code, dict[int, str]()  # by which global objects were fetched
        self._receiver = variables.get(code.co_varnames[0]) if code.co_argcount else None

    def execute(self, step: Operation) -> None:
        if not (action := getattr(self, f"_{step.op}", None)):
            raise NotFlat(step.arg if step.op == "unsupported" else f"the step {step.op}")
        for value in action(step.arg) or ():
            if step.op in ("load_global", "load_attr") and type(value) in TALLIES:
                self._names[id(value)] = step.arg
            self.stack.append(self.e.stand_ins.get(id(value), value))

    def _is_counted(self, owner: Value, name: str | None, value: Value) -> bool:
        """Whether this changes a global counter that no rule reads, and so can be left out."""
        if not (name and is_constant(owner) and is_a(value, int, float)):
            return False
        aliases = (alias for alias, each in self.scope.items() if each is owner)
        names = {name, *aliases} if type(owner) in TALLIES else {name}
        return all(is_counter(each, self.scope, self._code) for each in names)

    def take(self, count: int) -> list[Value]:
        taken = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return taken

    # The stack, and variables

    def _pop(self, _: None) -> None:
        self.stack.pop()

    def _null(self, _: None) -> list[Value]:
        return [NULL]

    def _const(self, value: object) -> list[Value]:
        return [value]

    def _copy(self, depth: int) -> list[Value]:
        return [self.stack[-depth]]

    def _swap(self, depth: int) -> None:
        self.stack[-1], self.stack[-depth] = self.stack[-depth], self.stack[-1]

    def _load(self, name: str) -> list[Value]:
        return [bound(self.e, self.variables.get(name, UNBOUND))]

    def _load_and_clear(self, name: str) -> list[Value]:
        return [self.variables.pop(name, UNBOUND)]

    def _store(self, name: str) -> None:
        self.variables[name] = self.stack.pop()

    def _delete(self, name: str) -> None:
        bound(self.e, self.variables.pop(name, UNBOUND))

    def _make_cell(self, name: str) -> None:
        self.variables[name] = variable(self.e, self.variables.get(name, UNBOUND))

    def _cell(self, name: str) -> Variable:
        if not isinstance(cell := self.variables[name], Variable):
            raise NotFlat("a closure whose variables vary")
        return cell

    def _load_cell(self, name: str) -> list[Value]:
        return [bound(self.e, objects.read(self.e, self._cell(name)))]

    def _store_cell(self, name: str) -> None:
        e, cell, value = self.e, self._cell(name), self.stack.pop()
        if (
            cell.born
            and e.is_shared(cell)
            and all(cell.read_at < each.began_at for each in e.set_loops)
        ):
            # Each turn of a loop over a set may use it, as long as none sees another's value.
            is_first = cell.written_at < e.set_loops[-1].began_at
            cell.history = [*([(ALWAYS, UNBOUND)] if is_first else cell.history), (e.guard, value)]
            cell.written_at = e.tick()
            for loop in e.set_loops:
                if cell.born_at <= loop.first_turn_at:
                    loop.scratch.append(cell)
        else:
            objects.store(e, cell, value)

    def _load_global(self, name: str) -> list[Value]:
        found = self.scope.get(name, vars(builtins).get(name, UNBOUND))
        return [bound(self.e, found)]

    def _store_global(self, name: str) -> None:
        if not self._is_counted(None, name, self.stack.pop()):
            raise NotFlat(f"assigning the global variable {name}, which the rules also read")

    def _import_name(self, name: str) -> list[Value]:
        level, names = self.take(2)
        if level or name not in sys.modules:
            raise NotFlat("an import inside a function")
        return [sys.modules[name if names else name.partition(".")[0]]]

    def _import_from(self, name: str) -> list[Value]:
        return [objects.attribute(self.e, self.stack[-1], name)]

    # Attributes, items and operators

    def _load_attr(self, name: str) -> list[Value]:
        return [objects.attribute(self.e, self.stack.pop(), name)]

    def _load_super_attr(self, name: str) -> list[Value]:
        _, definer, receiver = self.take(3)
        return [objects.attribute(self.e, objects.Super(definer, receiver), name)]

    def _store_attr(self, name: str) -> None:
        value, owner = self.take(2)
        if not (self._is_counted(owner, name, value) and is_plain_attribute(owner, name)):
            objects.assign(self.e, owner, name, value)

    def _subscript(self, _: None) -> list[Value]:
        return [operators.subscript(self.e, *self.take(2))]

    def _store_item(self, _: None) -> None:
        value, container, key = self.take(3)
        if not self._is_counted(container, self._names.get(id(container)), value):
            operators.store_item(self.e, container, key, value)

    def _delete_item(self, _: None) -> None:
        operators.delete_item(self.e, *self.take(2))

    def _build_slice(self, count: int) -> list[Value]:
        parts = self.take(count)
        return [(slice if all(map(is_constant, parts)) else operators.FlatSlice)(*parts)]

    def _binary(self, symbol: str) -> list[Value]:
        return [operators.binary(self.e, symbol, *self.take(2))]

    def _unary(self, name: str) -> list[Value]:
        return [operators.unary(self.e, name, self.stack.pop())]

    def _compare(self, symbol: str) -> list[Value]:
        return [comparisons.compare(self.e, comparisons.RELATIONS[symbol], *self.take(2))]

    def _is(self, _: None) -> list[Value]:
        return [by_shape(self.e, comparisons.identical, *self.take(2))]

    def _contains(self, _: None) -> list[Value]:
        item, container = self.take(2)
        return [comparisons.contains(self.e, container, item)]

    def _to_bool(self, _: None) -> list[Value]:
        return [boolean(comparisons.truth(self.e, self.stack.pop()))]

    def _not(self, _: None) -> list[Value]:
        return [boolean(self.e.ir.negated(comparisons.truth(self.e, self.stack.pop())))]

    # Literals, and unpacking

    def _build_tuple(self, count: int) -> list[Value]:
        return [sequence(self.e, tuple, dense(self.take(count)))]

    def _build_list(self, count: int) -> list[Value]:
        return [sequence(self.e, list, dense(self.take(count)))]

    def _list_append(self, depth: int) -> None:
        item = self.stack.pop()
        sequences.append(self.e, self.stack[-depth], item)

    def _list_extend(self, depth: int) -> None:
        items = self.stack.pop()
        operators.extend(self.e, self.stack[-depth], items)

    def _list_to_tuple(self, _: None) -> list[Value]:
        return [self.e.call(tuple, self.stack.pop())]

    def _build_set(self, count: int) -> list[Value]:
        return [flat_set(self.e, set, hashing.bits_among(self.e, dense(self.take(count))))]

    def _set_add(self, depth: int) -> None:
        bit = hashing.singleton(self.e, self.stack.pop())
        hashing.change_set(self.e, self.stack[-depth], "|", bit)

    def _set_update(self, depth: int) -> None:
        members = self.stack.pop()
        self.e.call(set.update, self.stack[-depth], members)

    def _build_map(self, count: int) -> list[Value]:
        parts = self.take(2 * count)
        return [self._dict(parts[::2], parts[1::2])]

    def _build_const_key_map(self, count: int) -> list[Value]:
        keys = self.stack.pop()
        return [self._dict(keys, self.take(count))]

    def _dict(self, keys: list[Value], values: list[Value]) -> FlatDict:
        table = self.e.new(FlatDict(dict, {}))
        for key, value in zip(keys, values, strict=True):
            hashing.put(self.e, table, key, value)
        return table

    def _map_add(self, depth: int) -> None:
        key, value = self.take(2)
        hashing.put(self.e, self.stack[-depth], key, value)

    def _dict_update(self, depth: int) -> None:
        more = self.stack.pop()
        self.e.call(dict.update, self.stack[-depth], as_dict(self.e, more))

    def _dict_merge(self, depth: int) -> None:
        if as_dict(self.e, self.stack[-1]).slots.keys() & self.stack[-depth - 1].slots.keys():
            self.e.fail()
        self._dict_update(depth)

    def _unpack_sequence(self, count: int) -> list[Value]:
        def unpack(e: Context, items: Value) -> Value:
            slots = sequences.in_order(e, drained(e, items))
            return sequence(e, tuple, dense(sequences.exactly(e, slots, count)))

        items = self.stack.pop()
        if type(items) is not tuple or len(items) != count:
            items = [x for _, x in as_sequence(self.e, by_shape(self.e, unpack, items)).slots]
        return list(reversed(items))

    def _unpack_starred(self, counts: tuple[int, int]) -> list[Value]:
        e, (before, after) = self.e, counts
        items = e.call(list, self.stack.pop())
        e.fail_if(e.ir.op("lt", sequences.count(e, items.slots), before + after))
        ends = [sequences.item_at(e, items, index) for index in range(-after, before)]
        middle = sequences.sliced(e, items, before, -after or None, None)
        return [*ends[after:], middle, *ends[:after]][::-1]

    def _convert(self, function: object) -> list[Value]:
        return [self.e.call(function, self.stack.pop())]

    def _format(self, _: None) -> list[Value]:
        return [self.e.call(format, *self.take(2))]

    def _build_string(self, count: int) -> list[Value]:
        return [self.e.call(str.join, "", sequence(self.e, tuple, dense(self.take(count))))]

    # Calls

    def _call(self, shape: tuple[int, tuple[str, ...]]) -> list[Value]:
        count, names = shape
        callee, *args = [each for each in self.take(count + 2) if each is not NULL]
        if callee is super and not args:
            return [objects.Super(self._load_cell("__class__")[0], self._receiver)]
        split = len(args) - len(names)
        return [self.e.call(callee, *args[:split], **dict(zip(names, args[split:], strict=True)))]

    def _call_starred(self, _: None) -> list[Value]:
        e, (items, keywords) = self.e, self.take(2)
        (callee,) = [each for each in self.take(2) if each is not NULL]
        slots = sequences.in_order(e, drained(e, items))
        table = as_dict(e, {} if keywords is NULL else keywords)
        e.has_unordered_keywords |= table.is_unordered
        named = table.slots
        if any(e.settled(there) != 1 for there, _ in (*slots, *named.values())):
            if callee is zip and not named:
                return [_columns(e, slots)]
            raise NotFlat("a call whose number of arguments varies")
        args = [item for _, item in slots]
        return [e.call(callee, *args, **{str(name): value for name, (_, value) in named.items()})]

    def _make_function(self, _: None) -> list[Value]:
        return [LocalFunction(self.stack.pop(), self.scope)]

    def _set_function_attribute(self, flag: int) -> list[Value]:
        given, function = self.take(2)
        if flag == 8:
            function.cells = [cell for _, cell in as_sequence(self.e, given).slots]
        elif flag == 2:
            slots = as_dict(self.e, given).slots
            function.keyword_defaults = {name: value for name, (_, value) in slots.items()}
        elif flag == 1:
            function.defaults = [value for _, value in as_sequence(self.e, given).slots]
        return [function]

    def _get_iter(self, _: None) -> list[Value]:
        return [FlatIterator(iterate(self.e, self.stack.pop()))]

    def _raise(self, _: None) -> None:
        self.e.fail()

    _reraise = _raise

    # Patterns

    def _get_len(self, _: None) -> list[Value]:
        return [comparisons.length(self.e, self.stack[-1])]

    def _match_sequence(self, _: None) -> list[Value]:
        e, subject = self.e, self.stack[-1]
        known = e.call(isinstance, subject, (tuple, list, str, int, type(None)))
        e.fail_if(e.ir.negated(comparisons.truth(e, known)))
        return [e.call(isinstance, subject, (tuple, list))]

    def _match_class(self, count: int) -> list[Value]:
        subject, cls, keywords = self.take(3)
        if not isinstance(cls, type):
            raise NotFlat("a pattern whose class varies")
        is_itself = count == 1 and not hasattr(cls, "__match_args__") and issubclass(cls, WHOLE)
        names = (*getattr(cls, "__match_args__", ())[:count], *keywords)

        def captured(e: Context, one: Value) -> Value:
            if not issubclass(class_of(one), cls):
                return None
            if len(set(names)) + is_itself != count + len(keywords):
                e.fail()
            parts = [objects.attribute(e, one, name) for name in names]
            return sequence(e, tuple, dense([one] * is_itself + parts))

        return [by_shape(self.e, captured, by_class(self.e, subject))]


def _columns(e: Context, rows: list[Slot]) -> FlatIterator:
    """`zip(*rows)`, where the rows vary in number but are tuples of one length."""
    tuples = [(there, as_sequence(e, row)) for there, row in rows]
    shapes = {(row.cls, *(there for there, _ in sequences.in_order(e, row))) for _, row in tuples}
    cls, *flags = shapes.pop()
    if shapes or cls is not tuple or any(flag != 1 for flag in flags):
        raise NotFlat("a zip of a varying number of lists")
    columns = ([(there, row.slots[at][1]) for there, row in tuples] for at in range(len(flags)))
    has_rows = e.ir.any(there for there, _ in rows)
    return FlatIterator(Yielded(has_rows, sequence(e, tuple, column)) for column in columns)
