"""What a game may promise to speed up a search, and the errors that say a promise is false."""

from collections.abc import Collection

from statespace.core.abilities import ABILITIES
from statespace.core.errors import InputError
from statespace.core.notes import one_line
from statespace.core.protocols import AnyState

# Abilities and packed rules that a search believes. If one is wrong, so may be the answer.
PROMISES = frozenset(
    {name for name, ability in ABILITIES.items() if ability.is_promise}
    | {"engines", "reversible", "key", "shortcuts", "index", "state_at"}
)


class BrokenPromise(InputError):
    """A search has seen that a promise is false. Its solver drops the promise, and starts again.

    The `evidence` says what was seen, and in which state. If it does not show which promise is to
    blame, the other suspects follow. Where nothing can do without the promise, this is the error.
    """

    def __init__(self, name: str, evidence: str, *other_suspects: str) -> None:
        super().__init__(name, evidence, *other_suspects)
        self.names, self.evidence = (name, *other_suspects), one_line(evidence)

    def __str__(self) -> str:
        return f"The promise {' or '.join(self.names)} is broken: {self.evidence}."


class Contradiction(InputError):
    """A search has derived two values for one state. Unless a promise is broken, the rules are."""

    def __init__(self, state: AnyState) -> None:
        super().__init__(state)
        self.state = state

    def __str__(self) -> str:
        cause = f"the rules contradict themselves on the value of the state {one_line(self.state)}"
        return f"{cause}; run `check`."


def blame_all(suspects: Collection[str], evidence: str) -> BrokenPromise:
    first, *others = sorted(suspects)
    return BrokenPromise(first, evidence, *others)


def false_bounds(state: object, lower: int, upper: int, value: int) -> BrokenPromise:
    evidence = f"they are {lower} and {upper} in the state {state}, whose value is {value}"
    return BrokenPromise("bounds", evidence)


def one_way(state: object, child: object) -> BrokenPromise:
    return BrokenPromise("reversible", f"no move takes back the one from {state} to {child}")


def merged_goal() -> BrokenPromise:
    return BrokenPromise("canonical", "it joins a goal with a state that is none")


def goal_may_be_hidden() -> BrokenPromise:
    """A puzzle's `canonical` may have been written for counting, with no thought of the goal.

    Then another state can stand in for the only goal, so finding none does not prove there is none.
    """
    return BrokenPromise("canonical", "no goal was found with it, so it may hide one")


def unlisted_goal(state: object) -> BrokenPromise:
    return BrokenPromise("goals", f"the state {state} is solved, but is not listed")
