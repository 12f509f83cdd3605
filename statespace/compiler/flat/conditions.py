"""Path conditions, as binary decision diagrams over the branches that lead to a point.

Each branch is a new variable, even if it tests an old value. The diagrams then follow the shape
of the control flow and stay small, and paths that join again get back the condition that they
had before they parted.
"""

from statespace.compiler.flat.decision_diagrams import ALWAYS, NEVER, Condition, DecisionDiagrams
from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand, is_flag

DEEPEST_TEST = 12  # how far into a test to look for what it says of a root
MOST_MADE = 300_000  # diagrams, and answers about them: a few seconds of work


class Conditions(DecisionDiagrams):
    def __init__(self, ir: Builder, samples: Interpreter) -> None:
        super().__init__(MOST_MADE)
        self._ir, self._samples = ir, samples
        self._tests: dict[int, Node] = {}  # for each variable
        self._flags: dict[Condition, Operand] = {NEVER: 0, ALWAYS: 1}
        self._reached = {NEVER: 0, ALWAYS: int.from_bytes(bytes([1] * samples.count))}
        self._possible: dict[tuple[object, ...], int] = {}

    def branch(self, test: Node) -> tuple[Condition, Condition]:
        """The conditions that a test holds, and that it does not."""
        holds = self.new_variable()
        self._tests[holds.variable] = test
        return holds, self._node(holds.variable, NEVER, ALWAYS)

    def flag(self, a: Condition) -> Operand:
        """The condition as a value in the IR."""
        if a not in self._flags:
            test = self._tests[a.variable]
            self._flags[a] = self._ir.select(test, self.flag(a.yes), self.flag(a.no))
        return self._flags[a]

    def reached(self, a: Condition) -> int:
        """A byte for each sample state, which is 1 if the state meets the condition."""
        if a not in self._reached:
            holds = int.from_bytes(bytes(self._samples[self._tests[a.variable]]))
            self._reached[a] = holds & self.reached(a.yes) | ~holds & self.reached(a.no)
        return self._reached[a]

    def possible(self, a: Condition, root: Node) -> int:
        """A bit for each value of a root, which is 0 only if the condition rules that value out."""
        if not a.variable:
            return (1 << len(root.table)) - 1 if a is ALWAYS else 0
        if (found := self._possible.get((a, root))) is None:
            self._check_size()
            found, test = 0, self._tests[a.variable]
            for truth, half in (1, a.yes), (0, a.no):
                if half is not NEVER:
                    found |= self._allowed(test, truth, root) & self.possible(half, root)
            self._possible[a, root] = found
        return found

    def _allowed(self, test: Operand, truth: int, root: Node, depth: int = DEEPEST_TEST) -> int:
        """The values of a root for which a test can come out this way."""
        if not (isinstance(test, Node) and depth and test.number >= root.number):
            return -1
        if (found := self._possible.get((test, truth, root))) is None:
            if test.root is root:
                found = sum(1 << at for at, value in enumerate(test.table) if value == truth)
            elif test.op == "xor" and test.args[1] == 1:
                found = self._allowed(test.args[0], 1 - truth, root, depth - 1)
            elif test.op == ("and" if truth else "or") and all(map(is_flag, test.args)):
                first, second = (self._allowed(arg, truth, root, depth - 1) for arg in test.args)
                found = first & second
            else:
                found = -1
            self._possible[test, truth, root] = found
        return found

    def _size(self) -> int:
        return super()._size() + len(self._possible)
