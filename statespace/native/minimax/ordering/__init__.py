"""The order in which minimax tries moves. It decides how long a proof takes, but never its result.

Each way of ordering is a module that fits `Ordering`, and gets a kernel of its own:

    by_rank         what the rules say, if anything
    by_policy       learnt from the moves that cause cutoffs
    by_evaluation   learnt from the points, by looking ahead

`choice.py` picks between the two that learn.
"""

from collections.abc import Hashable, Sequence
from typing import Protocol, TypeVar

from statespace.core.record import Words
from statespace.native.minimax.stack import Stack

L = TypeVar("L", contravariant=True)


class Ordering(Hashable, Protocol[L]):
    """`L` holds what one thread has learnt. The first three functions are compiled."""

    def rank_moves(
        self, data: object, like: Words, stack: Stack, learner: L, depth: int, count: int
    ) -> None:
        """Rank the first `count` nodes in the queue of a new frame. The least is tried first."""

    def learn(self, like: Words, stack: Stack, learner: L, depth: int, node: int) -> None:
        """Take note that the search of a node has caused a cutoff in its frame."""

    def review(self, data: object, like: Words, stack: Stack, learner: L, depth: int) -> int:
        """The frame that should turn to another move, or else `depth`. See `review.py`."""

    def pool(self, learners: Sequence[L]) -> None:
        """Let threads share what they have learnt. They divide work only where they agree."""

    def suspects(self, learner: L) -> list[Words]:
        """The states off the stack that the rules were lately asked about."""
