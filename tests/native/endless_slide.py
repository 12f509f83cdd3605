"""Packed rules with a bug: far from the start, two conveyor belts point at each other."""

import sys

from statespace import Budget, Rules, solve

SIDE = 700
BELTS = [0] * (SIDE + 3)  # where each cell sends the player, if anywhere
BELTS[SIDE], BELTS[SIDE + 1] = SIDE + 1, SIDE


def moves(belts, state, out):
    out[0] = 1
    return 1


def apply(belts, state, move):
    cell = state[0] + move
    while belts[cell]:
        cell = belts[cell]
    return (cell,)


def solved(belts, state):
    return state[0] == SIDE + 2


if __name__ == "__main__":
    rules = Rules(data=BELTS, start=(0,), max_moves=1, moves=moves, apply=apply, solved=solved)
    route = solve(rules, engine=sys.argv[1], budget=Budget(seconds=2))
    print(route.engine, route.stopped.reason, route.lower <= SIDE)
