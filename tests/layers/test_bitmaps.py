"""Layers as bitmaps, from both sides, against the plain search."""

import re
from random import Random
from typing import NamedTuple

import networkx
import pytest
from attrs import evolve
from twins import found_by

from statespace import Budget, Rules, enumerate_states, listening
from statespace.layers.bitmap import BitmapLayers
from statespace.layers.indexing import ALL_VERIFIED, VERIFIED_SHARE, IndexChecker, IndexChecks

NODES, MOVES, TAIL = 3001, 4, 40


class Graph(NamedTuple):
    links: list
    numbers: list  # of each node
    nodes: list  # of each number


def moves(graph, state, out):
    for at in range(MOVES):
        out[at] = at
    return MOVES


def apply(graph, state, move):
    node = graph.links[MOVES * state[1] + move]
    return -node, node


def index(graph, state):
    return graph.numbers[state[1]]


def state_at(graph, number):
    return -graph.nodes[number], graph.nodes[number]


def rules_of(links, reversible, checked=False):
    numbers = Random(0).sample(range(len(links)), len(links))
    nodes = sorted(range(len(links)), key=numbers.__getitem__)
    return Rules(
        data=Graph([node for row in links for node in row], numbers, nodes),
        start=(0, 0),
        max_moves=MOVES,
        moves=moves,
        apply=apply,
        index=index,
        index_count=len(links),
        state_at=state_at,
        reversible=reversible,
        checked=checked,
    )


def two_way_links(seed, tail=TAIL):
    """A tangle with a long tail, so that layers go from thin to wide and back; and an island."""
    random, links = Random(seed), [[] for _ in range(NODES + tail + 1)]
    rings = [random.sample(range(NODES), NODES) for _ in range(2)]
    rings[0] += range(NODES, NODES + tail)
    for ring in rings:
        for one, other in zip(ring, ring[1:] + ring[:1], strict=True):
            links[one].append(other)
            links[other].append(one)
    return [[*row, *[node] * MOVES][:MOVES] for node, row in enumerate(links)]


@pytest.fixture
def pulls(monkeypatch):
    """Whether each try to find a layer from the unseen side went well."""
    outcomes, pulled = [], BitmapLayers._pulled
    monkeypatch.setattr("statespace.layers.bitmap.WORDS_AT_ONCE", 2500)
    monkeypatch.setattr(
        BitmapLayers, "_pulled", lambda *a: outcomes.append(pulled(*a)) or outcomes[-1]
    )
    return outcomes


def notes_on(rules, wrong_numbers, **where):
    """What a count with a wrong index says. Its layers must be right all the same."""
    with listening((notes := []).append):
        wrong = evolve(rules, data=rules.data._replace(numbers=wrong_numbers))
        result = enumerate_states(wrong, **where)
    assert (result.layers, result.assumes) == (enumerate_states(rules).layers, ())
    return " ".join(notes)


def assert_as_plain(rules):
    wanted = found_by(rules, engine="breadth-first")
    assert found_by(rules, engine="native-bitmap", budget=Budget(threads=3)) == wanted


@pytest.mark.parametrize("seed", range(3))
def test_the_last_layers_are_found_from_the_unseen_side(seed, pulls):
    assert_as_plain(rules_of(two_way_links(seed), reversible=True))
    assert pulls and all(pulls)


@pytest.mark.parametrize("checked", [False, True])
def test_threads_share_one_bitmap_when_memory_is_short(checked, monkeypatch, pulls):
    monkeypatch.setattr("statespace.layers.bitmap.SHARE_FOR_COPIES", 0)
    assert_as_plain(rules_of(two_way_links(4), True, checked))


@pytest.mark.parametrize("checked", [False, True])
def test_moves_that_cannot_be_undone_are_only_followed_forward(checked, pulls):
    random = Random(1)
    links = [random.choices(range(NODES), k=MOVES) for _ in range(NODES)]
    assert_as_plain(rules_of(links, False, checked))
    assert not any(pulls)


def test_numbers_of_no_real_state_are_not_counted(pulls):
    strays = [[node] * MOVES for node in range(500)]  # each leads in, and nothing leads to it
    assert_as_plain(rules_of(two_way_links(1) + strays, reversible=True))
    assert not all(pulls)


@pytest.mark.parametrize("on_disk", [False, True])
def test_an_index_that_two_states_share_is_dropped(on_disk, tmp_path):
    rules = rules_of(two_way_links(1), reversible=False)
    numbers, far = list(rules.data.numbers), NODES + TAIL // 2
    numbers[far] = numbers[7]
    where = {"workdir": tmp_path} if on_disk else {"engine": "native-bitmap"}
    assert re.search(f"-{far} {far} is {numbers[7]}, .* to -7 7", notes_on(rules, numbers, **where))


def test_an_index_out_of_range_is_caught_even_where_nothing_is_verified(monkeypatch):
    monkeypatch.setattr(IndexChecker, "checks_for", lambda *_: IndexChecks(NODES + TAIL + 1, False))
    rules = rules_of(two_way_links(1), reversible=False)
    numbers = list(rules.data.numbers)
    numbers[NODES + TAIL // 2] = -1
    assert "is outside 0 to" in notes_on(rules, numbers, engine="native-bitmap")


@pytest.mark.parametrize(("checked", "share"), [(True, 1), (False, VERIFIED_SHARE)])
def test_all_early_states_are_verified_and_the_rest_unless_checks_are_off(checked, share):
    checker = IndexChecker(rules_of([[0] * MOVES], False, checked))
    verified = [checker.checks_for(ALL_VERIFIED // 10).is_verifying for _ in range(1700)]
    assert all(verified[:10])
    assert sum(verified[100:]) == pytest.approx(1600 * share, abs=1)


def test_checked_rules_are_taken_at_their_word_only_if_a_proof_takes_long(pulls, monkeypatch):
    checked, unchecked = (rules_of(two_way_links(0), True, checked) for checked in (True, False))
    proved = enumerate_states(checked, engine="native-bitmap")
    assert (proved.assumes, pulls) == ((), [])
    monkeypatch.setattr("statespace.solvers.plan.layers.PROVED_CHILDREN", NODES)
    for rules in checked, unchecked:
        pulls.clear()
        assumed = enumerate_states(rules, engine="native-bitmap")
        assert assumed.assumes == ("index", "reversible", "state_at")
        assert assumed.layers == proved.layers and pulls and all(pulls)


@pytest.fixture
def unaudited(monkeypatch):
    """A search that is too large for a proof, and in which no sample meets a fault."""
    monkeypatch.setattr("statespace.solvers.plan.layers.PROVED_CHILDREN", 0)
    monkeypatch.setattr("statespace.solvers.layer_count.AUDITED_STATES", 0)
    monkeypatch.setattr("statespace.compiler.differential_check.PackedCheck._examine", lambda *_: 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("depth", "is_restarted"), [(7, False), (8, True)])
def test_checked_rules_have_every_state_verified_that_is_found_bottom_up(
    seed, depth, is_restarted, unaudited, pulls
):
    """One stray number leads into a layer. That casts doubt on any that were found bottom-up."""
    links = two_way_links(seed, tail=0)
    graph = networkx.DiGraph((node, other) for node, row in enumerate(links) for other in row)
    stray = [min(networkx.descendants_at_distance(graph, 0, depth))] * MOVES
    rules = rules_of([*links, stray], reversible=True, checked=True)
    with listening((notes := []).append):
        result = enumerate_states(rules, engine="native-bitmap")
    assert result.layers == enumerate_states(rules, engine="breadth-first").layers
    assert any("no move takes back" in note for note in notes) == is_restarted
    assert (any(pulls), result.assumes == ()) == (is_restarted, is_restarted)


@pytest.mark.parametrize("number", [-1, NODES + TAIL + 1, 0])
@pytest.mark.parametrize("reversible", [False, True])
def test_checked_rules_have_a_late_wrong_index_caught(number, reversible, unaudited):
    rules = rules_of(two_way_links(1), reversible, checked=True)
    numbers = list(rules.data.numbers)
    numbers[NODES + TAIL // 2] = number
    with listening((notes := []).append):
        wrong = evolve(rules, data=rules.data._replace(numbers=numbers))
        result = enumerate_states(wrong, engine="native-bitmap")
    assert result.layers == enumerate_states(rules, engine="breadth-first").layers
    assert f"the index of -{NODES + TAIL // 2} " in " ".join(notes)
