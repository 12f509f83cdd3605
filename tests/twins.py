"""Random one-way graphs in which each node has a twin, as packed rules of two words."""

from random import Random
from typing import NamedTuple

from statespace import Rules, enumerate_states

MOVES, PLACE = 3, 50


class Graph(NamedTuple):
    degrees: list
    links: list  # twice the target, and 1 if the move goes over to its twin
    goals: list  # for each node, a bit for each of the twins


def node_of(graph, state):
    return state[1] >> PLACE


def moves(graph, state, out):
    for at in range(MOVES):
        out[at] = at
    return graph.degrees[node_of(graph, state)]


def apply(graph, state, move):
    link = graph.links[MOVES * node_of(graph, state) + move]
    return state[0] ^ -(link & 1), link >> 1 << PLACE


def solved(graph, state):
    return graph.goals[node_of(graph, state)] >> (state[0] & 1) & 1 == 1


def rules_of(degrees, links, goals):
    data = Graph(degrees, links, goals)
    return Rules(
        data=data,
        start=(0, 0),
        max_moves=MOVES,
        moves=moves,
        apply=apply,
        solved=solved,
        canonical=node_of,
    )


def twins(seed, nodes=2000, goals=(3, 3, 3)):
    """Each of `goals` is put on some node. Any but 3 tells the twins apart."""
    random, marks = Random(seed), [0] * nodes
    degrees = [MOVES, *random.choices(range(MOVES + 1), [1, 2, 4, 8], k=nodes - 1)]
    links = [random.randrange(2 * nodes) for _ in range(MOVES * nodes)]
    for goal in goals:
        marks[random.randrange(1, nodes)] = goal
    return rules_of(degrees, links, marks)


def found_by(rules, **how):
    """The depth of each state, or with symmetry of each node. None may come twice."""
    found = []
    result = enumerate_states(rules, visit=lambda *pair: found.append(pair), **how)
    depths = {state.words[how.get("up_to_symmetry", False) :]: depth for depth, state in found}
    assert len(depths) == len(found) == result.states
    assert result.engine.startswith("native") == (how.get("engine") != "breadth-first")
    return depths
