"""A* and search from both ends, against the plain engines, on graphs that outgrow their arrays."""

from random import Random
from typing import NamedTuple

import pytest
from attrs import evolve

from statespace import Budget, Rules, solve
from statespace.core.promises import BrokenPromise
from statespace.native.bidirectional import route_from_both_ends

WAYS = 4


class Network(NamedTuple):
    links: list  # so many for each node
    costs: list
    exits: list  # a flag for each node


def moves(network, state, out):
    for way in range(WAYS):
        out[way] = way
    return WAYS


def apply(network, state, way):
    return (network.links[WAYS * state[0] + way],)


def cost(network, state, way):
    return network.costs[WAYS * state[0] + way]


def solved(network, state):
    return network.exits[state[0]] == 1


def goals(network):
    return [(node,) for node, is_exit in enumerate(network.exits) if is_exit]


def network_of(seed, nodes=400):
    """Each way pairs the nodes off, so it takes itself back, though at another cost."""
    random, links = Random(seed), [0] * (WAYS * nodes)
    for way in range(WAYS):
        order = random.sample(range(nodes), nodes)
        for at, node in enumerate(order):
            links[WAYS * node + way] = order[at ^ 1]
    exits = random.sample(range(1, nodes), 2)
    costs = [random.randint(1, 9) for _ in links]
    data = Network(links, costs, [int(node in exits) for node in range(nodes)])
    functions = {"moves": moves, "apply": apply, "cost": cost, "solved": solved, "goals": goals}
    return Rules(data=data, start=(0,), max_moves=WAYS, reversible=True, **functions)


def from_both_ends(rules, listed):
    return list(route_from_both_ends(rules.state().packed(), listed, Budget()))


@pytest.mark.parametrize("engine", ["astar", "bidirectional"])
def test_routes_are_those_of_the_plain_engine(engine, monkeypatch):
    monkeypatch.setattr("statespace.native.support.frontier.FIRST_CAPACITY", 2)
    monkeypatch.setattr("statespace.native.support.frontier.ROUND", 7)
    for rules in map(network_of, range(10)):
        plain, native = (solve(rules, engine=name) for name in (engine, f"native-{engine}"))
        assert (native.engine, native.moves) == (f"native-{engine}", plain.moves)


@pytest.mark.parametrize("at_start", [True, False])
def test_a_move_without_a_way_back_is_seen_from_either_end(at_start):
    rules = network_of(1)
    end = 0 if at_start else goals(rules.data)[0][0]
    links = [(node + 1) % 400 if node == end else node for node in rules.data.links]
    with pytest.raises(BrokenPromise, match=f"takes back the one from {end} to") as caught:
        from_both_ends(evolve(rules, data=rules.data._replace(links=links)), goals(rules.data))
    assert "reversible" in caught.value.names


def test_a_goal_that_is_not_listed_is_seen():
    rules = network_of(1)
    listed, neighbour = goals(rules.data), rules.data.links[0]
    rules.data.exits[neighbour] = 1
    with pytest.raises(BrokenPromise, match=f"state {neighbour} is solved, but is not listed"):
        from_both_ends(rules, listed)
