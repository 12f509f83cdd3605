"""Writing a file loses nothing that was there, but for the content that it replaces."""

import errno
import os
import stat
import sys

import pytest

from statespace.core.files import leftovers, replacing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old").write_text("old")
    return path


def write(path):
    with replacing(path) as file:
        file.write(b"new")


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_replaced_file_has_its_mode_from_the_first_byte(old, mode):
    old.chmod(mode)
    with replacing(old) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == mode
        assert len(leftovers(old)) == 1
    assert (stat.S_IMODE(old.stat().st_mode), leftovers(old)) == (mode, [])


def test_a_failure_leaves_the_old_file(old):
    with pytest.raises(KeyError), replacing(old) as file:
        file.write(b"half")
        raise KeyError
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_the_content_is_on_the_disk_before_it_has_the_name(old, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda fd: seen.append((os.fstat(fd), old.read_text())))
    write(old)
    [(file, before), (folder, after)] = seen
    assert (file.st_size, before, stat.S_ISDIR(folder.st_mode), after) == (3, "old", True, "new")


def test_a_symbolic_link_stays_one(old):
    (link := old.with_name("link")).symlink_to(old.name)
    write(link)
    assert (link.is_symlink(), old.read_text()) == (True, "new")
    (loop := old.with_name("loop")).symlink_to("loop")
    with pytest.raises(OSError) as caught:
        write(loop)
    assert caught.value.errno == errno.ELOOP


def test_a_read_only_file_is_refused(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: os.stat(path).st_mode & 0o200)  # even as root
    old.chmod(0o444)
    with pytest.raises(PermissionError) as caught:
        write(old)
    assert (caught.value.filename, old.read_text()) == (str(old), "old")


def test_an_open_file_is_appended_to_under_any_name(old):
    with old.open("a") as log:
        (link := old.with_name("stdout")).symlink_to(f"/dev/fd/{log.fileno()}")
        write(link)
        write(link.readlink())
    assert old.read_text() == "oldnewnew"


def test_a_named_pipe_stays_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


def test_the_longest_name_can_be_written(tmp_path):
    write(path := tmp_path / ("n" * 255))
    assert path.read_text() == "new"


def test_a_name_is_no_pattern_for_leftovers(tmp_path):
    with replacing(tmp_path / "level1.tb"), replacing(own := tmp_path / "level[12].tb"):
        assert [path.name[:13] for path in leftovers(own)] == [".level[12].tb"]
