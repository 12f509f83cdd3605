"""Compiled rules against their Python, and the cache of machine code."""

import numpy as np
import pytest
from attrs import evolve

from statespace import Budget, InputError, Rules, enumerate_states, listening, solve
from statespace.compiler import code_cache, differential_check, kernels
from statespace.compiler.comparison import Comparison
from statespace.tables import Table, load_table, save_table


def step(data, state, out):
    out[0] = 1
    return int(state[0] < data[0])


def line(length, **rules):
    rules = {"apply": lambda data, state, move: (state[0] + 1,), "checked": False} | rules
    return Rules(data=(length,), start=(0,), max_moves=1, moves=step, **rules)


def test_an_unchecked_rule_that_overflows_far_from_the_start_is_caught_before_the_search():
    rules = line(99, score=lambda d, s, m: (0, False), bounds=lambda d, s: (-1, 3 << s[0]))
    with pytest.raises(InputError, match=r"in the state 62, bounds gives .* compiled, but"):
        solve(rules, engine="native")


def test_one_that_overflows_beyond_all_walks_is_caught_during_it(monkeypatch):
    monkeypatch.setattr(differential_check, "SAMPLING_SHARE", 1)
    rules = line(50_000, solved=lambda d, s: s[0] << 50 >> 50 == 50_000)
    with pytest.raises(InputError, match="solved gives False compiled"):
        solve(rules, engine="native-astar")


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.uint32, np.uint64])
def test_unsigned_data_is_read_as_signed_words(kind):
    def score(data, state, move):
        least = 0
        for number in data[1]:
            least = min(least, data[1][state[0]] - number)
        return least, True

    rules = evolve(line(0, score=score), data=(3, np.array([1, 7, 4], kind)))
    comparison = Comparison(rules, ["score"], Budget())
    assert [comparison.examine((at,)) for at in range(3)] == [None] * 3


def test_an_index_that_collides_is_shown_and_dropped():
    rules = line(99, index=lambda data, state: state[0] % 64, index_count=64)
    with listening((notes := []).append):
        assert enumerate_states(rules, engine="native-bitmap").states == 100
    assert "index 0 is given to 0 and to 64. Carrying on without it" in " ".join(notes)


def triple(number):
    return 3 * number


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:500], lambda b: b[:-9] + bytes(9)])
def test_damaged_code_is_compiled_again(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    for _ in range(2):
        monkeypatch.setattr(kernels, "_kernels", {})
        assert kernels.compiled(triple, (0,), Budget())(2) == 6
        [path] = tmp_path.rglob("*.code")
        assert code_cache.load_code(path.stem)
        path.write_bytes(damage(path.read_bytes()))
        assert code_cache.load_code(path.stem) is None


def test_code_that_cannot_be_stored_runs_all_the_same(tmp_path, monkeypatch):
    (tmp_path / "code").write_text("a file where the folder should be")
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    monkeypatch.setattr(kernels, "_kernels", {})
    assert kernels.compiled(triple, (0,), Budget())(2) == 6


def test_what_cannot_be_hashed_is_not_cached(tmp_path, monkeypatch):
    from numba import int64
    from numba.experimental import jitclass

    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    for wanted in 5, 7:
        members = {"__init__": lambda self: None, "get": eval(f"lambda self: {wanted}")}
        box = jitclass([("unused", int64)])(type("Box", (), members))
        assert kernels.compiled(lambda: box().get(), (), Budget())() == wanted  # noqa: B023
    assert not list(tmp_path.rglob("*.code"))


def test_a_table_that_cannot_be_mapped_is_kept(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(12, "Cannot allocate memory")

    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    save_table("digits", "ten digits", Table(memoryview(bytes(range(10))), None))
    with monkeypatch.context() as patch, listening((notes := []).append):
        patch.setattr("mmap.mmap", refuse)
        assert load_table("digits") is None
    assert "cannot be loaded now" in notes[0]
    assert bytes(load_table("digits").values) == bytes(range(10))


def test_without_numba_python_carries_on_and_says_so(monkeypatch):
    monkeypatch.setattr("statespace.solvers.plan.translation.find_spec", lambda name: None)
    with listening((notes := []).append):
        assert enumerate_states(line(30_000)).states == 30_001
    assert "Numba, which is not installed" in notes[0]
    with pytest.raises(InputError, match="Numba"):
        enumerate_states(line(3), engine="native")


def test_so_it_does_if_numba_is_switched_off(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with listening((notes := []).append):
        assert enumerate_states(line(30_000)).states == 30_001
    assert "NUMBA_DISABLE_JIT" in notes[0]
