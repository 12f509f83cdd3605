"""Dependence analysis: can one iteration of a `for` loop tell what the others have done?

This looks at a function's own variables and jumps. Objects are watched at run time, by
`runtime/order.py`. If neither finds a dependence, the order of the iterations cannot matter.
"""

from collections.abc import Callable, Iterable
from dis import Instruction
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from attrs import frozen

from statespace.compiler.lowering.bytecode import Block, blocks_of

LOADS = {"LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_DEREF", "LOAD_CLOSURE"}
STORES = {"STORE_FAST", "DELETE_FAST", "STORE_DEREF"}
HIDE = "LOAD_FAST_AND_CLEAR"
RETURNS = {"RETURN_VALUE", "RETURN_CONST"}
COMMUTING = ({"+=", "-="}, {"*="}, {"|="}, {"&="}, {"^="})


@frozen
class Loop:
    body: frozenset[int]  # the offsets of its blocks
    assigned: frozenset[str]
    is_independent: bool  # provided that the reductions are on suitable values
    reductions: dict[str, bool]  # variables like `total += x`; and whether it has no other use
    exits: frozenset[int]  # where it goes if it is left early
    yields: bool


@lru_cache(maxsize=4096)
def loop_at(code: CodeType, head: int) -> Loop:
    """The loop whose first block takes the next item."""
    blocks = blocks_of(code)
    body = _body(blocks, head)
    steps = _visible_steps(blocks, head)
    inside = [steps[offset] for offset in sorted(body)]
    flat = [step for some in inside for step in some]
    assigned = {step.argval for step in flat if step.opname in STORES}
    yields = any(step.opname == "YIELD_VALUE" for step in flat)
    targets = {target for offset in body - {head} for target in _jumps(blocks[offset])}
    exits = {target for target in targets - body if not _always_raises(blocks, target)}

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
    return Loop(frozenset(body), names, is_independent, reductions, ways_out, yields)


def _reached(starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
    reached, waiting = set[int](), list(starts)
    while waiting:
        if (offset := waiting.pop()) not in reached:
            reached.add(offset)
            waiting += onward(offset)
    return reached


def _jumps(block: Block) -> list[int]:
    """Where control goes, unless there is an exception."""
    return [to for to in block.successors if not (block.handler and to == block.handler.target)]


def _body(blocks: dict[int, Block], head: int) -> set[int]:
    """The natural loop: the blocks from which control can jump back to the head."""
    order = list(blocks)

    def before(offset: int) -> list[int]:
        return [at for at in order[order.index(head) :] if offset in blocks[at].successors]

    return _reached([head], before)


def _always_raises(blocks: dict[int, Block], start: int) -> bool:
    ahead = _reached([start], lambda offset: _jumps(blocks[offset]))
    names = {step.opname for offset in ahead for step in blocks[offset].steps}
    return names.isdisjoint({*RETURNS, "YIELD_VALUE"})


def _visible_steps(blocks: dict[int, Block], head: int) -> dict[int, list[Instruction]]:
    """From Python 3.12 on, a comprehension borrows a variable and then restores it. Leave out
    those uses, unless the loop is part of that comprehension."""
    flat = [step for offset in sorted(blocks) for step in blocks[offset].steps]
    hidden = set[int]()
    for at, step in enumerate(flat):
        if step.opname == HIDE:
            end = next(each.argval for each in flat[at:] if each.opname == "FOR_ITER")
            uses = [s for s in flat[at:] if s.opname in LOADS | STORES and s.argval == step.argval]
            borrowed = [use for use in uses if use.offset < end]
            restoring = [use for use in uses if use.offset > end and use.opname in STORES][:1]
            if not step.offset < head < end:
                hidden |= set(map(id, borrowed + restoring))
    return {at: [s for s in block.steps if id(s) not in hidden] for at, block in blocks.items()}


def _is_read_first(
    blocks: dict[int, Block], steps: dict[int, list[Instruction]], name: str, start: int
) -> bool:
    """Whether the value that a variable has at the start of a block may be read."""

    def first_use(offset: int) -> str | None:
        uses = (s.opname for s in steps[offset] if s.opname in LOADS | STORES and s.argval == name)
        return next(uses, None)

    def onward(offset: int) -> list[int]:
        block = blocks[offset]
        handlers = [block.handler.target] if block.handler else []
        return handlers if first_use(offset) else block.successors

    return any(first_use(offset) in LOADS for offset in _reached([start], onward))


def _count(steps: Iterable[Instruction], opnames: set[str], name: str) -> int:
    return sum(step.opname in opnames and step.argval == name for step in steps)


def _sources(body: list[list[Instruction]], name: str) -> list[Instruction | None]:
    """For each assignment to a variable, the instruction that made the value, if that is one."""
    pairs = (pair for steps in body for pair in pairwise([None, *steps]))
    return [a for a, b in pairs if b and b.opname in STORES and b.argval == name]


def _is_flag(body: list[list[Instruction]], name: str) -> bool:
    """Whether the loop only ever sets a variable to one constant, like `found = True`."""
    sources = {step and (step.opname, step.argrepr) for step in _sources(body, name)}
    only = sources.pop()
    is_constant = not sources and only is not None and only[0] == "LOAD_CONST"
    return is_constant and not any(_count(steps, LOADS, name) for steps in body)


def _is_reduction(body: list[list[Instruction]], name: str) -> bool:
    symbols = {s.argrepr if s and s.opname == "BINARY_OP" else "" for s in _sources(body, name)}
    return any(symbols <= family for family in COMMUTING)


def _are_alike(exits: list[Block]) -> bool:
    """Whether it makes no difference which of these ways out is taken."""
    texts = {
        tuple((step.opname, step.argrepr) for step in block.steps if step.opname != "POP_TOP")
        for block in exits
    }
    return len(exits) < 2 or (len(texts) == 1 and not any(map(_jumps, exits)))
