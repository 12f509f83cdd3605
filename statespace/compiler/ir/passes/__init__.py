"""Passes over a routine. Each gives another routine that means the same, and is faster."""

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.passes.bit_parallel import match_patterns_at_once
from statespace.compiler.ir.passes.masked_tests import merge_masked_tests
from statespace.compiler.ir.passes.population_count import count_bits_at_once
from statespace.compiler.ir.passes.vector_tests import vectorise_guards
from statespace.compiler.ir.routine import Routine

PASSES = (vectorise_guards, merge_masked_tests, match_patterns_at_once, count_bits_at_once)


def optimised(routine: Routine, ir: Builder) -> Routine:
    for improve in PASSES:
        routine = improve(routine, ir)
    return routine
