"""Random games and puzzles with cycles, each with a mirror image of every state."""

from random import Random

import networkx
from attrs import evolve, frozen
from mazes import WIDTH, Duel, Maze, packed_duel
from random_games import cost, solved


def random_duel(seed, with_points=True, largest=14):
    """Points fall only on moves that lie on no cycle."""
    random = Random(seed)
    size = random.randint(2, largest)
    targets = [
        [random.randrange(max(0, at - 2), size) for _ in range(random.randint(at == 0, WIDTH))]
        for at in range(size)
    ]
    graph = networkx.DiGraph(dict(enumerate(targets)))

    def link(at, target):
        may_score = with_points and not networkx.has_path(graph, target, at)
        return target, random.randint(-2, 2) if may_score else 0, random.random() < 0.3

    links = [[link(at, target) for target in row] for at, row in enumerate(targets)]
    return Duel(links, payoffs=[random.randint(-3, 3) for _ in links])


def large_duel(seed, size, stages):
    """Most states lie on cycles, and a move into a later block of states may score."""
    random, block = Random(seed), size // stages

    def link(at):
        target = random.randrange(at // block * block, min(size, at // block * block + block + 9))
        points = random.randint(-2, 2) * (target // block > at // block)
        return target, points, random.random() < 0.2

    links = [
        [link(at) for _ in range(WIDTH * (at < 9 or random.random() < 0.9))] for at in range(size)
    ]
    return Duel(links, payoffs=[random.choice([-2, -1, -1, 0, 1]) for _ in links])


def random_maze(seed, size, costs):
    random = Random(seed)
    links = [
        [
            (random.randrange(size), random.choice(costs))
            for _ in range(random.randint(at == 0, WIDTH))
        ]
        for at in range(size)
    ]
    return Maze(links, exits=set(random.sample(range(size), 2)))


@frozen
class MirroredDuel(Duel):
    def canonical(self):
        return self.at // 2


@frozen
class MirroredMaze(Maze):
    def canonical(self):
        return self.at // 2


def mirrored(game):
    """State `n` becomes `2n` and `2n + 1`, which lists its moves in the opposite order."""
    random, links = Random(len(game.links)), []
    for row in game.links:
        row = [(2 * target + random.getrandbits(1), *rest) for target, *rest in row]
        links += [row, [(target ^ 1, *rest) for target, *rest in reversed(row)]]
    if isinstance(game, Maze):
        return MirroredMaze(links, exits={2 * at + side for at in game.exits for side in (0, 1)})
    return MirroredDuel(links, payoffs=[payoff for payoff in game.payoffs for _ in range(2)])


def packed(game):
    """The same game or puzzle, as packed rules only."""
    canonical = half if hasattr(game, "canonical") else None
    if isinstance(game, Duel):
        return evolve(packed_duel(game), canonical=canonical)
    links = [[(*link, 0) for link in row] for row in game.links]
    rules = packed_duel(
        Duel(links, game.at, payoffs=[int(at in game.exits) for at in range(len(links))])
    )
    has_costs = any(price != 1 for row in game.links for _, price in row)
    return evolve(
        rules,
        score=None,
        payoff=None,
        solved=solved,
        cost=cost if has_costs else None,
        canonical=canonical,
    )


def half(tables, state):
    return (state[0] // 2,)
