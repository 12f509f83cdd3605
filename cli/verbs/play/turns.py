"""What puzzles and games share in play: the moves so far, the commands, and the loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from shutil import get_terminal_size
from typing import TypeVar

from cli.notation.lines import Played
from cli.notation.moves import find_move, illegal
from cli.printing.boards import board_text
from cli.printing.output import say
from cli.printing.terminal import remark
from cli.running.job import Job
from cli.running.solvers import Solver
from cli.running.watchdog import watching_rules
from cli.verbs.review.judging import review
from cli.verbs.review.report import sentences
from statespace import Move
from statespace.core.messages.wording import Wording
from statespace.core.odds import roll
from statespace.core.position import Position
from statespace.core.results import Result

R = TypeVar("R", bound=Result)

MOST_LISTED = 200  # moves to choose from


class Play(ABC):
    """A game in progress. `history` holds the length of the line before each move of a person."""

    solver: Solver

    def __init__(self, job: Job, start: Position, words: Wording, dice: Random) -> None:
        self.words, self._job, self._dice = words, job, dice
        self.line = Played([start], [])
        self.history: list[int] = []

    @property
    def position(self) -> Position:
        return self.line.positions[-1]

    def run(self, ask: Callable[[], str]) -> None:
        """Play to the end. `ask` shows the scene, and returns a line or raises `EOFError`."""
        with watching_rules(self._job.game, self._job.budget):
            self._play(ask)

    def _play(self, ask: Callable[[], str]) -> None:
        try:
            self.let_computer_move()
            while not self.over():
                self._respond(ask().strip())
                self.let_computer_move()
        except EOFError:
            say(self.words("Left unfinished.") + f" {self.status()}")
        else:
            say(f"\n{board_text(self.position, self.words)}\n")
            self.conclude()
            result = review(self.line, self.solver, self._job.budget)
            uninterrupted(result.effort)
            say("\n".join(["", *sentences(result, self.words)]))

    def scene(self) -> str:
        """The board and how things stand. Without arrow keys, it also names the moves."""
        lines = [board_text(self.position, self.words), self.status()]
        if not self.arrows():
            moves = list(map(str, self.position.state.moves()))
            moves = moves or [self.words("undo"), self.words("quit")]
            listed = moves[:MOST_LISTED] + ["..."] * (len(moves) > MOST_LISTED)
            first = self.words("Choose from: {moves}", moves=listed[0])
            lines.append(wrapped([first, *listed[1:]], ","))
        return "\n".join(lines)

    def help(self) -> str:
        return self.words("Type a move and Enter, or undo, hint, solution or quit.")

    def move(self, move: Move) -> None:
        """Make a person's move."""
        self.history.append(len(self.line.moves))
        self.advance(move)

    def advance(self, move: Move) -> None:
        self.line.positions.append(self.position.after(move))
        self.line.moves.append(move)

    def arrows(self) -> dict[str, Move]:
        """The move that each arrow key makes now."""
        return {}

    def let_computer_move(self) -> None:
        """Play on until it is a person's turn."""
        self.roll_dice()

    def roll_dice(self) -> None:
        while not self.over() and (position := self.position).odds:
            move = roll(position.model, position.state, self._dice)
            if position.model.two_players:
                say(self.words.step(position, move))
            else:
                say(self.words("Chance picks {move}", move=move))
            self.advance(move)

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

    def _respond(self, text: str) -> None:
        answers = {"undo": self._undo, "hint": self.hint, "solution": self.solution}
        answers |= {"help": self.help, "quit": self._quit}
        answers |= {self.words(command): answer for command, answer in answers.items()}
        # Moves come first, so that no command can hide a move of the same name.
        if found := find_move(self.position, text):
            self.move(found[0])
        elif answer := answers.get(text.casefold()):
            say(answer())
        elif text:
            remark(illegal(self.position, text, self.words, self._job.game.notations))

    def _undo(self) -> str:
        if not self.history:
            return self.words("There is nothing to undo.")
        length = self.history.pop()
        del self.line.positions[length + 1 :], self.line.moves[length:]
        return self.words("Took back a move.")

    def _quit(self) -> str:
        raise EOFError


def wrapped(items: list[str], mark: str = "") -> str:
    """Items on lines that fit the terminal. No item is cut in two."""
    width, lines = get_terminal_size().columns - 1, [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(f"{mark} {item}{mark}") > width:
            lines[-1] += mark
            lines.append(f"  {item}")
        else:
            lines[-1] += f"{mark} {item}"
    return "\n".join(lines)


def uninterrupted(result: R) -> R:
    """A solver reports Ctrl-C like any other limit, but in play it ends the command."""
    if result.stopped and result.stopped.reason == "interrupt":
        raise KeyboardInterrupt
    return result
