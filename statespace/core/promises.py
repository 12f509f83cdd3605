"""What a game may promise to speed up a search, and the error for a promise that proves false."""

from statespace.core.notes import one_line


class BrokenPromise(Exception):
    """A search has seen that a promise is false. Its solver drops the promise, and starts again.

    The message says what was seen, and in which state.
    """

    def __init__(self, name: str, evidence: str) -> None:
        super().__init__(name, evidence)
        self.name = name

    def __str__(self) -> str:
        return one_line(self.args[1])


def one_way(state: object, child: object) -> BrokenPromise:
    return BrokenPromise("reversible", f"no move takes back the one from {state} to {child}")


def unlisted_goal(state: object) -> BrokenPromise:
    return BrokenPromise("goals", f"the state {state} is solved, but is not listed")
