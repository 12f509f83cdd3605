"""Split a game into *stages*, so that every move that scores leads to an earlier one.

A state's stage is the most scoring moves that can still be made from it. Tarjan's search finds
it, one *knot* at a time: states that can all reach each other. The search is written on arrays
and can be paused, so that the compiled engine runs it too.
"""

from collections.abc import MutableSequence, Sequence
from typing import NamedTuple

from more_itertools import nth

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.notes import one_line
from statespace.core.protocols import Move, S

CLOSED = -1
DEPTH, OPEN = 0, 1  # registers


class Walk(NamedTuple):
    """Each array has a cell for each state, and begins as zeros."""

    stages: MutableSequence[int]
    oldest: MutableSequence[int]  # the first place in `opened`, from 1, that a state can reach
    opened: MutableSequence[int]  # the states of the knots that are not closed yet
    path: MutableSequence[int]
    tried: MutableSequence[int]  # beside `path`: how many of the state's moves
    registers: MutableSequence[int]  # only two; DEPTH is -1 at the end


def walk_on(
    starts: Sequence[int], links: Sequence[int], points: Sequence[float], walk: Walk, steps: int
) -> bool:
    """Take some steps. Say whether the move that is being tried scores and lies on a cycle."""
    at = walk.registers
    for _ in range(steps):
        if at[DEPTH] < 0:
            break
        state = walk.path[at[DEPTH]]
        if not walk.oldest[state]:
            walk.opened[at[OPEN]] = state
            walk.oldest[state] = at[OPEN] = at[OPEN] + 1
        move = starts[state] + walk.tried[at[DEPTH]]
        if move == starts[state + 1]:
            at[DEPTH] -= 1
            if walk.opened[walk.oldest[state] - 1] == state:
                _close(walk, walk.oldest[state] - 1)
            continue
        child, scores = links[move] >> 1, 1 if points[move] else 0
        if not walk.oldest[child]:
            at[DEPTH] += 1
            walk.path[at[DEPTH]], walk.tried[at[DEPTH]] = child, 0
            continue
        if walk.oldest[child] == CLOSED:
            walk.stages[state] = max(walk.stages[state], walk.stages[child] + scores)
        elif scores:
            return True
        else:
            walk.oldest[state] = min(walk.oldest[state], walk.oldest[child])
        walk.tried[at[DEPTH]] += 1
    return False


def _close(walk: Walk, first: int) -> None:
    stage = 0
    for place in range(first, walk.registers[OPEN]):
        stage = max(stage, walk.stages[walk.opened[place]])
    for place in range(first, walk.registers[OPEN]):
        walk.stages[walk.opened[place]], walk.oldest[walk.opened[place]] = stage, CLOSED
    walk.registers[OPEN] = first


class ScoringCycle(Exception):
    """A walk met one. `state` is a number, and `move` says which of that state's moves scores."""

    def __init__(self, walk: Walk) -> None:
        depth = walk.registers[DEPTH]
        self.state, self.move = int(walk.path[depth]), int(walk.tried[depth])

    def explained(self, state: S, budget: Budget) -> InputError:
        """Find the cycle again among real states, since symmetric ones may have been folded."""
        first = nth(state.moves(), self.move)
        ways: dict[S, list[Move]] = {state.apply(first): [first]}
        queue, place = list(ways), one_line(state)
        for passed in queue:
            budget.tick()
            if passed == state:
                return InputError(
                    f"a cycle scores points, so the game has no value: from {place}, "
                    f"the moves {', '.join(map(str, ways[state]))} lead back to it."
                )
            for move in passed.moves():
                if (child := passed.apply(move)) not in ways:
                    ways[child] = [*ways[passed], move]
                    queue.append(child)
        return InputError(f"canonical joins the state {place} with one that differs; run `check`.")
