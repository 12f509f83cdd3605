"""What differs on Windows, with stand-ins for its behaviour."""

import errno
import sys
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from games import sliding
from statespace import InputError, Tablebase, build_tablebase
from statespace.core import machine

BOARD = sliding.start(grid="2x2")


def test_wildcards_are_expanded_in_lists_of_files_only(ss, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "[b].txt", "a.txt":
        Path(name).write_text("1 0\n2 3\n")
    names = [line.split(",")[0] for line in ss("solve sliding *.txt [b].* --csv").out.splitlines()]
    assert names == ["name", "[b].txt", "a.txt", "[b].txt"]
    assert "*.csv: no such file" in ss("solve sliding *.csv").err
    assert "a.txt" not in ss("solve sliding --start *").err


@pytest.mark.parametrize(("is_windows", "status"), [(True, 0), (False, 2)])
def test_a_closed_pipe_is_an_invalid_argument(ss, monkeypatch, is_windows, status):
    write = Mock(side_effect=OSError(errno.EINVAL, "Invalid argument"))
    with monkeypatch.context() as patch:
        patch.setattr(machine, "IS_WINDOWS", is_windows)
        patch.setattr(sys.stdout, "write", write)
        run = ss("enumerate sliding --grid 2x2")
    assert (run.status, bool(run.err)) == (status, bool(status))


@pytest.fixture
def table(tmp_path, monkeypatch):
    """A file that cannot be replaced while this process has it mapped."""
    replace = Path.replace

    def refusing(source, target):
        if str(target) in {each.path for each in psutil.Process().memory_maps()}:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    if sys.platform != "linux":
        pytest.skip("the stand-in reads Linux's list of mapped files")
    build_tablebase(BOARD, path := tmp_path / "a.tb", engine="retrograde")
    monkeypatch.setattr(machine, "IS_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", refusing)
    return path


def test_a_small_tablebase_can_be_replaced_while_it_is_open(table):
    opened = Tablebase(table, BOARD)
    assert build_tablebase(sliding.start(grid="1x2"), table, engine="retrograde").states == 2
    assert (len(opened), opened.look_up(BOARD).value) == (12, 0)


def test_a_large_one_is_refused_before_the_build_until_it_is_let_go(table, monkeypatch):
    monkeypatch.setattr("statespace.solvers.tablebase.file.CHECKED_AT_ONCE", 0)
    opened = Tablebase(table, BOARD)
    with pytest.raises(InputError, match="is in use"):
        build_tablebase(BOARD, table, engine="no engine is ever chosen")
    del opened
    assert build_tablebase(BOARD, table, engine="retrograde").states == 12
