"""Path conditions, as binary decision diagrams over the branches that lead to a point.

Each branch is a new variable, even if it tests an old value. The diagrams then follow the shape
of the control flow and stay small, and paths that join again get back the condition that they
had before they parted.
"""

from attrs import define

from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand, is_flag


@define(eq=False)
class Condition:
    """If `test` holds then `yes`, else `no`. Later branches are nearer to the top."""

    order: int
    test: Operand
    yes: "Condition"
    no: "Condition"


NEVER, ALWAYS = (Condition(0, truth, None, None) for truth in (0, 1))  # type: ignore[arg-type]
DEEPEST_TEST = 12  # how far into a test to look for what it says of a root
MOST_MADE = 300_000  # diagrams, and answers about them: a few seconds of work


class Conditions:
    def __init__(self, ir: Builder, samples: Interpreter) -> None:
        self._ir, self._samples, self._branches = ir, samples, 0
        self._made: dict[tuple[object, ...], Condition] = {}
        self._flags: dict[Condition, Operand] = {NEVER: 0, ALWAYS: 1}
        self._reached = {NEVER: 0, ALWAYS: int.from_bytes(bytes([1] * samples.count))}
        self._possible: dict[tuple[object, ...], int] = {}

    def branch(self, test: Node) -> tuple[Condition, Condition]:
        """The conditions that a test holds, and that it does not."""
        order = self._branches = self._branches + 1
        return self._node(order, test, ALWAYS, NEVER), self._node(order, test, NEVER, ALWAYS)

    def both(self, a: Condition, b: Condition) -> Condition:
        return self._join(NEVER, ALWAYS, a, b)

    def either(self, a: Condition, b: Condition) -> Condition:
        return self._join(ALWAYS, NEVER, a, b)

    def given(self, a: Condition, known: Condition) -> Condition:
        """A condition that equals `a` wherever `known` holds, and is simpler: `restrict`."""
        if not (a.order and known.order):
            return a
        if a is known:
            return ALWAYS
        if (found := self._made.get(key := ("given", a, known))) is None:
            (yes, no), (known_yes, known_no) = _halves(a, known), _halves(known, a)
            if known.order > a.order:
                found = self.given(a, self.either(known_yes, known_no))
            elif known_yes is NEVER:
                found = self.given(no, known_no)
            elif known_no is NEVER:
                found = self.given(yes, known_yes)
            else:
                halves = self.given(yes, known_yes), self.given(no, known_no)
                found = self._node(a.order, a.test, *halves)
            self._made[key] = found
        return found

    def flag(self, a: Condition) -> Operand:
        """The condition as a value in the IR."""
        if a not in self._flags:
            self._flags[a] = self._ir.select(a.test, self.flag(a.yes), self.flag(a.no))
        return self._flags[a]

    def reached(self, a: Condition) -> int:
        """A byte for each sample state, which is 1 if the state meets the condition."""
        if a not in self._reached:
            holds = int.from_bytes(bytes(self._samples[a.test]))
            self._reached[a] = holds & self.reached(a.yes) | ~holds & self.reached(a.no)
        return self._reached[a]

    def possible(self, a: Condition, root: Node) -> int:
        """A bit for each value of a root, which is 0 only if the condition rules that value out."""
        if not a.order:
            return (1 << len(root.table)) - 1 if a is ALWAYS else 0
        if (found := self._possible.get((a, root))) is None:
            self._check_size()
            found = 0
            for truth, half in (1, a.yes), (0, a.no):
                if half is not NEVER:
                    found |= self._allowed(a.test, truth, root) & self.possible(half, root)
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

    def _join(self, decisive: Condition, idle: Condition, a: Condition, b: Condition) -> Condition:
        if a is decisive or b is idle or a is b:
            return a
        if b is decisive or a is idle:
            return b
        if (found := self._made.get(key := (decisive, a, b))) is None:
            self._check_size()
            top = a if a.order > b.order else b
            pairs = zip(_halves(a, b), _halves(b, a), strict=True)
            yes, no = [self._join(decisive, idle, mine, theirs) for mine, theirs in pairs]
            found = self._made[key] = self._node(top.order, top.test, yes, no)
        return found

    def _node(self, order: int, test: Operand, yes: Condition, no: Condition) -> Condition:
        if yes is no:
            return yes
        if (key := (order, yes, no)) not in self._made:
            self._made[key] = Condition(order, test, yes, no)
        return self._made[key]

    def _check_size(self) -> None:
        """Diagrams can grow without adding any code, so they need a limit of their own."""
        if len(self._made) + len(self._possible) > MOST_MADE:
            raise TooManyNodes


def _halves(a: Condition, other: Condition) -> tuple[Condition, Condition]:
    """What is left of `a` if the latest branch of the two is taken, and if it is not."""
    return (a.yes, a.no) if a.order >= other.order else (a, a)
