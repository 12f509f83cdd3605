"""Layers in a bitmap, sorted on threads, and on disk, against the plain search."""

import csv
import errno
import io
import json
import os
import shutil
import time
from random import Random
from typing import NamedTuple

import numpy as np
import pytest
from attrs import evolve
from helpers import ROOT

from games import edge_removal, sliding
from statespace import Budget, InputError, Rules, bits, check, enumerate_states, listening
from statespace.layers.codec import Codec

SAVED = ROOT / "tests" / "stored" / "layers-v1"


class Jumps(NamedTuple):
    targets: list  # three for each node


def jump_moves(jumps, state, out):
    for at in range(3):
        out[at] = at
    return 3


def jump(jumps, state, move):
    return (bits.wrap(jumps.targets[3 * bits.shift_right(state[0], 52) + move] << 52),)


def node_of(jumps, state):
    return bits.shift_right(state[0], 52)


def one_way_graph(seed):
    """Moves that cannot be taken back, between states that differ in their top bits only."""
    random = Random(seed)
    targets = [random.randrange(4096) for _ in range(3 * 4096)]
    return Rules(data=Jumps(targets), start=(0,), max_moves=3, moves=jump_moves, apply=jump)


def states_by_depth(start, **how):
    found = []
    result = enumerate_states(start, visit=lambda *pair: found.append(pair), **how)
    assert len(found) == len(set(found)) == result.states
    return set(found), result.complete


@pytest.fixture
def tiny_parts(monkeypatch):
    """So that small searches split their layers, again and again, and spill some children."""
    monkeypatch.setattr("statespace.layers.search.CHILDREN_IN_CACHE", 64)
    monkeypatch.setattr(
        "statespace.layers.external_memory.SHARE_FOR_CHILDREN", 4000 / Budget().room()
    )


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize(
    ("start", "depth"),
    [
        (sliding.start(grid="2x4"), None),
        (sliding.start(graph="wheel:5"), None),  # odd cycles: a child can be in its own layer
        (sliding.start(grid="4x4", goal="blank-last").shuffled(Random(1)), 9),
        (edge_removal.start(graph="complete:5"), None),
        (one_way_graph(1), None),
        (evolve(one_way_graph(3), index=node_of, index_count=4096), None),
        (sliding.start(graph="wheel:9"), 7),
    ],
    ids=["2x4", "wheel", "4x4", "edges", "one-way", "one-way-indexed", "wheel-indexed"],
)
def test_every_state_is_in_its_layer(start, depth, on_disk, tiny_parts, tmp_path):
    wanted = states_by_depth(start, engine="breadth-first", max_depth=depth)
    where = {"workdir": tmp_path} if on_disk else {"engine": "native-layers"}
    assert states_by_depth(start, max_depth=depth, budget=Budget(threads=3), **where) == wanted


@pytest.mark.parametrize(
    ("start", "depth"),
    [
        (sliding.start(grid="3x3"), 16),
        (sliding.start(grid="3x4").shuffled(Random(1)), 12),
        (sliding.start(graph="wheel:9").shuffled(Random(2)), 7),
        (evolve(one_way_graph(2), index=node_of, index_count=4096), None),
    ],
    ids=["3x3", "3x4", "wheel", "one-way"],
)
def test_a_bitmap_puts_every_state_in_its_layer(start, depth, monkeypatch):
    wanted = states_by_depth(start, engine="breadth-first", max_depth=depth)
    monkeypatch.setattr("statespace.layers.unsorted.CHILDREN_AT_ONCE", 500)
    how = {"engine": "native-bitmap", "max_depth": depth, "budget": Budget(threads=3)}
    assert states_by_depth(start, **how) == wanted


@pytest.mark.parametrize("graph", ["grid:3x3", "wheel:9", "petersen", "cycle:13", "grid:2x7"])
def test_the_index_of_a_board_is_in_range_and_its_own(graph):
    start, random = sliding.start(graph=graph), Random(3)
    rules = start.packed()
    boards = {rules.pack(start.shuffled(random)) for _ in range(1500)}
    indices = {rules.index(rules.data, words) for words in boards}
    assert len(indices) == len(boards)
    assert 0 <= min(indices) <= max(indices) < rules.index_count


def test_a_bad_index_that_a_first_sample_meets_is_dropped_and_found_by_check():
    too_high = evolve(one_way_graph(2), index=node_of, index_count=1000)
    with listening((notes := []).append):
        count = enumerate_states(too_high, engine="native-bitmap")
    assert count.layers == enumerate_states(too_high, engine="breadth-first").layers
    assert "outside 0 to 999" in " ".join(notes)
    assert "outside 0 to 999" in check(too_high).faults[0].message
    shared = evolve(too_high, index=lambda jumps, state: node_of(jumps, state) % 1000)
    assert "is given to" in check(shared).faults[0].message


def test_a_large_search_changes_to_layers_by_itself(monkeypatch):
    monkeypatch.setattr("statespace.solvers.plan.layers.HASHED_CHILDREN", 120_000)
    indexed = sliding.start(grid="3x3").packed()
    unindexed = evolve(indexed, index=None, state_at=None)
    for rules, engine in (indexed, "native-bitmap"), (unindexed, "native-layers"):
        for depth in None, 31:
            result = enumerate_states(rules, max_depth=depth)
            assert (result.engine, result.states) == (engine, 181_440)


def test_words_survive_compression():
    random, codec = Random(2), Codec(1, Budget())
    extremes = [-(2**63), -1, 0, 127, 128, 2**63 - 1]
    for size in 0, 1, 1000:
        words = sorted(
            {
                *extremes[:size],
                *(bits.wrap(random.getrandbits(random.randint(1, 64))) for _ in range(size)),
            }
        )
        rows = np.array(words, np.int64).reshape(-1, 1)
        assert codec.decode(codec.encode(rows), len(rows)).ravel().tolist() == words
    assert len(codec.encode(np.arange(1000)[:, None] * 100)) == 1000


def test_a_search_resumes_and_keeps_only_two_layers(tmp_path, tiny_parts):
    start = sliding.start(grid="2x4")
    assert enumerate_states(start, workdir=tmp_path, max_depth=20).resumed_from == 0
    assert sorted(snapshot(tmp_path)) == ["layer-0019.bin", "layer-0020.bin", "manifest.json"]
    whole = enumerate_states(start, engine="breadth-first")
    for saved in 21, 37:
        again = enumerate_states(start, workdir=tmp_path, budget=Budget(threads=1))
        assert (again.layers, again.farthest) == (whole.layers, whole.farthest)
        assert (again.complete, again.resumed_from) == (True, saved)
    assert enumerate_states(start, workdir=tmp_path, max_depth=3).layers == whole.layers[:4]


@pytest.mark.parametrize(
    "rules",
    [sliding.start(grid="3x3").packed(), evolve(one_way_graph(4), index=node_of, index_count=4096)],
    ids=["reversible", "one-way"],
)
def test_a_search_resumes_with_or_without_a_bitmap(rules, tmp_path, tiny_parts):
    enumerate_states(rules, workdir=tmp_path, max_depth=4)
    enumerate_states(evolve(rules, index=None, state_at=None), workdir=tmp_path, max_depth=8)
    again = enumerate_states(rules, workdir=tmp_path)
    assert (again.resumed_from, again.layers) == (9, enumerate_states(rules).layers)


def test_a_killed_process_is_resumed_and_two_cannot_share_a_folder(spawn, ss, tmp_path):
    line = f"enumerate sliding --grid 3x4 --count --json --workdir {tmp_path / 'run'}"
    child, patience = spawn(line), time.monotonic() + 100
    while not any((tmp_path / "run").glob("layer-002[3-9].bin")):
        assert child.poll() is None and time.monotonic() < patience
        time.sleep(0.002)
    refused = ss(line)
    child.kill()
    child.wait()
    assert (refused.status, "another search" in refused.err) == (2, True)
    answer = ss(line, "--max-depth", "28").json
    wanted = enumerate_states(sliding.start(grid="3x4"), engine="native-layers", max_depth=28)
    assert answer["layers"] == list(wanted.layers)
    assert answer["resumed_from"] > 20


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("layer-0010.bin", lambda raw: raw[:-1], "damaged"),
        ("layer-0009.bin", lambda raw: bytes([raw[0] ^ 1]) + raw[1:], "damaged"),
        ("layer-0010.bin", None, "missing"),
        ("manifest.json", None, "missing"),
        ("manifest.json", lambda raw: raw[:50], "damaged"),
        ("manifest.json", lambda raw: raw.replace(b"[1, 2, 3", b"[1, 2, 4"), "damaged"),
        ("manifest.json", lambda raw: raw.replace(b'"version": 2', b'"version": 3'), "newer"),
    ],
)
def test_a_damaged_folder_is_refused_and_left_as_it_is(tmp_path, name, damage, cause):
    start = sliding.start(grid="2x4")
    enumerate_states(start, workdir=tmp_path, max_depth=10)
    if damage:
        (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    else:
        (tmp_path / name).unlink()
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=cause):
        enumerate_states(start, workdir=tmp_path)
    assert snapshot(tmp_path) == before


def test_the_same_start_under_other_rules_is_refused(tmp_path):
    enumerate_states(sliding.start(grid="2x4"), workdir=tmp_path, max_depth=3)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="other rules"):
        enumerate_states(sliding.start(grid="4x2"), workdir=tmp_path)
    assert snapshot(tmp_path) == before


def test_other_files_in_the_folder_are_kept(ss, tmp_path):
    mine, line = tmp_path / "layer-cake.bin", "enumerate sliding --grid 2x2 --workdir"
    mine.write_text("flour")
    assert (ss(line, str(tmp_path)).status, mine.read_text()) == (0, "flour")
    assert "not a folder" in ss(line, str(mine)).err
    assert "takes a path" in ss(line, "").err
    (tmp_path / "manifest.json").write_text('{"name": "my app"}')
    assert "not written by statespace" in ss(line, str(tmp_path)).err


def test_a_resumed_listing_numbers_states_as_a_whole_one_does(ss, tmp_path):
    line = f"enumerate sliding --grid 2x3 --workdir {tmp_path}"
    first = ss(line, "--json", "--max-depth", "5").json["listing"]
    assert ss(line, "--json", "--max-depth", "2").json["listing"] == []
    assert ss(line, "--csv", "--max-depth", "2").out == "number,depth,state\n"
    rest = ss(line, "--json").json["listing"]
    whole = ss(line + "/whole", "--json").json["listing"]
    assert [entry for entry in first if entry["depth"] < 5] + rest == whole


def test_a_full_disk_stops_the_search_and_it_resumes(tmp_path, monkeypatch):
    start, writes, pwrite = sliding.start(grid="2x4"), iter(range(25)), os.pwrite

    def filling_up(*arguments):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return pwrite(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(os, "pwrite", filling_up)
        stopped = enumerate_states(start, workdir=tmp_path)
    assert (stopped.stopped.reason, len(snapshot(tmp_path))) == ("disk", 3)
    again = enumerate_states(start, workdir=tmp_path)
    assert (again.resumed_from, again.states) == (len(stopped.layers), 20_160)


def test_a_folder_of_format_version_1_resumes(tmp_path):
    folder = shutil.copytree(SAVED, tmp_path / "run")
    start = sliding.start(grid="2x4")
    result = enumerate_states(start, workdir=folder)
    assert result.resumed_from == 16
    assert result.layers == enumerate_states(start, engine="breadth-first").layers


def test_running_out_of_memory_reports_the_layers_and_names_workdir(ss_process):
    run = ss_process("enumerate sliding --grid 4x4 --count --max-depth 50 --memory 400M --json")
    assert (run.status, run.json["complete"]) == (3, False)
    assert run.json["layers"][:4] == [1, 2, 4, 10]
    assert "--workdir" in run.err


def test_csv_and_the_summary(ss):
    rows = list(csv.reader(io.StringIO(ss("enumerate sliding --grid 2x2 --csv").out)))
    assert (rows[:2], len(rows)) == ([["number", "depth", "state"], ["0", "0", "0 1/2 3"]], 13)
    assert ss("enumerate sliding --grid 2x2 --csv --count").out.startswith(
        "depth,states\n0,1\n1,2\n"
    )
    answer = json.loads(ss("enumerate sliding --grid 2x2 --json").out)
    assert (answer["radius"], answer["farthest"]) == (6, ["3 2/1 0"])
    text = ss("enumerate sliding --grid 2x2 --count").out
    assert "The farthest:\n  3 2/1 0" in text
    assert "    1       2  " + "#" * 40 in text
