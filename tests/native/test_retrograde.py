"""Compiled retrograde analysis, against the plain engine."""

import pytest
from attrs import evolve
from duels import large_duel, mirrored, packed, random_duel
from mazes import Duel

from statespace import Budget, GameSolver, InputError, solve
from statespace.core.model import Model
from statespace.engines.retrograde import Retrograde
from statespace.native.retrograde import NativeRetrograde, rounds


def answer(start, engine, **budget):
    solution = solve(start, engine=engine, each_move=True, budget=Budget(**budget))
    assert solution.engine == engine
    return evolve(solution, engine="", assumes=(), visited=0, seconds=0)


@pytest.mark.parametrize("with_points", [False, True])
def test_values_distances_and_lines_are_the_same_with_and_without_symmetry(with_points):
    endings = set()
    for seed in range(40):
        twofold = mirrored(random_duel(seed, with_points, largest=30))
        unfolded = Duel(twofold.links, payoffs=twofold.payoffs)
        due = answer(unfolded, "retrograde")
        assert answer(twofold, "retrograde") == due, seed
        assert answer(packed(unfolded), "native-retrograde") == due, seed
        assert answer(packed(twofold), "native-retrograde") == due, seed
        endings.add((due.endless, due.value == 0))
    assert len(endings) >= 3


@pytest.mark.parametrize("stages", [1, 8])
def test_threads_agree_on_every_state_of_a_large_game(stages, monkeypatch):
    monkeypatch.setattr(rounds, "SHARE", 64)
    duel = mirrored(large_duel(stages, 8000, stages))
    start = packed(duel).state()
    plain = Retrograde(Model.of(duel), Budget())
    native = NativeRetrograde(Model.of(start), start.packed(), Budget(threads=3))
    assert native.decide(start) == plain.decide(duel)
    fates = {at: plain.look_up(evolve(duel, at=at)) for at in range(len(duel.links))}
    fates = {at: fate for at, fate in fates.items() if fate}
    assert {at: native.look_up(type(start)((at,))) for at in fates} == fates
    assert len(fates) > 5000 and len(set(fates.values())) > 20


@pytest.mark.parametrize("engine", ["retrograde", "native-retrograde"])
def test_a_cycle_that_scores_is_given_in_real_moves_although_it_was_found_folded(engine):
    duel = mirrored(Duel([[]], payoffs=[0]))
    duel = evolve(duel, links=[[(1, 1, False)], [(0, 1, False)]])
    with pytest.raises(InputError, match=r"cycle scores points.*0, the moves 0, 0 lead back"):
        solve(packed(duel), engine=engine)


def test_auto_goes_native_in_a_large_game_with_cycles():
    solution = solve(packed(large_duel(3, 40_000, 1)), fastest=True)
    assert solution.engine == "native-retrograde"
    assert solution.endless or len(solution.line) == solution.distance or not solution.value


def test_a_state_that_the_start_cannot_reach_is_decided_afresh():
    start = packed(Duel([[(1, 0, False)], [], [(0, 0, False)]], payoffs=[0, -1, 0])).state()
    solver = GameSolver(start, engine="native-retrograde")
    other = type(start)((2,))
    assert [(solver.value(s), solver.distance(s)) for s in (start, other)] == [(1, 1), (-1, 2)]
