"""A function's control-flow graph: its basic blocks, its loops and its live variables."""

from collections.abc import Iterable
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from attrs import Factory, define

from statespace.frontend.bytecode import ENDINGS, JUMPS, Catch, Operation, translate

READS = {"load", "load_and_clear", "make_cell", "load_cell", "store_cell"}
WRITES = {"store", "delete"}


@define(eq=False)
class BasicBlock:
    """Steps that run in a row, under one exception handler. Jumps name a block by its `offset`."""

    offset: int
    catch: Catch | None
    steps: list[Operation] = Factory(list)
    following: int | None = None  # the block that comes next, unless the last step jumps
    live: set[str] = Factory(set)  # the variables that may be read before they are written
    always_raises: bool = False  # whether every way on from here ends in `raise`
    assigned: set[str] | None = None  # at the head of a loop: the variables that it may write
    is_outer_loop: bool = False  # whether it heads a loop with a `for` loop inside

    @property
    def takes_next(self) -> bool:
        """Whether it is the head of a `for` loop, or of a `yield from`."""
        return bool(self.steps) and self.steps[0].op in ("for_iter", "delegate")

    @property
    def is_clause(self) -> bool:
        """Whether it starts an `except` or a `finally` clause. Python adds other handlers too."""
        return bool(self.steps) and self.steps[0].op == "push_exc_info"

    @property
    def targets(self) -> list[int]:
        """The blocks that can come next, if nothing is raised."""
        jumps = [step.arg for step in self.steps[-1:] if step.op in JUMPS]
        return jumps if self.following is None else [*jumps, self.following]

    @property
    def successors(self) -> list[int]:
        return [*self.targets, self.catch.target] if self.catch else self.targets


class Loop(NamedTuple):
    """A natural loop. The first of its parts is its head."""

    parts: "list[BasicBlock | Loop]"


class ControlFlow(NamedTuple):
    blocks: dict[int, BasicBlock]
    """By offset. Each comes after all that lead to it, except by looping back."""
    nested: list[BasicBlock | Loop]
    """The blocks that run if nothing is raised, with those of each loop together."""
    has_try: bool

    @property
    def steps(self) -> list[Operation]:
        """In the order of the bytecode."""
        return [step for offset in sorted(self.blocks) for step in self.blocks[offset].steps]

    def is_in_try(self, block: BasicBlock) -> bool:
        while block.catch:
            if (block := self.blocks[block.catch.target]).is_clause:
                return True
        return False


@lru_cache(maxsize=4096)
def control_flow(code: CodeType) -> ControlFlow:
    return analysed(cut(code))


def analysed(blocks: dict[int, BasicBlock]) -> ControlFlow:
    order = _reverse_postorder(blocks)
    _find_live(order, blocks)
    _mark_loop_heads(order)
    for block in reversed(order):
        raises = any(step.op in ("raise", "reraise") for step in block.steps)
        onward = [blocks[target].always_raises for target in block.targets]
        block.always_raises = raises or (bool(onward) and all(onward))
    has_try = any(step.op == "push_exc_info" for block in order for step in block.steps)
    usual = reached([0], {block.offset: block.targets for block in order})
    nested = _nested([block for block in order if block.offset in usual])
    return ControlFlow({block.offset: block for block in order}, nested, has_try)


def cut(code: CodeType) -> dict[int, BasicBlock]:
    instructions = list(translate(code))
    starts = {step.arg for each in instructions for step in each.steps if step.op in JUMPS}
    starts |= {each.catch.target for each in instructions if each.catch}
    block = BasicBlock(0, instructions[0].catch)
    blocks = {0: block}

    def begin(offset: int, catch: Catch | None) -> BasicBlock:
        if not (block.steps and block.steps[-1].op in ENDINGS):
            block.following = offset
        return blocks.setdefault(offset, BasicBlock(offset, catch))

    def has_ended() -> bool:
        return bool(block.steps) and block.steps[-1].op in JUMPS | ENDINGS

    for offset, steps, catch in instructions:
        if offset and (offset in starts or catch != block.catch or has_ended()):
            block = begin(offset, catch)
        for step in steps:
            if has_ended():  # inside one instruction; no other has an odd offset
                block = begin(offset + 1, catch)
            block.steps.append(step)
    return blocks


def _reverse_postorder(blocks: dict[int, BasicBlock]) -> list[BasicBlock]:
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


def _mark_loop_heads(order: list[BasicBlock]) -> None:
    position = {block.offset: at for at, block in enumerate(order)}
    for end, block in enumerate(order):
        for start in (position[offset] for offset in block.successors):
            if start <= end:
                head, *rest = inside = order[start : end + 1]
                head.assigned = {s.arg for each in inside for s in each.steps if s.op in WRITES}
                head.is_outer_loop = any(each.takes_next for each in rest)


def _find_live(order: list[BasicBlock], blocks: dict[int, BasicBlock]) -> None:
    changed = True
    while changed:
        changed = False
        for block in reversed(order):
            live = {name for offset in block.targets for name in blocks[offset].live}
            for step in reversed(block.steps):
                if step.op in WRITES:
                    live.discard(step.arg)
                elif step.op in READS:
                    live.add(step.arg)
            if block.catch:
                live |= blocks[block.catch.target].live
            changed |= live != block.live
            block.live = live


def _nested(order: list[BasicBlock]) -> list[BasicBlock | Loop]:
    """Gather each loop among these blocks: its head, and all that lead back to it."""
    parts: list[BasicBlock | Loop] = []
    while order:
        head, *order = order
        ends = [block.offset for block in order if head.offset in block.targets]
        if ends or head.offset in head.targets:
            sources = {b.offset: [a.offset for a in order if b.offset in a.targets] for b in order}
            body = reached(ends, sources)
            parts.append(Loop([head, *_nested([b for b in order if b.offset in body])]))
            order = [block for block in order if block.offset not in body]
        else:
            parts.append(head)
    return parts


def reached(starts: Iterable[int], links: dict[int, list[int]]) -> set[int]:
    found = set(frontier := list(starts))
    while frontier:
        fresh = set(links[frontier.pop()]) - found
        found |= fresh
        frontier += fresh
    return found
