"""What puzzles and games share in play: the moves so far, the commands, and the loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from cli.moves import SHOWN, find_move, illegal
from cli.output import say
from cli.play.board import board_text
from cli.position import Position
from cli.terminal import remark
from statespace import Move
from statespace.core.results import Result

R = TypeVar("R", bound=Result)

HELP = "Type a move and Enter, or undo, hint, solution or quit."


class Play(ABC):
    """One sitting. `history` holds each position in which a person has moved."""

    def __init__(self, start: Position) -> None:
        self.position = start
        self.history: list[Position] = []

    def run(self, ask: Callable[[], str]) -> None:
        """Play to the end. `ask` shows the scene, and returns a line or raises `EOFError`."""
        try:
            self.let_computer_move()
            while not self.over():
                self._obey(ask().strip())
                self.let_computer_move()
        except EOFError:
            say(f"Left unfinished. {self.status()}")
        else:
            say(f"\n{board_text(self.position)}\n")
            self.conclude()

    def scene(self) -> str:
        """The board and how things stand. Without arrow keys, it also names some moves."""
        state = self.position.state
        lines = [board_text(self.position), self.status()]
        if not self.arrows():
            moves = [str(move) for move in state.moves()]
            more = ", ..." if len(moves) > SHOWN else ""
            lines.append(f"Choose from: {', '.join(moves[:SHOWN]) or 'undo, quit'}{more}")
        return "\n".join(lines)

    def move(self, move: Move) -> None:
        """Make a person's move."""
        self.history.append(self.position)
        self.position = self.position.after(move)

    def arrows(self) -> dict[str, Move]:
        """The move that each arrow key makes now."""
        return {}

    def let_computer_move(self) -> None:  # noqa: B027
        """Play on until it is a person's turn. In a puzzle it always is."""

    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def status(self) -> str:
        """One line on how things stand."""

    @abstractmethod
    def hint(self) -> str: ...

    @abstractmethod
    def solution(self) -> str: ...

    @abstractmethod
    def conclude(self) -> None:
        """Say how it ended."""

    def _obey(self, text: str) -> None:
        answers: dict[str, Callable[[], str]] = {
            "undo": self._undo,
            "hint": self.hint,
            "solution": self.solution,
            "help": lambda: HELP,
        }
        # Moves come first, so that no command can hide a move of the same name.
        if (move := find_move(self.position.state, text)) is not None:
            self.move(move)
        elif text.casefold() == "quit":
            raise EOFError
        elif answer := answers.get(text.casefold()):
            say(answer())
        elif text:
            remark(illegal(self.position.state, text))

    def _undo(self) -> str:
        if not self.history:
            return "There is nothing to undo."
        self.position = self.history.pop()
        return "Took back a move."


def uninterrupted(result: R) -> R:
    """A solver reports Ctrl-C like any other limit, but in play it ends the sitting."""
    if result.stopped and result.stopped.reason == "interrupt":
        raise KeyboardInterrupt
    return result
