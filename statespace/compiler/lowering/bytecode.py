"""Cut a function's bytecode into blocks, put them in order, and find the live variables."""

import dis
import sys
from functools import lru_cache
from types import CodeType

from attrs import Factory, define

SUPPORTED = sys.implementation.name == "cpython" and sys.version_info < (3, 14)

JUMPS = {*dis.hasjrel, *dis.hasjabs}
ENDINGS = {
    *("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"),
    *("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE"),
}
IDLE = {"RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "COPY_FREE_VARS"}
READS = {
    *("LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_AND_CLEAR"),
    *("LOAD_CLOSURE", "LOAD_DEREF", "STORE_DEREF", "MAKE_CELL"),
}
WRITES = {"STORE_FAST", "DELETE_FAST"}
PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}


@define
class Handler:
    """Where exceptions go, and how much of the stack they leave."""

    target: int
    depth: int
    pushes_offset: bool


@define
class Block:
    """Instructions that run in a row, under one exception handler."""

    offset: int
    handler: Handler | None
    steps: list[dis.Instruction] = Factory(list)
    following: int | None = None
    successors: list[int] = Factory(list)
    live: set[str] = Factory(set)  # the variables that may be read before they are written
    looping: set[str] | None = None  # at the head of a loop: the variables that it assigns
    may_be_endless: bool = False  # at the head of a `while` loop, or of a loop around another

    @property
    def takes_next(self) -> bool:
        """Whether it is the head of a `for` loop, or of a `yield from`."""
        return bool(self.steps) and self.steps[0].opname in ("FOR_ITER", "SEND")


@lru_cache(maxsize=4096)
def blocks_of(code: CodeType) -> dict[int, Block]:
    """The blocks by offset. Each comes after all that lead to it, except by looping back."""
    blocks = _cut(code)
    order = _reverse_postorder(blocks)
    _find_loops(order)
    _find_live(order, blocks)
    return {block.offset: block for block in order}


def size_of(code: CodeType) -> int:
    """The number of instructions, with those of comprehensions and local functions."""
    inner = sum(size_of(each) for each in code.co_consts if isinstance(each, CodeType))
    return inner + sum(len(block.steps) for block in blocks_of(code).values())


def is_in_try(code: CodeType, block: Block) -> bool:
    """Whether an `except` or a `finally` clause covers a block. Python adds other handlers too."""
    while block.handler:
        block = blocks_of(code)[block.handler.target]
        if block.steps and block.steps[0].opname == "PUSH_EXC_INFO":
            return True
    return False


def _cut(code: CodeType) -> dict[int, Block]:
    bytecode = dis.Bytecode(code)
    steps, entries = list(bytecode), bytecode.exception_entries  # type: ignore[attr-defined]
    starts = {0, *(step.argval for step in steps if step.opcode in JUMPS)}
    starts |= {at for entry in entries for at in (entry.start, entry.end, entry.target)}
    blocks: dict[int, Block] = {}
    block, last = None, steps[0]
    for step in steps:
        if not block or step.offset in starts or last.opcode in JUMPS or last.opname in ENDINGS:
            if block and last.opname not in ENDINGS:
                block.following = step.offset
                block.successors.append(step.offset)
            entry = next((e for e in entries if e.start <= step.offset < e.end), None)
            handler = entry and Handler(entry.target, entry.depth, entry.lasti)
            block = blocks[step.offset] = Block(step.offset, handler)
            block.successors += [handler.target] if handler else []
        if step.opcode in JUMPS:
            block.successors.append(step.argval)
        if step.opname in PAIRS:
            halves = zip(PAIRS[step.opname], step.argval, strict=True)
            block.steps += [step._replace(opname=half, argval=name) for half, name in halves]
        elif step.opname not in IDLE:
            block.steps.append(step)
        last = step
    return blocks


def _reverse_postorder(blocks: dict[int, Block]) -> list[Block]:
    finished, seen = [], {0}
    path = [(blocks[0], sorted(blocks[0].successors))]
    while path:
        waiting = path[-1][1]
        if not waiting:
            finished.append(path.pop()[0])
        elif (offset := waiting.pop()) not in seen:
            seen.add(offset)
            path.append((blocks[offset], sorted(blocks[offset].successors)))
    return finished[::-1]


def _find_loops(order: list[Block]) -> None:
    position = {block.offset: at for at, block in enumerate(order)}
    for end, block in enumerate(order):
        for head in (position[offset] for offset in block.successors):
            if head <= end:
                steps = (step for inside in order[head : end + 1] for step in inside.steps)
                order[head].looping = {step.argval for step in steps if step.opname in WRITES}
                is_outer = any(inner.takes_next for inner in order[head + 1 : end + 1])
                order[head].may_be_endless = is_outer or not order[head].takes_next


def _find_live(order: list[Block], blocks: dict[int, Block]) -> None:
    changed = True
    while changed:
        changed = False
        for block in reversed(order):
            live = {name for offset in block.successors for name in blocks[offset].live}
            for step in reversed(block.steps):
                if step.opname in WRITES:
                    live.discard(step.argval)
                elif step.opname in READS:
                    live.add(step.argval)
            if block.handler:
                live |= blocks[block.handler.target].live
            changed |= live != block.live
            block.live = live
