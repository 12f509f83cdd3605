"""What one thread of a minimax search keeps in memory.

The recursion lives in arrays, so the search can pause anywhere and go as deep as it likes. A *node*
is a move with the state that it leads to, and the root is node 0. Each node that is being searched
has a *frame*, with room for `max_moves` nodes as its children.
"""

from typing import NamedTuple

import numpy as np

from statespace.core.arrays import RecordArray, WordArray
from statespace.native.support.driver import VISITS, own_registers

# `ordering/review.py` uses `reviewed`. The fields after it, and after `rank`, are for the policy.
FRAME_FIELDS = "node", "best", "left", "tried", "entered", "reviewed", "side", "ranked"
NODE_FIELDS = "move", "points", "sign", "target", "hash", "rank"
FRAME = np.dtype([(name, np.int64) for name in FRAME_FIELDS])
NODE = np.dtype(
    [(name, np.int64) for name in NODE_FIELDS]
    + [("listed", np.int32), ("row", np.int32), ("replies", np.int32), ("logit", np.float32)]
)

# LOST is the work that the table has forgotten. HAS_LARGE is 1 once a value fits no compact entry.
# LOOKED_AHEAD counts the visits that served only to order moves.
DEPTH, LOWER, UPPER, LOST, HAS_LARGE, LOOKED_AHEAD, NEXT_REVIEW, GUESS = own_registers(8)
DEFERRED = 1 << 62  # the rank of a move that another thread is searching


class Stack(NamedTuple):
    registers: WordArray
    frames: RecordArray
    nodes: RecordArray
    states: WordArray  # of each node
    keys: WordArray  # of each node
    queue: WordArray  # for each frame, the nodes that are still open
    moves: WordArray  # the buffer that the rules fill


def first_child(stack: Stack, depth: int) -> int:
    """Where a frame's nodes begin, and its part of the queue."""
    return 1 + depth * len(stack.moves)


def clock(stack: Stack) -> int:
    """The visits of the search proper. If looking ahead counted, it would call for more of that."""
    return int(stack.registers[VISITS] - stack.registers[LOOKED_AHEAD])
