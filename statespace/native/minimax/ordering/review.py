"""Rank a frame's moves again while one of them is being searched.

A mistake costs most high in the tree, where the choice was made before much had been learnt. So
each time that the work below a frame has doubled, its open moves are ranked anew, with more care.
If another move now seems better, the search turns to that. What it had finished is in the table,
and as the intervals double, every move gets the time to be decided in the end.
"""

from statespace.native.minimax.stack import (
    DEFERRED,
    LOOKED_AHEAD,
    NEXT_REVIEW,
    Stack,
    clock,
    first_child,
)

RANKS = 256  # to a unit of merit, which is a point, or a factor of e in the odds of a cutoff
LARGEST_MERIT = 2.0**52
SWITCHING_MARGIN = RANKS // 2  # by how much another move must beat the present one
INTERVAL = 32  # visits between looks for frames that are due


def rank_of(merit: float) -> int:
    return int(-RANKS * max(-LARGEST_MERIT, min(merit, LARGEST_MERIT)))


def due_frame(stack: Stack, depth: int, least_work: int) -> int:
    """The highest frame that is due for a review, or else `depth`.

    Its present move is written after the open ones in its queue, so that all can be ranked.
    """
    now = clock(stack)
    if now >= stack.registers[NEXT_REVIEW]:
        for level in range(depth if stack.registers[LOOKED_AHEAD] <= now else 0):
            frame = stack.frames[level]
            is_due = now - frame.entered >= max(least_work, 2 * frame.reviewed)
            if is_due and (frame.left or level == 0):
                frame.reviewed = now - frame.entered
                stack.queue[first_child(stack, level) + frame.left] = stack.frames[level + 1].node
                return level
        stack.registers[NEXT_REVIEW] = now + max(INTERVAL, depth)
    return depth


def rerank(stack: Stack, node: int, merit: float) -> None:
    """A move that was left to another thread stays last."""
    if stack.nodes[node].rank != DEFERRED:
        stack.nodes[node].rank = rank_of(merit)


def turns_away(stack: Stack, level: int) -> bool:
    """If an open move outranks a frame's present move, put that one back in the queue."""
    frame, first = stack.frames[level], first_child(stack, level)
    present = stack.nodes[stack.queue[first + frame.left]]
    for at in range(first, first + frame.left):
        if stack.nodes[stack.queue[at]].rank < present.rank - SWITCHING_MARGIN:
            frame.left, frame.tried = frame.left + 1, frame.tried - 1
            return True
    return False
