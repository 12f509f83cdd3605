"""The order that the rules give: by their `rank`, and else as they list the moves."""

from collections.abc import Sequence

from statespace.compiler import hooks
from statespace.compiler.words import load, unsigned
from statespace.core.record import Words
from statespace.native.minimax.stack import Stack, first_child


def rank_moves(
    data: object, like: Words, stack: Stack, learner: None, depth: int, count: int
) -> None:
    first = first_child(stack, depth)
    state = load(stack.states, stack.frames[unsigned(depth)].node, like)
    for at in range(first, first + count):
        child = stack.nodes[unsigned(stack.queue[unsigned(at)])]
        child.rank = 0 if count == 1 else hooks.rank(data, state, child.move)


def learn(like: Words, stack: Stack, learner: None, depth: int, node: int) -> None:
    pass


def review(data: object, like: Words, stack: Stack, learner: None, depth: int) -> int:
    return depth


def pool(learners: Sequence[None]) -> None:
    pass


def suspects(learner: None) -> list[Words]:
    return []
