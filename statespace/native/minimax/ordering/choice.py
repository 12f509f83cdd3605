"""Which way of learning an order suits a game, judged from a few random games."""

from collections.abc import Callable
from functools import partial
from operator import xor
from random import Random
from typing import Any

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.core.record import Words
from statespace.native.minimax.ordering import Ordering, by_evaluation, by_policy, by_rank
from statespace.native.minimax.ordering.lookahead import new_lookahead

Choice = tuple[Ordering[Any], Callable[[], object]]  # the second makes a thread's learner

NO_LEARNING: Choice = by_rank, lambda: None
SAMPLED_MOVES = 600


def learning_for(program: Program, root: Words) -> Choice:
    """The better of the two orderings that learn.

    Where moves place or shift a piece, the same few changes to the bits recur, and a policy does
    best. Where they change much, as sowing does, and also score, an evaluation does better.
    """
    changes, has_points = _sample(program, root)
    is_local = 2 * changes < SAMPLED_MOVES
    if has_points and not is_local:
        return by_evaluation, partial(new_lookahead, root, program.most_moves)
    return by_policy, partial(by_policy.new_policy, root, is_local, program.origin.move_name_bit)


def _sample(program: Program, root: Words) -> tuple[int, bool]:
    """How many different changes some random moves make, and whether any of them scores."""
    rules, data, random = program.rules, program.plain_data, Random(0)
    score = rules.score or hooks.score
    moves, at = [0] * program.most_moves, [root]
    changes, has_points = set[Words](), False
    with program.replaying(at):
        for _ in range(SAMPLED_MOVES):
            [state] = at
            if count := rules.moves(data, state, moves):
                move = moves[random.randrange(count)]
                has_points |= score(data, state, move)[0] != 0
                at[0] = rules.apply(data, state, move)
                changes.add(tuple(map(xor, state, at[0])))
            else:
                at[0] = root
            program.budget.tick(0)
    return len(changes), has_points
