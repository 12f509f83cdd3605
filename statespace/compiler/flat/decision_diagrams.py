"""Binary decision diagrams, reduced and ordered, so that equal conditions are the same object."""

from attrs import define

from statespace.compiler.ir.builder import TooManyNodes


@define(eq=False)
class Condition:
    """If the variable holds then `yes`, else `no`. Higher variables are nearer to the top."""

    variable: int  # 0 in the two constants
    yes: "Condition"
    no: "Condition"


NEVER, ALWAYS = (Condition(0, None, None) for _ in range(2))  # type: ignore[arg-type]


class DecisionDiagrams:
    """Makes conditions, and raises `TooManyNodes` once its tables hold more than `most` entries."""

    def __init__(self, most: int) -> None:
        self._most, self._variables = most, 0
        self._nodes: dict[tuple[int, Condition, Condition], Condition] = {}
        self._results: dict[tuple[Condition, ...], Condition] = {}  # of `select` and `given`

    def new_variable(self) -> Condition:
        self._variables += 1
        return self._node(self._variables, ALWAYS, NEVER)

    def both(self, a: Condition, b: Condition) -> Condition:
        return self.select(a, b, NEVER)

    def either(self, a: Condition, b: Condition) -> Condition:
        return self.select(a, ALWAYS, b)

    def negated(self, a: Condition) -> Condition:
        return self.select(a, NEVER, ALWAYS)

    def differ(self, a: Condition, b: Condition) -> Condition:
        return self.select(a, self.negated(b), b)

    def select(self, test: Condition, yes: Condition, no: Condition) -> Condition:
        """If-then-else, of which all the other operators are cases."""
        yes, no = ALWAYS if yes is test else yes, NEVER if no is test else no
        if not test.variable or yes is no:
            return yes if test is ALWAYS else no
        if yes is ALWAYS and no is NEVER:
            return test
        if (found := self._results.get(key := (test, yes, no))) is None:
            self._check_size()
            top = max(test.variable, yes.variable, no.variable)
            a, b, c = _cofactors(test, top), _cofactors(yes, top), _cofactors(no, top)
            halves = self.select(a[0], b[0], c[0]), self.select(a[1], b[1], c[1])
            found = self._results[key] = self._node(top, *halves)
        return found

    def given(self, a: Condition, known: Condition) -> Condition:
        """A condition that equals `a` wherever `known` holds, and is simpler: `restrict`."""
        if not (a.variable and known.variable):
            return a
        if a is known:
            return ALWAYS
        if (found := self._results.get(key := (a, known))) is None:
            known_yes, known_no = _cofactors(known, a.variable)
            if known.variable > a.variable:
                found = self.given(a, self.either(known.yes, known.no))
            elif known_yes is NEVER:
                found = self.given(a.no, known_no)
            elif known_no is NEVER:
                found = self.given(a.yes, known_yes)
            else:
                halves = self.given(a.yes, known_yes), self.given(a.no, known_no)
                found = self._node(a.variable, *halves)
            self._results[key] = found
        return found

    def _node(self, variable: int, yes: Condition, no: Condition) -> Condition:
        if yes is no:
            return yes
        if (found := self._nodes.get(key := (variable, yes, no))) is None:
            found = self._nodes[key] = Condition(variable, yes, no)
        return found

    def _size(self) -> int:
        return len(self._nodes) + len(self._results)

    def _check_size(self) -> None:
        """Diagrams can grow without adding any code, so they need a limit of their own."""
        if self._size() > self._most:
            raise TooManyNodes


def _cofactors(a: Condition, variable: int) -> tuple[Condition, Condition]:
    """What is left of `a` if its top variable, or a higher one, holds, and if it does not."""
    return (a.yes, a.no) if a.variable == variable else (a, a)
