"""Find the fields that can change a game's future: a backward slice of its rules.

A field that only flows into others of its kind, as a depth or a pointer to the parent does, is not
in the slice. The analysis may name too many fields, which costs time, and must not name too few.
"""

from inspect import isfunction

from statespace.core.abilities import ABILITIES
from statespace.core.slicing.constants import fields_in, is_followed
from statespace.core.slicing.semantics import Semantics
from statespace.core.slicing.taints import (
    NOTHING,
    AbstractHeap,
    FieldName,
    InstanceOf,
    Taint,
    joined,
)

RULES = ["moves", "apply", "odds", *(name for name, each in ABILITIES.items() if each.decides)]


class RulesSlice:
    """The fields of all objects in a game's states. It grows as more states are shown to it."""

    def __init__(self) -> None:
        self.compared: set[FieldName] = set()  # those that some `==` looks at, whole
        self.deciding: set[FieldName] = set()  # those, and all that can change the future
        self._rules, self._equality = (
            Semantics(AbstractHeap()),
            Semantics(AbstractHeap(), only_whole=True),
        )
        self._states = NOTHING
        self._shown: set[type] = set()

    def covers(self, kind: type) -> bool:
        return kind in self._shown

    def depends_on_itself(self, field: FieldName) -> bool:
        """Whether a field's next value depends on its present one, as a counter's does."""
        heap = self._rules.heap
        return field in heap.closure(heap.read(field).sources)

    def is_tested(self, name: str) -> bool:
        """Whether the rules compare such a field itself, and not just what may come from it."""
        return name in self._rules.tested

    def is_chained(self, field: FieldName) -> bool:
        """Whether the rules follow a pointer, such as that to a parent, more than once."""
        return field in self._rules.chained

    def include(self, state: object, *parts: object) -> None:
        """Take account of a state's class, and of the classes of some objects in it."""
        self._shown.update(map(type, (state, *parts)))
        self._states |= self._rules.constant(state)
        if getattr(state, "_is_all_read", False):  # an adapter has left out the other fields
            names = self._rules.heap.names.items()
            self.deciding = self.compared = {FieldName(k, n) for k, some in names for n in some}
            return
        self._equality.constant(state)
        answers = self._rules.fixed_point(self._run_rules)
        equalities = self._equality.fixed_point(lambda: self._run_equalities(state, *parts))
        self.compared = self._equality.heap.closure(equalities.sources)
        self.deciding = self._rules.heap.closure(
            self._rules.heap.current(answers).sources | self.compared
        )

    def _run_rules(self) -> Taint:
        run, states = self._rules, self._states
        moves, answers = run.call(run.attribute(states, "moves"), []), NOTHING
        for kind in states.classes:
            state = Taint(objects=frozenset([InstanceOf(kind)]))
            for name in RULES:
                member = getattr(kind, name, None)
                is_field = name == "payoff" and name in run.heap.names.get(kind, ())
                if is_field or callable(member) or (name == "payoff" and member is not None):
                    rule = run.attribute(state, name)
                    answers |= (answer := run.call(rule, [moves]) | rule)
                    if name == "apply":
                        self._states |= Taint(objects=answer.instances)
        run.heap.has_changed |= self._states != states
        return answers

    def _run_equalities(self, *samples: object) -> Taint:
        """Constructors run too, since `==` may look at a key that was made of the fields."""
        run, answers = self._equality, []
        for sample in filter(lambda each: is_followed(type(each)), samples):
            run.construct_from_fields(type(sample), fields_in(sample))
        for kind in [*run.heap.classes, *self._rules.heap.classes]:
            thing = Taint(objects=frozenset([InstanceOf(kind)]))
            if isfunction(kind.__eq__):
                answers.append(run.call(run.attribute(thing, "__eq__"), [thing]))
            elif issubclass(kind, tuple):
                answers.append(run.fields_of(thing, getattr(kind, "_fields", ())))
        return joined(answers)
