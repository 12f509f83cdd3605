"""`index` and `state_at` of the packed rules, which let layers be bitmaps."""

from random import Random

import pytest

from games import sliding
from games.graphs import named_graph
from games.sliding import Board
from games.sliding.frame import Playfield
from statespace import enumerate_states
from statespace.core.rules import plain_data

GRAPHS = ["grid:3x3", "grid:3x4", "grid:2x7", "petersen", "wheel:12", "cycle:13", "path:14"]


def shuffled(name, random):
    graph = named_graph(name, 50)
    labels = tuple(random.sample(range(graph.order), graph.order))
    return Board(labels, Playfield(graph, tuple(range(graph.order))))


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("seed", range(4))
def test_state_at_undoes_index_from_a_start_of_either_parity(name, seed):
    random = Random(seed)
    board = shuffled(name, random)
    rules = board.packed()
    data, count = plain_data(rules.data), rules.index_count
    for _ in range(100):
        board = board.apply(random.choice(list(board.moves())))
        assert rules.state_at(data, rules.index(data, rules.pack(board))) == rules.pack(board)
    for number in 0, count - 1, *random.sample(range(count), 100):
        assert rules.index(data, rules.state_at(data, number)) == number


@pytest.mark.parametrize("start", ["012/345/678", "102/345/687"])
def test_bitmaps_give_the_layers_that_sorting_does(start):
    board = sliding.start(start=start)
    found = enumerate_states(board, engine="native-bitmap")
    assert found.layers == enumerate_states(board, engine="native-layers").layers
    assert sum(found.layers) == 181_440
