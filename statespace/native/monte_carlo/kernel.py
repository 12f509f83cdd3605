"""The compiled loop of Monte Carlo tree search. `engines.monte_carlo` tells the same in objects.

A tree is an array of nodes, with the root first and each node's children side by side.
"""

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from statespace.bits import shift_right, wrap
from statespace.compiler import hooks
from statespace.compiler.words import GOLDEN, LARGEST, load, mix, scale, store, whole
from statespace.core.arrays import FloatArray, RecordArray, WordArray
from statespace.core.record import Words
from statespace.core.values import TOLERANCE
from statespace.engines.monte_carlo import DECIDED, EXPLORATION, LONGEST
from statespace.native.support.driver import EXHAUSTED, PAUSED, VISITS, must_pause, own_registers

NODE = np.dtype(
    [(name, np.float64) for name in ("visits", "total", "lower", "upper", "points", "sign", "odds")]
    + [(name, np.int32) for name in ("first", "count")]
)
SIZE, SIMULATIONS, QUOTA, SEED, BAD_ODDS = own_registers(5)


class SampleTree(NamedTuple):
    """One thread's search."""

    registers: WordArray
    scale: FloatArray  # one number: the furthest that a sample has been from 0
    nodes: RecordArray
    states: WordArray  # of each node
    path: WordArray
    current: WordArray  # the state that the rules were last asked about
    moves: WordArray
    children: WordArray  # of `current`, in a playout
    odds: FloatArray


def search(data: object, like: Words, tree: SampleTree, at_once: bool) -> int:
    """Simulate until there have been QUOTA in all, or the root is proved.

    `at_once`, a playout makes all children of a state, rather than its moves and then one child.
    """
    registers, root = tree.registers, tree.nodes[0]
    if registers[SIZE] == 0:
        registers[SIZE] = 1
        initialise(data, like, tree, 0)
        root.lower = -inf  # so that the root is proved only through one of its moves
    while registers[SIMULATIONS] < registers[QUOTA] and root.lower < root.upper:
        if must_pause(registers) or registers[BAD_ODDS]:
            return PAUSED
        depth = descend(data, like, tree)
        leaf = tree.nodes[tree.path[depth]]
        value = leaf.lower
        if leaf.lower < leaf.upper:
            value = play_out(data, like, tree, tree.path[depth], at_once)
        back_up(tree, depth, value)
        registers[SIMULATIONS] += 1
    return EXHAUSTED


def descend(data: object, like: Words, tree: SampleTree) -> int:
    """Fill `path` down to a leaf, and return the depth of that. A full tree just stops growing."""
    at = depth = 0
    while True:
        node = tree.nodes[at]
        if node.count == 0 and node.lower < node.upper and (node.visits or at == 0):
            has_room = tree.registers[SIZE] + len(tree.moves) <= len(tree.nodes)
            if has_room and depth < LONGEST:
                expand(data, like, tree, at)
        if node.count == 0 or node.lower >= node.upper:
            tree.registers[VISITS] += depth + 1
            return depth
        at = random_outcome(tree, at) if tree.nodes[node.first].odds else select(tree, at)
        depth += 1
        tree.path[depth] = at


def initialise(data: object, like: Words, tree: SampleTree, at: int) -> None:
    """Start the node of a state that is in its row."""
    node, state = tree.nodes[at], load(tree.states, at, like)
    store(tree.current, 0, state)
    lower, upper = hooks.bounds(data, state)
    node.lower, node.upper = lower if lower > -LARGEST else -inf, upper if upper < LARGEST else inf
    node.visits = node.total = node.count = 0


def expand(data: object, like: Words, tree: SampleTree, at: int) -> None:
    state, first = load(tree.states, at, like), tree.registers[SIZE]
    store(tree.current, 0, state)
    count = hooks.children(data, state, tree.moves, tree.states, first)
    is_chance, end = count > 0 and has_odds(data, state, tree, count), first
    for index in range(count):
        if not is_chance or tree.odds[index] > 0:
            child = tree.nodes[end]
            points, again = hooks.score(data, state, tree.moves[index])
            child.points, child.sign = whole(points), 1 if again else -1
            child.odds = tree.odds[index] if is_chance else 0
            store(tree.states, end, load(tree.states, first + index, like))
            end += 1
    if not tree.registers[BAD_ODDS]:
        for row in range(first, end):
            initialise(data, like, tree, row)
        tree.nodes[at].first, tree.nodes[at].count, tree.registers[SIZE] = first, end - first, end
        tighten(tree, at)


def has_odds(data: object, state: Words, tree: SampleTree, count: int) -> bool:
    """Whether chance moves, and if so fill `odds`. Bad ones end the search at this state."""
    chances, total = hooks.odds(data, state, tree.odds), 0.0
    if chances == 0:
        return False
    for index in range(min(chances, count)):
        total += tree.odds[index] if tree.odds[index] >= 0 else inf
    if chances != count or abs(total - 1) > TOLERANCE:
        tree.registers[BAD_ODDS] = 1
        return False
    for index in range(count):
        tree.odds[index] /= total
    return True


def select(tree: SampleTree, at: int) -> int:
    """The child with the best UCB score. The scan begins anywhere, so that ties fall at random."""
    node, reach = tree.nodes[at], tree.scale[0]
    exploration = EXPLORATION * reach * sqrt(log(node.visits + 1))
    index, choice, most = scale(random_word(tree), node.count), node.first, -inf
    for _ in range(node.count):
        index = index + 1 if index + 1 < node.count else 0
        child = tree.nodes[node.first + index]
        if child.lower >= child.upper or bounds_before(tree, node.first + index)[1] <= node.lower:
            continue
        if child.lower >= reach or child.upper <= -reach:
            ucb = -DECIDED * (1 + child.visits)
        elif child.visits == 0:
            return int(node.first + index)
        else:
            bonus = exploration * sqrt(child.visits)
            ucb = child.points + (child.sign * child.total + bonus) / child.visits
        if ucb > most:
            choice, most = node.first + index, ucb
    return int(choice)


def random_outcome(tree: SampleTree, at: int) -> int:
    node, left = tree.nodes[at], random_share(tree)
    for row in range(node.first, node.first + node.count - 1):
        left -= tree.nodes[row].odds
        if left < 0:
            return row
    return int(node.first + node.count - 1)


def play_out(data: object, like: Words, tree: SampleTree, at: int, at_once: bool) -> float:
    """The result of random play. If the game is over already, that is a proof."""
    state, value, sign = load(tree.states, at, like), 0, 1
    for length in range(0 if tree.registers[BAD_ODDS] else LONGEST):
        store(tree.current, 0, state)
        if at_once:
            count = hooks.children(data, state, tree.moves, tree.children, 0)
        else:
            count = hooks.moves(data, state, tree.moves)
        if count == 0:
            value += sign * whole(hooks.payoff(data, state))
            if length == 0:
                tree.nodes[at].lower = tree.nodes[at].upper = value
            break
        is_chance = has_odds(data, state, tree, count)
        if tree.registers[BAD_ODDS]:
            break
        index = draw(tree, count) if is_chance else scale(random_word(tree), count)
        move = tree.moves[index]
        points, again = hooks.score(data, state, move)
        state = load(tree.children, index, like) if at_once else hooks.apply(data, state, move)
        value, sign = value + sign * whole(points), sign if again else -sign
        tree.registers[VISITS] += 1
    return float(value)


def draw(tree: SampleTree, count: int) -> int:
    """An index, by `odds`."""
    left, choice = random_share(tree), 0
    for index in range(count):
        if left >= 0 and tree.odds[index] > 0:
            left, choice = left - tree.odds[index], index
    return choice


def back_up(tree: SampleTree, depth: int, value: float) -> None:
    """Count a sample all the way up, and carry proofs as far as they change anything."""
    has_news = True
    for level in range(depth, -1, -1):
        node = tree.nodes[tree.path[level]]
        if has_news and level < depth:  # a node's parent looks again if the node may be new
            has_news = tighten(tree, tree.path[level]) or level == depth - 1
        value = min(max(value, node.lower), node.upper)
        tree.scale[0] = max(tree.scale[0], abs(value))
        node.visits, node.total = node.visits + 1, node.total + value
        value = node.points + node.sign * value


def tighten(tree: SampleTree, at: int) -> bool:
    """Narrow a node's bounds to what its children prove, and say whether they moved."""
    node = tree.nodes[at]
    if node.count == 0:
        return False
    least_lower = least_upper = inf
    most_lower = most_upper = -inf
    mean_lower = mean_upper = 0.0
    for row in range(node.first, node.first + node.count):
        lower, upper = bounds_before(tree, row)
        most_lower, most_upper = max(most_lower, lower), max(most_upper, upper)
        odds = tree.nodes[row].odds
        if odds:
            least_lower, least_upper = min(least_lower, lower), min(least_upper, upper)
            mean_lower, mean_upper = mean_lower + odds * lower, mean_upper + odds * upper
    if tree.nodes[node.first].odds:  # a mean, but a sure win is not rounded to less
        most_lower = min(max(mean_lower, least_lower), most_lower)
        most_upper = min(max(mean_upper, least_upper), most_upper)
    has_moved = most_lower > node.lower or most_upper < node.upper
    node.lower, node.upper = max(node.lower, most_lower), min(node.upper, most_upper)
    return bool(has_moved)


def bounds_before(tree: SampleTree, at: int) -> tuple[float, float]:
    """The bounds on the move that leads to a node, for the player who makes it."""
    node = tree.nodes[at]
    if node.sign > 0:
        return node.points + node.lower, node.points + node.upper
    return node.points - node.upper, node.points - node.lower


def random_word(tree: SampleTree) -> int:
    """The hash of a counter."""
    tree.registers[SEED] = wrap(tree.registers[SEED] + GOLDEN)
    return mix((tree.registers[SEED],))


def random_share(tree: SampleTree) -> float:
    return shift_right(random_word(tree), 11) / 2.0**53
