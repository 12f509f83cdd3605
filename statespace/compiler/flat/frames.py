"""Follow all paths through one call at once: unroll its loops, and merge its branches."""

from collections.abc import Iterator
from os.path import basename
from types import CodeType
from typing import Any, NamedTuple

from attrs import define

from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.context import Context, SetLoop
from statespace.compiler.flat.decision_diagrams import ALWAYS, NEVER, Condition
from statespace.compiler.flat.instructions import StackMachine
from statespace.compiler.flat.merging import choose
from statespace.compiler.flat.values import (
    FlatIterator,
    NotFlat,
    PathEnds,
    Placeholder,
    TooCostly,
    Value,
    Yielded,
)
from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import BasicBlock, Loop, control_flow

SPARE_TURNS = 2  # of a `while` loop, beyond those that the samples take, and half as many again
NODES_PER_STEP, FEW_NODES = 12, 2500  # a loop that unrolls into more is better left as a loop


class Path(NamedTuple):
    """One way to a block, with the values that it brings."""

    guard: Condition
    variables: dict[str, Value]
    stack: list[Value]


@define
class Unrolling:
    """What a loop needs to know from one turn to the next."""

    began_at: int
    turns: int = 0
    unsampled_turns: int = 0
    last_guard: Condition = NEVER
    entry: Path | None = None  # in a loop over a set: how each turn must begin


class CallFrame:
    """Guards of paths are relative to `outer`, which in a generator is that of its reader."""

    def __init__(
        self, e: Context, code: CodeType, scope: dict[str, Any], variables: dict[str, Value]
    ) -> None:
        self._e, self._code, self._flow = e, code, control_flow(code)
        self._machine = StackMachine(e, code, scope, variables)
        self._outer, self._guard = e.guard, ALWAYS
        self._waiting = {0: [Path(ALWAYS, variables, [])]}
        self._returns: list[Path] = []
        self._ended = NEVER  # the paths that have failed
        self._head: BasicBlock | None = None  # of the innermost loop
        self._loops: list[Unrolling] = []
        self._set_loops: list[SetLoop] = []

    def result(self) -> Value:
        """Run a function that is no generator."""
        e, before, set_loops = self._e, self._e.guard, self._e.set_loops
        if self._flow.blocks[0].always_raises:  # so its message need not be made
            e.fail()
        try:
            next(self._run(self._flow.nested), None)
        finally:
            e.guard, e.set_loops = before, set_loops
        if not self._returns:
            raise PathEnds
        return self._merged(self._returns, set()).stack[0]

    def items(self) -> Iterator[Yielded]:
        """Run a generator, up to its next `yield` each time that it is asked."""
        if self._flow.has_try:
            raise NotFlat("a generator with `try`")
        e, steps = self._e, self._run(self._flow.nested)
        while True:
            self._outer, set_loops = e.guard, e.set_loops
            e.guard = e.conditions.both(self._outer, self._guard)
            e.set_loops = [*set_loops, *self._set_loops]
            try:
                found = next(steps, None)
            finally:
                e.guard, e.set_loops = self._outer, set_loops
            if found is None:
                break
            yield found
        if any(path.stack[0] is not None for path in self._returns):
            raise NotFlat("a generator that returns a value")

    def _run(self, parts: list[BasicBlock | Loop]) -> Iterator[Yielded]:
        for part in parts:
            if isinstance(part, Loop):
                yield from self._unroll(part)
            elif paths := self._waiting.pop(part.offset, None):
                self._enter(self._merged(paths, part.live))
                if self._e.guard is not NEVER:
                    yield from self._run_block(part)

    def _enter(self, path: Path) -> None:
        self._guard, self._e.guard = path.guard, self._e.conditions.both(self._outer, path.guard)
        self._machine.variables, self._machine.stack = dict(path.variables), list(path.stack)

    def _merged(self, paths: list[Path], live: set[str]) -> Path:
        e, merged = self._e, paths[-1]
        for path in reversed(paths[:-1]):
            guard = e.conditions.either(path.guard, merged.guard)
            flag = e.conditions.flag(e.conditions.given(path.guard, guard))
            variables = {
                name: choose(
                    e,
                    flag,
                    *(each.variables.get(name, Placeholder.UNBOUND) for each in (path, merged)),
                )
                for name in sorted(live)
            }
            stack = [choose(e, flag, *pair) for pair in zip(path.stack, merged.stack, strict=True)]
            merged = Path(guard, variables, stack)
        return merged

    def _run_block(self, block: BasicBlock) -> Iterator[Yielded]:
        e, machine, line = self._e, self._machine, 0
        e.count(len(block.steps))
        try:
            for step in block.steps:
                line = step.line
                if step.op == "yield":
                    yield Yielded(
                        e.conditions.flag(self._guard), machine.stack.pop(), bool(self._set_loops)
                    )
                    machine.stack.append(None)
                elif step.op in CONTROL:
                    return CONTROL[step.op](self, step, block)
                else:
                    machine.execute(step)
            self._go_to(block.following)
        except PathEnds:
            self._ended = e.conditions.either(self._ended, self._guard)
        except NotFlat as problem:
            problem.place = problem.place or self._place(line)
            e.guard = e.conditions.both(self._outer, self._guard)
            with e.path():
                raise
            self._ended = e.conditions.either(self._ended, self._guard)

    def _place(self, line: int) -> str:
        is_ours = str(self._machine.scope.get("__name__")).startswith("statespace.")
        file = self._code.co_filename
        return "" if is_ours or file[0] == "<" else f"{basename(file)}, line {line}"

    def _go_to(
        self, target: int | None, holds: Condition = ALWAYS, stack: list[Value] | None = None
    ) -> None:
        assert target is not None
        if (guard := self._e.conditions.both(self._guard, holds)) is not NEVER:
            path = Path(
                guard, self._machine.variables, self._machine.stack if stack is None else stack
            )
            self._waiting.setdefault(target, []).append(path)

    def _jump(self, step: Operation, block: BasicBlock) -> None:
        self._go_to(step.arg)

    def _branch(self, step: Operation, block: BasicBlock) -> None:
        e, flag = self._e, truth(self._e, self._machine.stack.pop())
        ways: list[Any] = [step.arg, block.following]
        yes, no = ways if step.op == "jump_if" else ways[::-1]
        for raises, other, holds in (yes, no, flag), (no, yes, e.ir.negated(flag)):
            if self._flow.blocks[raises].always_raises:  # so the other way needs no condition
                e.fail_if(holds)
                return self._go_to(other)
        for target, condition in zip((yes, no), e.split(flag), strict=True):
            self._go_to(target, condition)

    def _return(self, step: Operation, block: BasicBlock) -> None:
        self._returns.append(Path(self._guard, {}, self._machine.stack[-1:]))

    def _next_item(self, step: Operation, block: BasicBlock) -> None:
        """`yield from` has one more slot on the stack, for what is sent."""
        stack, sent = self._machine.stack, [None] * (step.op == "delegate")
        *below, source = stack[: len(stack) - len(sent)]
        if not (isinstance(source, FlatIterator) and source.items):
            raise NotFlat("a loop whose iterator varies")
        loop = self._loops[-1] if self._loops and self._head is block else Unrolling(0)
        found = next(source.items, None)
        if loop.entry:
            self._check_turn(loop.entry, block)
        if found is None:
            if loop.entry:
                self._e.set_loops, loop.entry = self._e.set_loops[:-1], None
                self._set_loops.pop()
            return self._go_to(step.arg, stack=[*below, *sent])
        if self._head is not block:
            raise NotFlat("a loop that never comes round again")
        if found.is_unordered and not loop.entry:
            loop.entry = Path(self._guard, self._machine.variables, stack)
            self._set_loops.append(SetLoop(loop.began_at, self._e.tick(), []))
            self._e.set_loops = [*self._e.set_loops, self._set_loops[-1]]
        there, absent = self._e.split(found.there)
        self._go_to(block.following, there, [*below, source, found.item])
        self._go_to(block.offset, absent)

    def _check_turn(self, entry: Path, head: BasicBlock) -> None:
        """In a loop over a set, no turn may end the loop, nor leave anything for a later one."""
        now = self._machine.variables
        changed = (
            n
            for n in head.live
            if now.get(n, Placeholder.UNBOUND) is not entry.variables.get(n, Placeholder.UNBOUND)
        )
        if self._guard is not entry.guard or any(changed):
            raise NotFlat("a loop over a set in which the order may matter")
        scratch = self._set_loops[-1].scratch
        while scratch:
            scratch.pop().history = [(ALWAYS, Placeholder.UNBOUND)]

    def _unroll(self, loop: Loop) -> Iterator[Yielded]:
        e, (head, *body) = self._e, loop.parts
        assert isinstance(head, BasicBlock)
        is_for = bool(head.steps) and head.steps[0].op in ("for_iter", "delegate")
        self._loops.append(state := Unrolling(e.tick()))
        size, work, share, entry = e.ir.size, e.work, 0.0, NEVER
        while paths := self._waiting.pop(head.offset, None):
            path = self._merged(paths, head.live)
            if e.conditions.either(path.guard, e.conditions.both(self._ended, entry)) is entry:
                path = path._replace(guard=entry)  # failed states may as well go on with the rest
            self._enter(path)
            entry = path.guard
            share = share or e.share()
            if e.guard is NEVER:
                break
            if not is_for and self._is_enough(state):
                with e.path():
                    e.fail()
                break
            most_nodes = FEW_NODES + NODES_PER_STEP * (e.work - work) / (share or 1)
            if not (is_for or e.is_only_form) and e.ir.size - size > most_nodes:
                raise TooCostly("a loop that is too long to unroll")
            self._head = head
            yield from self._run_block(head)
            yield from self._run(body)
        if self._loops.pop().entry:
            raise NotFlat("a loop over a set in which the order may matter")

    def _is_enough(self, loop: Unrolling) -> bool:
        """Whether a loop whose end is not known is unrolled as far as is likely to be needed."""
        if self._e.guard is not loop.last_guard:
            loop.turns += 1
            loop.unsampled_turns += not self._e.share()
        loop.last_guard = self._e.guard
        spare = SPARE_TURNS * (2 if self._e.is_only_form else 1)
        return loop.unsampled_turns > spare + loop.turns // 3


CONTROL = {
    "jump": CallFrame._jump,
    "jump_if": CallFrame._branch,
    "jump_unless": CallFrame._branch,
    "return": CallFrame._return,
    "for_iter": CallFrame._next_item,
    "delegate": CallFrame._next_item,
}
