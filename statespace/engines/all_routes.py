"""Go through all the cheapest routes of a puzzle, or through those that really differ.

Two moves are *independent* in a state if they can be made in either order, and both orders end in
the same state. Two routes are the same *solution* if swaps of such neighbours turn one into the
other. In the theory of concurrency, a solution is a Mazurkiewicz trace.
"""

from collections.abc import Callable, Hashable, Iterator
from heapq import heappop, heappush
from itertools import combinations, count
from typing import Generic, NamedTuple

from attrs import Factory, define

from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.identity import identity
from statespace.core.messages.language import Message
from statespace.core.model import Model
from statespace.core.protocols import Move, P
from statespace.core.values import is_same_cost
from statespace.engines.shortest_path_dag import FREE_MOVE

MOST_PREFIXES = 1_000_000  # of solutions, over all states
TOO_MANY = "the routes begin in more than {count} different ways, too many to compare"

Line = tuple[Move, ...]


@define(eq=False)
class DagNode(Generic[P]):
    """A state on a cheapest route. `steps` maps each move's identity to the move and its node."""

    state: P
    spent: float
    steps: "dict[Hashable, tuple[Move, DagNode[P]]] | None" = None


@define(eq=False)
class Prefix:
    """A way from the start to a node: a shorter prefix `before` it, and one more move.

    Prefixes that differ only by swaps are merged, as the sets of a union-find forest are.
    """

    before: "Prefix | None" = None
    move: Move = None
    representative: "Prefix | None" = None
    longer: "dict[Hashable, Prefix]" = Factory(dict)  # by the identity of the next move

    def root(self) -> "Prefix":
        while self.representative:
            self.representative = self.representative.representative or self.representative
            self = self.representative
        return self

    def line(self) -> Line:
        moves = []
        while self.before:
            moves.append(self.move)
            self = self.before
        return tuple(reversed(moves))


class Swap(NamedTuple, Generic[P]):
    """Two independent moves, by their identities, and the node where they are made."""

    node: DagNode[P]
    first: Hashable
    second: Hashable


class RouteGraph(Generic[P]):
    """`holds(state, spent)` says whether a cheapest route passes a state at that cost.

    Every move is made by the puzzle's own rules, and only when it is needed.
    """

    def __init__(self, model: Model[P], holds: Callable[[P, float], bool]) -> None:
        self._model, self.holds = model, holds
        self._root, self._nodes = DagNode(model.start, 0), dict[Hashable, DagNode[P]]()

    def routes(self) -> Iterator[Line]:
        """All of them, in the order of the moves. Each takes time in proportion to its length."""
        line: list[Move] = []
        stack = [iter([(None, self._root)])]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
                continue
            move, node = step
            line[len(stack) - 1 :] = [move]
            if self._model.is_goal(node.state):
                yield tuple(line[1:])
            else:
                stack.append(iter(self._steps(node).values()))  # type: ignore[arg-type]

    def solutions(self, budget: Budget) -> list[Line]:
        """One route of each solution.

        The prefixes that end in a node are those of its parents, each with one more move. Two of
        them are joined if they differ only by a swap of their last two moves; any earlier swap
        was dealt with in the parents.
        """
        arriving: dict[DagNode[P], list[Prefix]] = {self._root: [Prefix()]}
        swaps: dict[DagNode[P], list[Swap[P]]] = {}
        found, made = list[Line](), 0
        for node in self._in_order(budget):
            for earlier, first, second in swaps.pop(node, ()):
                budget.tick(0)
                for prefix in arriving[earlier]:
                    one = prefix.longer[first].root().longer[second].root()
                    other = prefix.longer[second].root().longer[first].root()
                    other.representative = None if one is other else one
            arriving[node] = prefixes = [b for b in arriving[node] if not b.representative]
            if self._model.is_goal(node.state):
                found += map(Prefix.line, prefixes)
            if (made := made + len(prefixes)) > MOST_PREFIXES:
                raise Stopped("size", Message.of(TOO_MANY, count=f"{MOST_PREFIXES:,}"))
            for key, (move, child) in self._steps(node).items():
                for prefix in prefixes:
                    prefix.longer[key] = longer = Prefix(prefix, move)
                    arriving.setdefault(child, []).append(longer)
            for end, swap in self._swaps_at(node):
                swaps.setdefault(end, []).append(swap)
        return found

    def has_other_moves(self, budget: Budget) -> bool:
        """Whether two routes are seen to differ in more than the order of their moves.

        A route's checksum is a sum over its moves, so their order does not change it. Comparing
        the checksums at each node takes one pass, however many solutions there are.
        """
        checksums, goals = {self._root: 0}, 0
        for node in self._in_order(budget):
            goals += self._model.is_goal(node.state)
            for move, child in self._steps(node).values():
                checksum = checksums[node] + hash((move, 1)) ** 2
                if checksums.setdefault(child, checksum) != checksum:
                    return True
        return goals > 1

    def _steps(self, node: DagNode[P]) -> dict[Hashable, tuple[Move, DagNode[P]]]:
        if node.steps is None:
            state, steps = node.state, dict[Hashable, tuple[Move, DagNode[P]]]()
            for move in () if self._model.is_goal(state) else state.moves():
                child, spent = state.apply(move), node.spent + self._model.price(state, move)
                if self.holds(child, spent):
                    if is_same_cost(spent, node.spent):  # the routes could then go round for ever
                        raise InputError(FREE_MOVE.format(move=move))
                    reached = self._nodes.setdefault(identity(child), DagNode(child, spent))
                    steps[identity(move)] = move, reached
            node.steps = steps
        return node.steps

    def _in_order(self, budget: Budget) -> Iterator[DagNode[P]]:
        """Each node, after all its parents."""
        frontier, reached, serial = [(self._root.spent, 0, self._root)], {self._root}, count(1)
        while frontier:
            budget.tick(0)
            yield (node := heappop(frontier)[-1])
            for _, child in self._steps(node).values():
                if child not in reached:
                    reached.add(child)
                    heappush(frontier, (child.spent, next(serial), child))

    def _swaps_at(self, node: DagNode[P]) -> Iterator[tuple[DagNode[P], Swap[P]]]:
        """Each pair of independent moves, after the node in which both orders end."""
        for (first, (_, one)), (second, (_, other)) in combinations(self._steps(node).items(), 2):
            ahead, behind = self._steps(one).get(second), self._steps(other).get(first)
            if ahead and behind and ahead[1] is behind[1]:
                yield ahead[1], Swap(node, first, second)
