"""`ss play` on a pseudo-terminal: keys, and the state in which the terminal is left."""

import os
import select
import signal

import pytest
from helpers import PATIENCE

termios = pytest.importorskip("termios", reason="this system has no pseudo-terminals")

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
PUZZLE = 'sliding --start "1 3/2 0"'


class Terminal:
    def __init__(self, spawn, line, outside, inside):
        self._outside, self._inside, self._unread = outside, inside, b""
        self._settings = termios.tcgetattr(inside)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], inside)
        self.process = spawn(f"play {line}", env={"TERM": "xterm"}, **streams)
        self.expect("quit.")

    def press(self, keys):
        os.write(self._outside, keys.encode())

    def expect(self, text):
        while text.encode() not in self._unread:
            assert select.select([self._outside], [], [], PATIENCE)[0], self._unread
            self._unread += os.read(self._outside, 4096)
        self._unread = self._unread.partition(text.encode())[2]

    def is_restored(self):
        return termios.tcgetattr(self._inside) == self._settings

    def expect_exit(self, status):
        assert self.process.wait(PATIENCE) == status
        assert self.is_restored()


@pytest.fixture
def terminal(spawn):
    ends = os.openpty()
    termios.tcsetwinsize(ends[1], (30, 80))
    yield lambda line: Terminal(spawn, line, *ends)
    for end in ends:
        os.close(end)


def test_arrows_move_the_tile_and_a_burst_loses_none(terminal):
    screen = terminal(PUZZLE)
    screen.press(UP + LEFT + RIGHT + LEFT + DOWN + RIGHT)  # no tile can make the first two
    screen.expect("Solved in 4 moves.")
    screen.expect("The shortest route takes 2 moves.")
    screen.expect_exit(0)


def test_typing_and_arrows_mix(terminal):
    screen = terminal(PUZZLE)
    screen.press(f"{RIGHT}undo\rhint\r")
    screen.expect("Hint: 3.")
    screen.press("9\x7f3\r1\r")
    screen.expect("Solved in 2 moves.")
    screen.expect_exit(0)


def test_a_game_against_the_computer(terminal):
    screen = terminal("edge-removal --graph cycle:3 --as Bea")
    screen.press("0 2\r1 2\r")
    screen.expect("Abe 0, Bea 3.")
    screen.expect_exit(0)


@pytest.mark.parametrize(("keys", "status"), [("quit\r", 0), ("\x04", 0), ("\x03", 130)])
def test_leaving_by_key_restores_the_terminal(terminal, keys, status):
    screen = terminal(PUZZLE)
    assert not screen.is_restored()
    screen.press(keys)
    screen.expect_exit(status)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal(terminal, name):
    screen = terminal(PUZZLE)
    screen.process.send_signal(signal.Signals[name])
    screen.expect_exit(128 + signal.Signals[name])
