"""The ways in which a question goes unanswered."""

from typing import Literal

Reason = Literal["time", "memory", "size", "disk", "cluster", "interrupt"]


class InputError(ValueError):
    """Bad input. The message is one line that names the place and the cause."""


class Stopped(Exception):
    """A search met a limit. Calls that return a result report this in it instead of raising."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason: Reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class NotCompiled(Exception):
    """A game's rules cannot run as machine code. The message names the place and the cause."""


class Declined(Exception):
    """An engine finds that the next stage of its plan will do better."""


class OutOfRange(Exception):
    """A kernel met a number that it cannot hold."""


class LayoutOverflow(Exception):
    """A state does not fit the words of its compiled class. The argument is wider rules."""


class Cycle(Exception):
    """A search met a state again on its own path, where minimax has no answer."""
