"""The same search on real Dask worker processes, on the loopback address."""

import time

import psutil
import pytest
from helpers import PATIENCE
from twins import found_by, twins

from games import sliding
from statespace import Budget, InputError, enumerate_states

pytest.importorskip("distributed")

GAME = """
import steps
from statespace import Rules

def moves(data, state, out):
    out[0], out[1] = 1, steps.stride()
    return 2

def apply(data, state, move):
    return ((state[0] + move) % 50,)

def start():
    return Rules(start=(0,), max_moves=2, moves=moves, apply=apply)
"""


def test_a_local_cluster_listens_on_loopback_and_survives_the_death_of_a_worker():
    start, process = sliding.start(grid="3x3"), psutil.Process()
    earlier, addresses, found = set(process.children(recursive=True)), [], set()

    def listening(owner):
        return [c.laddr.ip for c in owner.net_connections() if c.status == psutil.CONN_LISTEN]

    def visit(depth, state):
        if depth == 20 and not addresses:
            workers = [p for p in set(process.children(recursive=True)) - earlier if listening(p)]
            addresses.extend(ip for owner in (process, *workers) for ip in listening(owner))
            workers[0].kill()
        found.add(state)

    result = enumerate_states(start, cluster="local", visit=visit, budget=Budget(threads=2))
    assert set(addresses) == {"127.0.0.1"}
    assert (result.engine, result.complete, len(found)) == ("native-dask", True, 181_440)
    assert result.layers == enumerate_states(start).layers


def test_a_game_file_and_its_helper_reach_workers_that_cannot_import_them(ss_process, tmp_path):
    from distributed import LocalCluster

    (tmp_path / "ring.py").write_text(GAME)
    (tmp_path / "steps.py").write_text("def stride():\n    return 7\n")
    line = f"enumerate {tmp_path / 'ring.py'} --count --json"
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **private) as cluster:
        answer = ss_process(line, "--cluster", cluster.scheduler_address).json
    assert answer["engine"] == "native-dask"
    assert answer["layers"] == ss_process(line).json["layers"]


def test_an_error_on_a_worker_shows_the_line_and_the_state(ss_process, tmp_path):
    (tmp_path / "ring.py").write_text(GAME.replace("% 50", "% 50 + 0 // (state[0] - 14)"))
    (tmp_path / "steps.py").write_text("def stride():\n    return 7\n")
    run = ss_process(f"enumerate {tmp_path / 'ring.py'} --count --cluster local --threads 1")
    assert (run.status, "Traceback" in run.err) == (2, False)
    assert "line 10, in apply: ZeroDivisionError" in run.err
    assert "state: 14" in run.err


@pytest.fixture
def cluster():
    """A scheduler and a worker inside this process."""
    from distributed import LocalCluster

    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **private) as running:
        yield running


def test_wide_rows_are_folded_on_a_cluster(cluster):
    rules = twins(1, nodes=200)
    wanted = found_by(rules, engine="breadth-first", up_to_symmetry=True)
    assert found_by(rules, cluster=cluster.scheduler_address, up_to_symmetry=True) == wanted


def test_a_worker_under_another_python_is_named_as_the_cause(cluster, monkeypatch):
    from statespace.layers import worker

    pickled_game = worker.pickled_game
    monkeypatch.setattr(
        worker, "pickled_game", lambda p: pickled_game(p)._replace(software="Python 4")
    )
    with pytest.raises(InputError, match=r"a worker has Python 3\..* but this machine Python 4"):
        enumerate_states(sliding.start(grid="2x2"), cluster=cluster.scheduler_address)


def test_a_worker_that_dask_has_paused_stops_the_search(cluster, monkeypatch):
    monkeypatch.setattr("statespace.layers.cluster.POLLS_PER_WORKER_CHECK", 1)
    cluster.workers[0].memory_manager.memory_limit = 1 << 20  # far less than it holds already
    deadline = time.monotonic() + PATIENCE
    while cluster.scheduler.running and time.monotonic() < deadline:
        time.sleep(0.05)
    result = enumerate_states(sliding.start(grid="2x2"), cluster=cluster.scheduler_address)
    assert result.stopped.reason == "memory" and "paused" in str(result.stopped)


def test_a_lost_scheduler_stops_the_search_without_a_traceback(cluster, spawn, tmp_path):
    (tmp_path / "ring.py").write_text(GAME.replace("% 50", "% 10**9"))
    (tmp_path / "steps.py").write_text("def stride():\n    return 7\n")
    line = f"enumerate {tmp_path / 'ring.py'} --cluster {cluster.scheduler_address}"
    client = spawn(line, env={"PYTHONUNBUFFERED": "1"})
    assert "Depth 3\n" in iter(client.stdout.readline, "")
    cluster.close()
    _, errors = client.communicate(timeout=PATIENCE)
    assert (client.returncode, "Traceback" in errors) == (3, False), errors
    assert "the connection to the cluster was lost" in errors
