"""The LLVM module for some routines: the functions that the engines call.

Each has the parameters of an entry of the general form, to which it hands any state that fails.
`link(slot, address)` says where the general entries are.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from statespace.compiler.backend.instruction_selection import Selector, element_width, width_of
from statespace.compiler.ir.nodes import Node, Operand, bits_needed, needed_by, ones_of
from statespace.compiler.ir.routine import Output, Routine
from statespace.compiler.lowering.memory import MOST_WIDTH, NO_MOVES
from statespace.compiler.words import GOLDEN

PARAMETERS = "ptr %pool, ptr %words, i64 %number, ptr %out, ptr %rows"
FLAT_PARAMETERS = "ptr %pool, ptr %words, ptr %out, ptr %rows"
BRANCH_FREE = 24  # nodes; a child that takes no more is made whether its move is legal or not
TABLES_BITS, SLOTS_BITS = 3, 14  # of the cache of each call to the general form


class Sizes(NamedTuple):
    state: int  # words
    key: int
    most_moves: int


def module_text(routines: Sequence[Routine], calls: int, sizes: Sizes) -> str:
    """The slots of `link` are one for each general call, and then one for each routine."""
    tables: dict[tuple[int, ...], str] = {}
    parts = [
        f"@general = internal global [{calls + len(routines)} x i64] zeroinitializer",
        "define void @link(i64 %slot, i64 %address) {",
        "%place = getelementptr i64, ptr @general, i64 %slot",
        "store i64 %address, ptr %place\nret void\n}",
    ]
    for slot, routine in enumerate(routines, calls):
        function = _Function(routine, tables, sizes)
        is_children = routine.name == "children"
        parts += [
            function.children() if is_children else function.answer(),
            _entry(routine.name, slot, sizes),
        ]
    called = {
        node.data[0]: node for routine in routines for node in routine.nodes() if node.op == "call"
    }
    parts += [*map(_general_call, called.values()), *map(_cached_call, called.values())]
    for values, name in tables.items():
        t = f"i{element_width(values)}"
        items = ", ".join(f"{t} {value}" for value in values)
        parts.append(f"{name} = private unnamed_addr constant [{len(values)} x {t}] [{items}]")
    text = "\n".join(parts)
    used = sorted(set(re.findall(r"@llvm\.(ctpop|ctlz|cttz)\.(i\d+)", text)))
    return "\n".join(
        [text, *(f"declare {t} @llvm.{f}.{t}({t}{', i1' * (f != 'ctpop')})" for f, t in used)]
    )


def _call_general(slot: int, arguments: str) -> str:
    return f"""%address = load ptr, ptr getelementptr (i64, ptr @general, i64 {slot})
%status = call i64 %address({arguments})"""


def _entry(name: str, slot: int, sizes: Sizes) -> str:
    """For `children`, the number may ask for only the moves, or for only one child."""
    fallback = f"general:\n{_call_general(slot, PARAMETERS)}\nret i64 %status\n}}"
    head = f"define i64 @{name}({PARAMETERS}) nounwind {{"
    whole = f"""%count = call i64 @flat_{name}({FLAT_PARAMETERS})
%failed = icmp slt i64 %count, 0
br i1 %failed, label %general, label %done
done:
ret i64 %count"""
    if name != "children":
        return "\n".join([head, whole, fallback])
    return f"""{head}
%own = alloca [{sizes.most_moves * sizes.state} x i64]
%own_labels = alloca [{sizes.most_moves} x i64]
%one = icmp sge i64 %number, 0
%none = icmp eq i64 %number, {NO_MOVES}
%partly = or i1 %one, %none
%to_labels = select i1 %one, ptr %own_labels, ptr %out
%to_rows = select i1 %partly, ptr %own, ptr %rows
%count = call i64 @flat_children(ptr %pool, ptr %words, ptr %to_labels, ptr %to_rows)
%least = select i1 %one, i64 %number, i64 -1
%failed = icmp sle i64 %count, %least
br i1 %failed, label %general, label %made
made:
br i1 %one, label %copy, label %done
copy:
%row = getelementptr [{sizes.state} x i64], ptr %own, i64 %number
%child = load [{sizes.state} x i64], ptr %row
store [{sizes.state} x i64] %child, ptr %rows
br label %done
done:
ret i64 %count
{fallback}"""


def _general_call(node: Node) -> str:
    """It gives twice the packed result, or 1 if the general form has given up."""
    argument, result = f"i{width_of(node.args[1])}", f"i{width_of(node)}"
    parameters = f"ptr %pool, {argument} %argument"
    return f"""define internal {result} @uncached_{node.data[0]}({parameters}) nounwind {{
%words = alloca [{MOST_WIDTH} x i64]
%out = alloca {result}
store {argument} %argument, ptr %words, align 8
store {result} 0, ptr %out
{_call_general(node.data[0], "ptr %pool, ptr %words, i64 0, ptr %out, ptr %out")}
%failed = icmp slt i64 %status, 0
%packed = load {result}, ptr %out
%twice = shl {result} %packed, 1
%result = select i1 %failed, {result} 1, {result} %twice
ret {result} %result
}}"""


def _cached_call(node: Node) -> str:
    """A call gives 0 unless its guard holds. As it is pure, a small one keeps its recent results.

    A slot is one word, so threads may share it. It holds the argument, and then the result with its
    last bit flipped: so an empty slot reads like a failure, and neither counts as a hit.
    A thread's stack chooses one of a few tables, so that threads seldom write to the same one.
    """
    number, argument, result = node.data[0], f"i{width_of(node.args[1])}", f"i{width_of(node)}"
    parameters, width = f"ptr %pool, i64 %guard, {argument} %argument", node.high.bit_length()
    head = f"""define internal {result} @call_{number}({parameters}) nounwind {{
%stack = alloca i8
%is_idle = icmp eq i64 %guard, 0
br i1 %is_idle, label %idle, label %asked
idle:
ret {result} 0
asked:"""
    call = f"%result = call {result} @uncached_{number}(ptr %pool, {argument} %argument)"
    if ones_of(node.args[1]) < 0 or bits_needed(node.args[1]) + width > 64:
        return f"{head}\n{call}\nret {result} %result\n}}"
    slots = f"[{1 << TABLES_BITS} x [{1 << SLOTS_BITS} x i64]]"
    return f"""@cache_{number} = internal global {slots} zeroinitializer
{head}
%address = ptrtoint ptr %stack to i64
%thread = lshr i64 %address, 18
%thread_hash = mul i64 %thread, {GOLDEN}
%table = lshr i64 %thread_hash, {64 - TABLES_BITS}
%hash = mul i64 %argument, {GOLDEN}
%index = lshr i64 %hash, {64 - SLOTS_BITS}
%slot = getelementptr {slots}, ptr @cache_{number}, i64 0, i64 %table, i64 %index
%held = load atomic i64, ptr %slot unordered, align 8
%shifted = shl i64 %argument, {width}
%key = or i64 %shifted, 1
%kept = xor i64 %held, %key
%stray = and i64 %kept, {-1 << width | 1}
%is_hit = icmp eq i64 %stray, 0
br i1 %is_hit, label %hit, label %miss
hit:
ret i64 %kept
miss:
{call}
%filled = xor i64 %key, %result
store atomic i64 %filled, ptr %slot unordered, align 8
ret i64 %result
}}"""


class _Function:
    def __init__(self, routine: Routine, tables: dict[tuple[int, ...], str], sizes: Sizes) -> None:
        self._routine, self._sizes, self._code = routine, sizes, Selector(tables)
        code, state = self._code, routine.state
        code.lines += ["%count = alloca i64", "%failed = alloca i64"]
        code.lines += ["store i64 0, ptr %count", "store i64 0, ptr %failed"]
        stored, width = 64 * sizes.state, width_of(state)
        words = code.emit(f"load i{stored}, ptr %words, align 8")
        code.names[state] = code.resized(words, stored, width, is_signed=False)

    def answer(self) -> str:
        (output,) = self._routine.outputs
        if self._routine.name == "odds":
            return self._odds(*output.values)
        words = self._sizes.key if self._routine.name == "canonical" else 1
        self._compute(output.values)
        for at, value in enumerate(output.values):
            self._store(value, words, "%out", str(at))
        return self._finished(str(words * len(output.values)))

    def _odds(self, count: Operand, *chances: Operand) -> str:
        code, most = self._code, self._sizes.most_moves
        self._compute([count, *chances[:most]])
        for at, chance in enumerate(chances[:most]):
            self._store(chance, 1, "%out", str(at))
        are_too_many = code.emit(f"icmp ugt i64 {code.value(count)}, {most}")
        self._fail_if(code.emit(f"zext i1 {are_too_many} to i64"))
        return self._finished(code.value(count))

    def children(self) -> str:
        routine, code = self._routine, self._code
        if loop := routine.loop:
            self._for_each(loop.index, loop.guards, loop.lanes)
        else:
            owners = Counter(
                node for each in routine.outputs for node in needed_by([*each.values, each.failed])
            )
            always = set(needed_by([routine.failed, *(each.guard for each in routine.outputs)]))
            for earlier, output in enumerate(routine.outputs):
                self._compute([output.guard])
                nodes = needed_by([*output.values, output.failed], code.names.__contains__)
                self._compute(node for node in nodes if owners[node] > 1 or node in always)
                self._give_if_legal(output, has_room=earlier < self._sizes.most_moves)
        count = code.emit("load i64, ptr %count")
        if self._may_overflow():
            is_full = code.emit(f"icmp uge i64 {count}, {self._sizes.most_moves}")
            self._fail_if(code.emit(f"zext i1 {is_full} to i64"))
        return self._finished(count)

    def _may_overflow(self) -> bool:
        """Whether there may be more moves than room. The last place then takes the rest."""
        loop = self._routine.loop
        moves = loop.index.high + 1 if loop else len(self._routine.outputs)
        return moves > self._sizes.most_moves

    def _give_if_legal(self, output: Output, has_room: bool) -> None:
        code = self._code
        own = needed_by([*output.values, output.failed], code.names.__contains__)
        if output.guard == 1 or len(own) <= BRANCH_FREE:
            return self._give(output, code.value(output.guard), has_room)
        test, label = code.test(output.guard), f"move{len(code.lines)}"
        code.lines += [f"br i1 {test}, label %{label}, label %{label}.done", f"{label}:"]
        self._give(output, "1", has_room)
        code.lines += [f"br label %{label}.done", f"{label}.done:"]

    def _give(self, output: Output, is_legal: str, has_room: bool) -> None:
        """Write a child. If its move is not legal, the next one overwrites it."""
        code, (child, label), last = self._code, output.values, self._sizes.most_moves - 1
        self._compute([child, label, output.failed])
        at = count = code.emit("load i64, ptr %count")
        if not has_room:
            fits = code.emit(f"icmp ult i64 {count}, {last}")
            at = code.emit(f"select i1 {fits}, i64 {count}, i64 {last}")
        self._store(child, self._sizes.state, "%rows", at)
        word = code.emit(f"or i64 {code.value(label)}, {count}")
        place = code.emit(f"getelementptr i64, ptr %out, i64 {at}")
        code.lines.append(f"store i64 {word}, ptr {place}")
        code.lines.append(f"store i64 {code.emit(f'add i64 {count}, {is_legal}')}, ptr %count")
        self._fail_if(code.emit(f"and i64 {code.value(output.failed)}, {is_legal}"))

    def _for_each(self, index: Node, masks: Sequence[Operand], lanes: int) -> None:
        """One loop over the set bits of all the masks, so that only its end is mispredicted."""
        code, (output,) = self._code, self._routine.outputs
        varying = {index}
        for node in (nodes := needed_by([*output.values, output.failed])):
            if varying.intersection(node.args):
                varying.add(node)
        self._compute([*masks, *(node for node in nodes if node not in varying)])
        code.lines.insert(0, f"%masks = alloca [{len(masks)} x i64]")
        for at, mask in enumerate(masks):
            self._store(mask, 1, "%masks", str(at))
        code.lines += f"""br label %before
before:
br label %word
word:
%at = phi i64 [0, %before], [%next, %onward]
%place = getelementptr i64, ptr %masks, i64 %at
%mask = load i64, ptr %place
%base = mul i64 %at, {lanes}
br label %bit
bit:
%bits = phi i64 [%mask, %word], [%rest, %move]
%is_empty = icmp eq i64 %bits, 0
br i1 %is_empty, label %onward, label %move
move:
%lowest = call i64 @llvm.cttz.i64(i64 %bits, i1 true)
%index = add i64 %base, %lowest
%less = sub i64 %bits, 1
%rest = and i64 %bits, %less""".splitlines()
        code.names[index] = "%index"
        self._give(output, "1", has_room=not self._may_overflow())
        code.lines += f"""br label %bit
onward:
%next = add i64 %at, 1
%is_last = icmp eq i64 %next, {len(masks)}
br i1 %is_last, label %after, label %word
after:""".splitlines()

    def _compute(self, values: Iterable[Operand]) -> None:
        for node in needed_by(values, self._code.names.__contains__):
            self._code.define(node)

    def _store(self, value: Operand, words: int, array: str, row: str) -> None:
        code, t = self._code, f"i{64 * words}"
        place = code.emit(f"getelementptr [{words} x i64], ptr {array}, i64 {row}")
        code.lines.append(f"store {t} {code.value(value, 64 * words)}, ptr {place}, align 8")

    def _fail_if(self, flag: str) -> None:
        code = self._code
        either = code.emit(f"or i64 {code.emit('load i64, ptr %failed')}, {flag}")
        code.lines.append(f"store i64 {either}, ptr %failed")

    def _finished(self, count: str) -> str:
        code, routine = self._code, self._routine
        self._compute([routine.failed])
        self._fail_if(code.value(routine.failed))
        failed = code.emit(f"icmp ne i64 {code.emit('load i64, ptr %failed')}, 0")
        code.lines.append(f"ret i64 {code.emit(f'select i1 {failed}, i64 -1, i64 {count}')}")
        head = f"define internal i64 @flat_{routine.name}({FLAT_PARAMETERS}) nounwind {{"
        return "\n".join([head, *code.lines, "}"])
