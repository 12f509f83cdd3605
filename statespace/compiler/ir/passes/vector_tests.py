"""Find all legal moves with vector instructions, where each guard compares some masked bits."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

from attrs import evolve
from more_itertools import batched

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Operand, is_flag, operands_of_chain
from statespace.compiler.ir.passes.chains import BitTest
from statespace.compiler.ir.passes.masked_tests import joined_tests
from statespace.compiler.ir.passes.repeated_runs import repeated_runs
from statespace.compiler.ir.routine import LANES, ForEach, Routine

WORD = 63  # bits of the source that one vector of tests looks at
FEW_GUARDS = 4  # which are quicker to test one by one
PASSES_ALWAYS = 0, 0


def vectorise_guards(routine: Routine, ir: Builder) -> Routine:
    """Turn the guards of a loop into masks, with a bit for each."""
    if not (loop := routine.loop):
        return routine
    runs, others = repeated_runs(ir, loop.guards), list(loop.guards)
    for start, _, rests in runs:
        others[start : start + len(rests)] = [0] * len(rests)
    masks = [_mask(ir, guards) for guards in batched(others, LANES)]
    mask_of = cache(partial(_mask, ir))
    for start, common, rests in runs:
        bits, (at, lane) = ir.select(common, mask_of(rests), 0), divmod(start, LANES)
        masks[at] = ir.op("or", masks[at], ir.op("shl", ir.field(bits, 0, LANES - lane), lane))
        if lane + len(rests) > LANES:
            masks[at + 1] = ir.op("or", masks[at + 1], ir.op("shr", bits, LANES - lane))
    return evolve(routine, loop=ForEach(loop.index, tuple(masks), LANES))


def _mask(ir: Builder, guards: Sequence[Operand]) -> Operand:
    """Each guard is some tests, and a rest that is often the same for many, such as "not over"."""
    columns: dict[tuple[Operand, int], dict[int, tuple[int, int]]] = {}
    rests: dict[Operand, int] = {}
    if len(possible := [(lane, g) for lane, g in enumerate(guards) if g != 0]) <= FEW_GUARDS:
        return ir.assemble(possible)
    for lane, guard in enumerate(guards):
        flags = operands_of_chain(guard, "and")
        tests, others = joined_tests(flags) if all(map(is_flag, flags)) else ([], [guard])
        sources = {test.source for test in tests}
        others += [test.flag(ir) for test in tests] if len(sources) < len(tests) else []
        for test in tests if len(sources) == len(tests) else ():
            for word, part in _by_word(test):
                columns.setdefault((test.source, word), {})[lane] = part
        for other in dict.fromkeys(others):
            rests[other] = rests.get(other, 0) | 1 << lane
    everything = (1 << len(guards)) - 1
    parts = [ir.select(rest, everything, everything ^ lanes) for rest, lanes in rests.items()]
    for (source, word), column in columns.items():
        pairs = (column.get(lane, PASSES_ALWAYS) for lane in range(len(guards)))
        parts.append(ir.op("tests", ir.field(source, WORD * word, WORD), data=tuple(chain(*pairs))))
    return ir.chain("and", parts, everything)


def _by_word(test: BitTest) -> list[tuple[int, tuple[int, int]]]:
    words = range(-(-test.mask.bit_length() // WORD))
    parts = (
        (w, tuple(n >> WORD * w & (1 << WORD) - 1 for n in (test.mask, test.value))) for w in words
    )
    return [(word, (mask, value)) for word, (mask, value) in parts if mask]
