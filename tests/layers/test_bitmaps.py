"""Layers as bitmaps, from both sides, against the plain search."""

import re
from random import Random
from typing import NamedTuple

import networkx
import pytest
from attrs import evolve
from more_itertools import batched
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
def bottom_up_steps(monkeypatch):
    """Whether each try to find a layer bottom-up went well."""
    outcomes, step = [], BitmapLayers._bottom_up
    monkeypatch.setattr("statespace.layers.bitmap.WORDS_AT_ONCE", 2500)
    monkeypatch.setattr(
        BitmapLayers, "_bottom_up", lambda *a: outcomes.append(step(*a)) or outcomes[-1]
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
def test_the_last_layers_are_found_bottom_up(seed, bottom_up_steps):
    assert_as_plain(rules_of(two_way_links(seed), reversible=True))
    assert bottom_up_steps and all(bottom_up_steps)


@pytest.mark.parametrize("checked", [False, True])
def test_threads_share_one_bitmap_when_memory_is_short(checked, monkeypatch, bottom_up_steps):
    monkeypatch.setattr("statespace.layers.bitmap.SHARE_FOR_COPIES", 0)
    assert_as_plain(rules_of(two_way_links(4), True, checked))


@pytest.mark.parametrize("checked", [False, True])
def test_moves_that_cannot_be_undone_are_only_followed_forward(checked, bottom_up_steps):
    random = Random(1)
    links = [random.choices(range(NODES), k=MOVES) for _ in range(NODES)]
    assert_as_plain(rules_of(links, False, checked))
    assert not any(bottom_up_steps)


def test_numbers_of_no_real_state_are_not_counted(bottom_up_steps):
    strays = [[node] * MOVES for node in range(500)]  # each leads in, and nothing leads to it
    assert_as_plain(rules_of(two_way_links(1) + strays, reversible=True))
    assert not all(bottom_up_steps)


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


def test_checked_rules_are_taken_at_their_word_only_if_a_proof_takes_long(
    bottom_up_steps, monkeypatch
):
    links = two_way_links(0)[:-1]
    checked, unchecked = (rules_of(links, True, checked) for checked in (True, False))
    proved = enumerate_states(checked, engine="native-bitmap")
    assert (proved.assumes, bottom_up_steps) == ((), [])
    monkeypatch.setattr("statespace.solvers.plan.layers.PROVED_CHILDREN", NODES)
    for rules in checked, unchecked:
        bottom_up_steps.clear()
        assumed = enumerate_states(rules, engine="native-bitmap")
        assert assumed.assumes == ("index", "reversible", "state_at")
        assert assumed.layers == proved.layers and bottom_up_steps and all(bottom_up_steps)


@pytest.fixture
def unaudited(monkeypatch):
    """A search that is too large for a proof, and in which no sample meets a fault."""
    monkeypatch.setattr("statespace.solvers.plan.layers.PROVED_CHILDREN", 0)
    monkeypatch.setattr("statespace.solvers.layer_count.AUDITED_STATES", 0)
    monkeypatch.setattr("statespace.compiler.differential_check.PackedCheck._examine", lambda *_: 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("depth", "is_restarted"), [(7, False), (8, True)])
def test_checked_rules_have_every_state_verified_that_is_found_bottom_up(
    seed, depth, is_restarted, unaudited, bottom_up_steps
):
    """One stray number leads into a layer. That casts doubt on any that were found bottom-up."""
    links = two_way_links(seed, tail=0)[:NODES]
    stray = [nodes_at(links, depth)[0]] * MOVES
    result, notes = counted_with_notes(rules_of([*links, stray], reversible=True, checked=True))
    assert ("no move takes back" in notes) == any(bottom_up_steps) == is_restarted
    assert result.assumes == ()


@pytest.mark.parametrize("number", [-1, NODES + TAIL + 1, 0])
@pytest.mark.parametrize("reversible", [False, True])
def test_checked_rules_have_a_late_wrong_index_caught(number, reversible, unaudited):
    rules = rules_of(two_way_links(1), reversible, checked=True)
    numbers = list(rules.data.numbers)
    numbers[NODES + TAIL // 2] = number
    _, notes = counted_with_notes(evolve(rules, data=rules.data._replace(numbers=numbers)))
    assert f"the index of -{NODES + TAIL // 2} " in notes


def counted_with_notes(rules):
    """The count in a bitmap, whose layers must be those of the plain search."""
    with listening((notes := []).append):
        result = enumerate_states(rules, engine="native-bitmap")
    assert result.layers == enumerate_states(rules, engine="breadth-first").layers
    return result, " ".join(notes)


def nodes_at(links, depth):
    graph = networkx.DiGraph((node, other) for node, row in enumerate(links) for other in row)
    return sorted(networkx.descendants_at_distance(graph, 0, depth))


def test_a_single_far_dead_end_is_counted(unaudited):
    links = two_way_links(0, tail=0)[:NODES]
    goal = nodes_at(links, 9)[0]
    links[goal] = [goal] * MOVES
    result, notes = counted_with_notes(rules_of(links, reversible=True, checked=True))
    assert result.assumes == () and "is a dead end" in notes


def test_states_that_a_step_bottom_up_has_missed_are_noticed(unaudited, monkeypatch):
    """Far states lead only to each other, in pairs, so none of them has a move to a seen one."""
    monkeypatch.setattr("statespace.layers.bitmap.SAMPLE_STEP", 7)
    links = two_way_links(0, tail=0)[:NODES]
    for one, other in batched(nodes_at(links, 8)[:40], 2):
        links[one], links[other] = [other] * MOVES, [one] * MOVES
    result, notes = counted_with_notes(rules_of(links, reversible=True, checked=True))
    assert result.assumes == () and "no move takes back the one that first reaches" in notes


@pytest.mark.parametrize(("checked", "assumes"), [(True, ()), (False, ("index", "state_at"))])
def test_a_count_that_never_goes_bottom_up_does_not_assume_what_that_needs(
    checked, assumes, unaudited
):
    rules = rules_of(two_way_links(0), True, checked)
    assert enumerate_states(rules, engine="native-bitmap", max_depth=6).assumes == assumes


def test_a_state_that_is_not_real_is_never_shown(unaudited):
    links = two_way_links(0, tail=0)[:NODES]
    rules = rules_of([*links, [nodes_at(links, 8)[0]] * MOVES], reversible=True, checked=True)
    _, notes = counted_with_notes(evolve(rules, show=lambda _, state: str(links[state[1]])))
    assert f"the one from state_at({rules.data.numbers[NODES]}) to" in notes


@pytest.mark.parametrize(
    ("slip", "evidence"),
    [
        ({"index": lambda graph, state: state[1] / 1}, "index gives 0.0 for the start, not an int"),
        ({"state_at": lambda graph, number: [0, 0]}, "state_at gives [0, 0] for the start, not a"),
    ],
)
def test_an_index_of_the_wrong_type_is_dropped_and_the_count_stays_compiled(slip, evidence):
    result, notes = counted_with_notes(evolve(rules_of(two_way_links(1), False), **slip))
    assert evidence in notes and result.engine.startswith("native")


def test_index_count_may_be_the_result_of_a_division():
    rules = rules_of(two_way_links(1), reversible=False)
    assert_as_plain(evolve(rules, index_count=rules.index_count / 1))


def test_an_error_in_state_at_is_raised_as_in_python(unaudited):
    rules = rules_of(two_way_links(0, tail=0)[:NODES], reversible=False, checked=True)
    short = evolve(rules, data=rules.data._replace(nodes=rules.data.nodes[:-1]))
    with pytest.raises(IndexError):
        enumerate_states(short, engine="native-bitmap")
