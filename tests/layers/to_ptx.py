"""Run by `test_cuda` in a process of its own, as numba-cuda adds to Numba's own registries."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve
from twins import node_of, twins

from games import sliding
from statespace import Budget, bits
from statespace.compiler.program import Program
from statespace.core.errors import Stopped
from statespace.layers.cuda import device, kernels
from statespace.layers.cuda.porting import Porter, cuda
from statespace.layers.indexing import is_inverted, is_trusted
from statespace.native.support.shape import shape_of

WORDS = np.zeros(0, np.int64)


@pytest.fixture(autouse=True)
def no_card(monkeypatch):
    """To compile a function that a kernel calls, Numba asks the card for its generation."""
    card = SimpleNamespace(compute_capability=(8, 0))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: card)


def ptx(program, kernel, *arguments):
    from numba.cuda.typing.typeof import typeof

    ported = Porter(program.rules).kernel(kernel)
    return cuda.compile_ptx(ported.py_func, tuple(map(typeof, arguments)), cc=(8, 0))[0]


def with_every_helper(graph, state):
    room = bits.scratch(4)
    room[state[0] & 3] = bits.popcount(state[1]) + bits.lowest(state[1])
    bits.prefetch(graph.links, 0)
    return bits.put(state, 0, bits.wrap(room[0] + bits.shift_right(state[1], 3)))


@pytest.mark.parametrize("verify", [is_trusted, is_inverted])
def test_rules_of_one_word_with_an_index(verify):
    program = Program(sliding.start(grid="2x7").packed(), Budget())
    given = program.data, program.like, WORDS, 0, WORDS, WORDS, WORDS
    assert "atom.global.or.b64" in ptx(program, kernels.advancing(3, verify), *given)


def test_rules_of_two_words_with_an_inverse_of_the_index():
    numbered = {"index": node_of, "index_count": 9, "state_at": lambda _, number: (0, number)}
    program = Program(evolve(twins(1), checked=False, **numbered), Budget())
    given = program.data, program.like, WORDS, 0, WORDS, WORDS, WORDS
    assert "atom.global.or.b64" in ptx(program, kernels.advancing(3, is_inverted), *given)


@pytest.mark.parametrize("has_symmetry", [False, True])
def test_the_steps_for_hashed_layers(has_symmetry):
    program = Program(
        evolve(twins(1), checked=False, canonical=with_every_helper), Budget(), has_symmetry
    )
    shape, expand = (
        shape_of(program),
        kernels.expanding(3, [kernels.whole, kernels.with_key][has_symmetry]),
    )
    code = ptx(program, expand, program.data, shape, WORDS, WORDS, WORDS)
    assert "atom.global.add" in code
    assert ("popc.b64" in code) == has_symmetry
    assert "atom.global.cas.b64" in ptx(program, kernels.claim, shape, WORDS, WORDS)
    assert "st.global" in ptx(program, kernels.remove_known, shape, WORDS, WORDS, WORDS)
    assert "atom.global.add" in ptx(program, kernels.collect, shape, *[WORDS] * 4)
    assert "st.global" in ptx(program, kernels.clear, WORDS)


def test_a_lack_of_memory_stops_the_search_whichever_library_reports_it():
    from cuda.bindings.driver import CUresult
    from cuda.core._utils.cuda_utils import CUDAError
    from numba.cuda.cudadrv.driver import CudaAPIError

    def errors(code):
        """As each library words it. Their own checks need the driver."""
        yield CudaAPIError(code, f"Call to cuMemAlloc results in {code.name}")
        yield CUDAError(f"{code.name}: an explanation")

    card = SimpleNamespace(_lock=threading.RLock())
    for error in errors(CUresult.CUDA_ERROR_OUT_OF_MEMORY):
        with pytest.raises(Stopped, match="out of memory"), device.Device.in_use(card):
            raise error
    for error in errors(CUresult.CUDA_ERROR_INVALID_VALUE):
        with pytest.raises(type(error)), device.Device.in_use(card):
            raise error


def test_each_threads_moves_are_counted_against_the_cards_memory(monkeypatch):
    card = SimpleNamespace(MULTIPROCESSOR_COUNT=100, MAX_THREADS_PER_MULTIPROCESSOR=2000)
    context = SimpleNamespace(device=card, get_memory_info=lambda: SimpleNamespace(free=10**10))
    monkeypatch.setattr(cuda, "current_context", lambda: context)
    assert device.free_memory(most_moves=1000) == 9 * 10**9 - 8 * 1000 * 200_000
    with pytest.raises(Stopped, match="no room for 10,000 moves"):
        device.free_memory(most_moves=10_000)
