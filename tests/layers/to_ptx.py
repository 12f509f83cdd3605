"""Run by `test_cuda` in a process of its own, as numba-cuda adds to Numba's own registries."""

from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve
from twins import node_of, twins

from games import sliding
from statespace import Budget, bits
from statespace.compiler.program import Program
from statespace.layers.cuda import kernels
from statespace.layers.cuda.porting import Porter, cuda
from statespace.layers.numbering import is_named_by, is_trusted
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


@pytest.mark.parametrize("vet", [is_trusted, is_named_by])
def test_rules_of_one_word_with_an_index(vet):
    program = Program(sliding.start(grid="2x7").packed(), Budget())
    given = program.data, program.like, WORDS, 0, WORDS, WORDS, WORDS
    assert "atom.global.or.b64" in ptx(program, kernels.advancing(3, vet), *given)


def test_rules_of_two_words_with_an_inverse_of_the_index():
    numbered = {"index": node_of, "index_count": 9, "state_at": lambda _, number: (0, number)}
    program = Program(evolve(twins(1), **numbered), Budget())
    given = program.data, program.like, WORDS, 0, WORDS, WORDS, WORDS
    assert "atom.global.or.b64" in ptx(program, kernels.advancing(3, is_named_by), *given)


@pytest.mark.parametrize("folds", [False, True])
def test_the_steps_for_hashed_layers(folds):
    program = Program(evolve(twins(1), canonical=with_every_helper), Budget(), folds)
    shape, expand = shape_of(program), kernels.expanding(3, [kernels.whole, kernels.folded][folds])
    code = ptx(program, expand, program.data, shape, WORDS, WORDS, WORDS)
    assert "atom.global.add" in code
    assert ("popc.b64" in code) == folds
    assert "atom.global.cas.b64" in ptx(program, kernels.claim, shape, WORDS, WORDS)
    assert "st.global" in ptx(program, kernels.strike, shape, WORDS, WORDS, WORDS)
    assert "atom.global.add" in ptx(program, kernels.collect, shape, *[WORDS] * 4)
    assert "st.global" in ptx(program, kernels.clear, WORDS)
