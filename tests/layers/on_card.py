"""Run by `test_cuda` in its own process, since Numba picks a card or its simulator on loading."""

import pytest
from attrs import evolve
from twins import found_by, node_of, twins

from games import sliding
from statespace import Budget, enumerate_states, listening
from statespace.layers.cuda import device
from statespace.layers.cuda.porting import cuda

CUDA = {"engine": "native-cuda", "budget": Budget(threads=2)}
GAME = evolve(twins(1, nodes=200), checked=False)

pytestmark = pytest.mark.filterwarnings("ignore:overflow")


@pytest.fixture(autouse=True, params=[1 << 30, 2000], ids=["large", "small"])
def size_of_card(request, monkeypatch):
    """The small one takes many pieces and parts, and leaves layers with the host."""
    monkeypatch.setattr(device, "free_memory", lambda most_moves: request.param)
    if cuda.config.ENABLE_CUDASIM:
        monkeypatch.setattr(device, "THREADS", 2)
        monkeypatch.setattr(device, "MOST_BLOCKS", 2)


def index(graph, state):
    return 2 * node_of(graph, state) - state[0]


def state_at(graph, number):
    return -(number & 1), number >> 1 << 50


@pytest.mark.parametrize("folded", [False, True])
def test_hashed_layers_are_the_processors(folded):
    rules, how = GAME, {"up_to_symmetry": folded}
    assert found_by(rules, **how, **CUDA) == found_by(rules, **how, engine="native-layers")


@pytest.mark.parametrize("inverse", [None, state_at])
def test_bitmap_layers_are_the_processors(inverse):
    rules = evolve(GAME, index=index, index_count=400, state_at=inverse)
    assert found_by(rules, **CUDA) == found_by(rules, engine="native-layers")


@pytest.mark.parametrize("grid", ["2x3", "3x3", "5x5"])
def test_sliding_runs_unchanged(grid):
    start = sliding.start(grid=grid)
    result = enumerate_states(start, max_depth=5, **CUDA)
    assert result.engine == "native-cuda"
    assert result.layers == enumerate_states(start, max_depth=5).layers


def test_an_index_that_state_at_does_not_invert_is_dropped():
    rules = evolve(GAME, index=node_of, index_count=200, state_at=lambda _, node: (0, node << 50))
    with listening((notes := []).append):
        result = enumerate_states(rules, **CUDA)
    assert "which state_at gives to" in " ".join(notes)
    assert result.layers == enumerate_states(GAME).layers


def test_a_wrong_index_is_dropped():
    with listening((notes := []).append):
        result = enumerate_states(evolve(GAME, index=index, index_count=300), **CUDA)
    assert "outside 0 to 299" in " ".join(notes)
    assert result.layers == enumerate_states(GAME).layers
