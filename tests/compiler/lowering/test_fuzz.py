"""Random programs give the same results compiled as in CPython. `fuzzer.py` can try many more."""

import pytest
from compiler.lowering.fuzzer import trial
from compiler.lowering.random_programs import THEMES

from statespace.compiler.backend import machine_code


@pytest.mark.parametrize(("seed", "programs_a_theme"), [(0, 1), (1, 2)])
def test_random_programs(seed, programs_a_theme):
    assert machine_code.OPTIMISATION > 0
    counts, differences = trial(seed, list(THEMES) * programs_a_theme)
    assert not differences, "\n\n".join(differences)
    assert counts["general runs"] >= 0.5 * counts["runs"]
    assert counts["flat runs"] >= 0.1 * counts["runs"]
