"""The kernels for a graphics card: on Numba's simulator, as PTX, and on a card if there is one."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from helpers import PATIENCE, ROOT
from twins import twins

from statespace import InputError, enumerate_states

needs_extra = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs the gpu extra")


def assert_passes(name, **variables):
    command = [sys.executable, "-m", "pytest", "-n0", Path(__file__).with_name(name)]
    how = {"cwd": ROOT, "env": os.environ | variables, "timeout": 2 * PATIENCE}
    run = subprocess.run(command, capture_output=True, text=True, **how)
    assert run.returncode == 0, run.stdout


@needs_extra
def test_the_simulator_finds_the_processors_layers():
    assert_passes("on_card.py", NUMBA_ENABLE_CUDASIM="1")


@needs_extra
@pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="needs a card")
def test_a_card_finds_the_processors_layers():
    assert_passes("on_card.py")


@needs_extra
def test_every_kernel_compiles_to_ptx():
    assert_passes("to_ptx.py")


def test_without_the_extra_or_a_card_it_says_what_is_missing(ss_process):
    line = "enumerate sliding --grid 2x2 --engine native-cuda"
    run = ss_process(line, env={"NUMBA_DISABLE_CUDA": "1"})
    assert (run.status, "Traceback" in run.err) == (2, False)
    assert ("NVIDIA card" if find_spec("numba_cuda") else "pip install") in run.err


def test_a_class_is_refused_with_the_cause(ss):
    run = ss("enumerate", ROOT / "docs" / "examples" / "jugs.py", "--engine", "native-cuda")
    assert (run.status, "needs packed rules" in run.err) == (2, True)


def test_rules_that_want_checks_are_refused_with_the_cause():
    with pytest.raises(InputError, match="give Rules checked=False"):
        enumerate_states(twins(1, nodes=10), engine="native-cuda")
