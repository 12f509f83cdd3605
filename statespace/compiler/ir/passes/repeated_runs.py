"""Find the guards of nested loops, such as "for each piece, for each target".

Those of one turn of the outer loop lie side by side and have some flags in common. What is left
of them is often the same in every turn, and so needs to be worked out only once.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Node, Operand, is_flag, operands_of_chain
from statespace.compiler.ir.routine import LANES

SHORTEST, FEWEST_REPEATS = 4, 3

Flags = frozenset[Operand]


class GuardRun(NamedTuple):
    """Each guard from `start` on holds if `common` and its own rest do."""

    start: int
    common: Operand
    rests: tuple[Operand, ...]


def repeated_runs(ir: Builder, guards: Sequence[Operand]) -> list[GuardRun]:
    """Runs that do not overlap, and whose rests are those of several others."""
    flags = list(map(_flags_of, guards))
    runs = []
    for span in _spans(flags):
        common = frozenset.intersection(*flags[span])
        runs.append((span.start, common, tuple(each - common for each in flags[span])))
    repeats = Counter(rests for *_, rests in runs)

    def all_of(some: Flags) -> Operand:
        return ir.all(sorted(some, key=lambda flag: flag.number if isinstance(flag, Node) else 0))

    return [
        GuardRun(start, all_of(common), tuple(map(all_of, rests)))
        for start, common, rests in runs
        if repeats[rests] >= FEWEST_REPEATS
    ]


def _flags_of(guard: Operand) -> Flags:
    flags = operands_of_chain(guard, "and")
    return frozenset(flags if all(map(is_flag, flags)) else [guard])


def _spans(flags: Sequence[Flags]) -> list[slice]:
    """The cut into runs that saves the most flags, found by dynamic programming."""
    everywhere = frozenset.intersection(*flags)
    saved, starts = [0], [0]  # for the best cut of each prefix; and where its last run starts
    for stop in range(1, len(flags) + 1):
        best, common = (saved[-1], stop - 1), flags[stop - 1] - everywhere
        for start in range(stop - 2, max(0, stop - LANES) - 1, -1):
            if not (common := common & flags[start]):
                break
            if stop - start >= SHORTEST:
                best = max(best, (saved[start] + (stop - start - 1) * len(common), start))
        saved.append(best[0])
        starts.append(best[1])
    spans, stop = [], len(flags)
    while stop:
        spans.append(slice(starts[stop], stop))
        stop = starts[stop]
    return [span for span in reversed(spans) if span.stop - span.start >= SHORTEST]
