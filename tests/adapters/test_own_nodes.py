"""A heuristic that tests the class of its node."""

import pytest

from statespace import solve


class Node:
    def __init__(self, state, depth=0):
        self.state, self.depth = state, depth


@pytest.mark.parametrize("reads_path", [False, True])
def test_a_heuristic_may_insist_on_its_own_class_of_nodes(reads_path):
    class Count:
        initial = 0

        def actions(self, state):
            return 1, 2

        def result(self, state, step):
            return state + step

        def goal_test(self, state):
            return state == 6

        def h(self, node):
            if isinstance(node, Node):
                return node.depth if reads_path else (6 - node.state) // 2

    state = solve(Count()).states[0]
    assert (state.estimate() if hasattr(state, "estimate") else None) == (None if reads_path else 3)
