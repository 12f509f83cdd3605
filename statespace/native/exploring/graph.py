"""A whole game as arrays."""

from attrs import frozen

from statespace.compiler.words import Array


@frozen(eq=False)
class Graph:
    """States are numbered from 0, the start. Threads race for the other numbers.

    The moves of state `n` are those from `starts[n]` up to `starts[n + 1]`, in the rules' order.
    Arrays of integers are no wider than their content needs.
    """

    starts: Array
    links: Array  # twice the state that each move leads to, plus 1 if the mover goes again
    points: Array  # of each move, or in a puzzle its cost; empty if all are 0, or there are none
    odds: Array  # of each move, and NaN where a player chooses; empty if the rules have none
    payoffs: Array  # of each state: 0 if it has moves; in a puzzle, 1 if it is solved

    def __len__(self) -> int:
        return len(self.starts) - 1
