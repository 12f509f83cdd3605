"""Dependence analysis: can one iteration of a `for` loop tell what the others have done?

This looks at a function's own variables and jumps. Objects are watched at run time, by
`runtime/order.py`. If neither finds a dependence, the order of the iterations cannot matter.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from attrs import frozen

from statespace.compiler.lowering.work_lists import with_work_lists
from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import BasicBlock

LOADS = {"load", "load_cell"}
STORES = {"store", "delete", "store_cell"}
COMMUTING = ({"+=", "-="}, {"*="}, {"|="}, {"&="}, {"^="})


@frozen
class Dependences:
    body: frozenset[int]  # the offsets of its blocks
    assigned: frozenset[str]
    is_independent: bool  # provided that the reductions are on suitable values
    reductions: dict[str, bool]  # variables like `total += x`; and whether it has no other use
    exits: frozenset[int]  # where it goes if it is left early
    yields: bool


@lru_cache(maxsize=4096)
def loop_at(code: CodeType, head: int) -> Dependences:
    """The loop whose first block takes the next item."""
    blocks = with_work_lists(code).blocks
    body = _body(blocks, head)
    steps = _visible_steps(blocks, head)
    inside = [steps[offset] for offset in sorted(body)]
    flat = [step for some in inside for step in some]
    assigned = {step.arg for step in flat if step.op in STORES}
    yields = any(step.op == "yield" for step in flat)
    targets = {target for offset in body - {head} for target in blocks[offset].targets}
    exits = {
        target
        for target in targets - body
        if not blocks[target].always_raises or _yields(blocks, target)
    }

    def is_live(name: str, start: int) -> bool:
        return _is_read_first(blocks, steps, name, start)

    carried = [name for name in assigned if is_live(name, head) and not _is_flag(inside, name)]
    reductions = {n: _count(flat, LOADS, n) == _count(flat, STORES, n) for n in carried}
    is_independent = (
        assigned.isdisjoint(code.co_freevars)
        and all(_is_reduction(inside, name) for name in carried)
        and not (exits and yields)
        and _are_alike([blocks[target] for target in exits])
        and not any(is_live(name, target) for name in assigned for target in exits)
    )
    names, ways_out = frozenset(assigned), frozenset(exits)
    return Dependences(frozenset(body), names, is_independent, reductions, ways_out, yields)


def _reached(starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
    reached, waiting = set[int](), list(starts)
    while waiting:
        if (offset := waiting.pop()) not in reached:
            reached.add(offset)
            waiting += onward(offset)
    return reached


def _body(blocks: dict[int, BasicBlock], head: int) -> set[int]:
    """The natural loop: the blocks from which control can jump back to the head."""
    order = list(blocks)

    def before(offset: int) -> list[int]:
        return [at for at in order[order.index(head) :] if offset in blocks[at].successors]

    return _reached([head], before)


def _yields(blocks: dict[int, BasicBlock], start: int) -> bool:
    ahead = _reached([start], lambda offset: blocks[offset].targets)
    return any(step.op == "yield" for offset in ahead for step in blocks[offset].steps)


def _visible_steps(blocks: dict[int, BasicBlock], head: int) -> dict[int, list[Operation]]:
    """From Python 3.12 on, a comprehension borrows a variable and then restores it. Leave out
    those uses, unless the loop is part of that comprehension."""
    flat = [(offset, step) for offset in sorted(blocks) for step in blocks[offset].steps]
    hidden = set[int]()
    for at, (start, step) in enumerate(flat):
        if step.op == "load_and_clear":
            end = next((s.arg for _, s in flat[at:] if s.op == "for_iter"), start)
            uses = [(o, s) for o, s in flat[at:] if s.op in LOADS | STORES and s.arg == step.arg]
            borrowed = [use for offset, use in uses if offset < end]
            restoring = [use for offset, use in uses if offset >= end and use.op in STORES][:1]
            if not start < head < end:
                hidden |= set(map(id, borrowed + restoring))
    return {at: [s for s in block.steps if id(s) not in hidden] for at, block in blocks.items()}


def _is_read_first(
    blocks: dict[int, BasicBlock], steps: dict[int, list[Operation]], name: str, start: int
) -> bool:
    """Whether the value that a variable has at the start of a block may be read."""

    def first_use(offset: int) -> str | None:
        uses = (s.op for s in steps[offset] if s.op in LOADS | STORES and s.arg == name)
        return next(uses, None)

    def onward(offset: int) -> list[int]:
        block = blocks[offset]
        handlers = [block.catch.target] if block.catch else []
        return handlers if first_use(offset) else block.successors

    return any(first_use(offset) in LOADS for offset in _reached([start], onward))


def _count(steps: Iterable[Operation], ops: set[str], name: str) -> int:
    return sum(step.op in ops and step.arg == name for step in steps)


def _sources(body: list[list[Operation]], name: str) -> list[Operation | None]:
    """For each assignment to a variable, the step that made the value, if that is one."""
    pairs = (pair for steps in body for pair in pairwise([None, *steps]))
    return [a for a, b in pairs if b and b.op in STORES and b.arg == name]


def _is_flag(body: list[list[Operation]], name: str) -> bool:
    """Whether the loop only ever sets a variable to one constant, like `found = True`."""
    sources = {step and (step.op, repr(step.arg)) for step in _sources(body, name)}
    only = sources.pop()
    is_constant = not sources and only is not None and only[0] == "const"
    return is_constant and not any(_count(steps, LOADS, name) for steps in body)


def _is_reduction(body: list[list[Operation]], name: str) -> bool:
    symbols = {s.arg if s and s.op == "binary" else "" for s in _sources(body, name)}
    return any(symbols <= family for family in COMMUTING)


def _are_alike(exits: list[BasicBlock]) -> bool:
    """Whether it makes no difference which of these ways out is taken."""
    texts = {
        tuple((step.op, repr(step.arg)) for step in block.steps if step.op != "pop")
        for block in exits
    }
    return len(exits) < 2 or (len(texts) == 1 and not any(block.targets for block in exits))
