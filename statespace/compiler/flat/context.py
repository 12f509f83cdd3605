"""The state of a partial evaluation: where it is, what has failed, and what may be changed."""

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, NoReturn, TypeVar

from statespace.compiler.flat.conditions import Conditions
from statespace.compiler.flat.decision_diagrams import ALWAYS, NEVER, Condition
from statespace.compiler.flat.values import (
    SHARED,
    NotFlat,
    PathEnds,
    Value,
    Variable,
    Virtual,
    exact_key,
)
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand

V = TypeVar("V", bound=Virtual)

MOST_STEPS = 200_000  # of bytecode, in one rule
MOST_MEMBERS = 1024  # of all sets together


class SetLoop(NamedTuple):
    """A loop whose order is not Python's. No turn of it may depend on another."""

    began_at: int
    first_turn_at: int  # what was born before this is shared by the turns
    scratch: list[Variable]  # shared cells that a turn has stored to, which it must not pass on


class Context:
    """All paths are followed at once. `guard` is the condition of the one that is being followed.

    A change to an object takes effect only if the guard holds. That is exact, as the steps that
    any one state takes are met in their true order.
    """

    call: Callable[..., Value]  # takes a callee and its arguments; `calls.py` sets it

    is_only_form = False  # whether the general form is known to fail, so that cost does not count
    copies_deeply = False  # whether `deepcopy` is allowed, since states are tested for aliases
    has_unordered_keywords = False  # whether some `**` has passed a dict whose order is unknown
    most_steps = MOST_STEPS
    is_proof = False  # whether the IR is only to be reasoned about, and never to run

    def __init__(self, ir: Builder, samples: Interpreter) -> None:
        self.ir, self.samples, self.conditions = ir, samples, Conditions(ir, samples)
        self.guard = self.region = ALWAYS
        self.failed: Operand = 0  # given that `region` holds
        self.set_loops: list[SetLoop] = []
        self.universe: dict[Hashable, int] = {}  # the bit of each member of a set
        self.members: list[Any] = []
        self.clock = self.steps = self.depth = 0
        self.oldest_written = 0  # the least `born_at` of what has changed since this was last set
        self.stand_ins: dict[int, Value] = {}  # for memos, by their `id`
        self.packed_objects: dict[object, Operand] = {}  # each with the flag that it was packed
        self.work = 0.0  # the steps of bytecode that Python takes, for the mean sample

    def count(self, steps: int) -> None:
        self.steps += steps
        self.work += steps * self.share()
        if self.steps > self.most_steps * (3 if self.is_only_form else 1):
            raise TooManyNodes

    def share(self) -> float:
        """How many of the sample states come here, from 0 to 1."""
        return self.conditions.reached(self.guard).bit_count() / self.samples.count

    def sampled(self, value: Operand) -> list[int]:
        """What a value is in the sample states that come here."""
        reached = self.conditions.reached(self.guard).to_bytes(self.samples.count)
        return [each for each, comes in zip(self.samples[value], reached, strict=True) if comes]

    def possible(self, node: Node) -> Sequence[int]:
        """A node's value for each value of its root that the guard does not rule out."""
        assert node.root
        mask = self.conditions.possible(self.guard, node.root)
        if mask + 1 == 1 << len(node.table):
            return node.table
        return [value for at, value in enumerate(node.table) if mask >> at & 1]

    def settled(self, value: Operand) -> Operand:
        """A constant, if the guard leaves the value no choice."""
        if isinstance(value, int) or not value.root or self.guard is ALWAYS:
            return value
        if not (values := self.possible(value)):
            raise PathEnds  # no state can come here
        return values[0] if min(values) == max(values) else value

    def split(self, flag: Operand) -> tuple[Condition, Condition]:
        """The conditions that a flag holds, and that it does not."""
        if isinstance(flag := self.settled(flag), int):
            return (ALWAYS, NEVER) if flag else (NEVER, ALWAYS)
        return self.conditions.branch(flag)

    def provided(self, flag: Operand, work: Callable[[], Value], otherwise: Value = None) -> Value:
        """Do some work only on the paths where a flag holds."""
        if (holds := self.split(flag)[0]) is not NEVER:
            with self.under(self.conditions.both(self.guard, holds)), self.path():
                return work()
        return otherwise

    @contextmanager
    def under(self, guard: Condition) -> Iterator[None]:
        before, self.guard = self.guard, guard
        try:
            yield
        finally:
            self.guard = before

    @contextmanager
    def path(self) -> Iterator[None]:
        """Follow one path. If it has no flat form and no sample takes it, it may as well fail."""
        guard = self.guard
        with suppress(PathEnds):
            try:
                yield
            except NotFlat:
                self.guard = guard
                if self.share():
                    raise
                self.fail()

    def flag_within(self, known: Condition) -> Operand:
        """The guard as a flag, for use where `known` holds."""
        return self.conditions.flag(self.conditions.given(self.guard, known))

    def fail_if(self, flag: Operand) -> None:
        """Leave to other code the states that come here and for which a flag holds."""
        if flag := self.settled(flag):
            here = self.ir.op("and", self.flag_within(self.region), flag)
            self.failed = self.ir.op("or", self.failed, here)
        if flag == 1:
            raise PathEnds

    def fail(self) -> NoReturn:
        self.fail_if(1)
        raise AssertionError

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def new(self, thing: V) -> V:
        """An object that the rules have just made, and may change."""
        thing.born, thing.born_at = self.guard, self.tick()
        return thing

    def read(self, thing: V) -> V:
        if thing.born:
            thing.read_at = self.tick()
            if any(_is_shared(thing, loop, thing.written_at) for loop in self.set_loops):
                raise NotFlat("a loop over a set that reads what it builds")
        return thing

    def write(self, thing: Virtual, *, commutes: bool = False) -> Operand:
        """The flag under which a change that is made now takes effect."""
        if not thing.born:
            raise NotFlat(SHARED)
        for loop in self.set_loops:
            if _is_shared(thing, loop, thing.read_at if commutes else self.clock):
                raise NotFlat("a loop over a set in which the order may matter")
        thing.written_at = self.tick()
        self.oldest_written = min(self.oldest_written, thing.born_at)
        return self.flag_within(thing.born)

    def is_shared(self, thing: Virtual) -> bool:
        """Whether several turns of a loop over a set can see an object."""
        return any(thing.born_at <= loop.first_turn_at for loop in self.set_loops)

    def bit_of(self, member: Any) -> int:
        """The bit that stands for a member in every set."""
        at = self.universe.setdefault(member, len(self.members))
        if at == len(self.members):
            self.members.append(member)
            if at == MOST_MEMBERS:
                raise TooManyNodes
        elif (twin := self.members[at]) is not member and not _are_alike(twin, member):
            raise NotFlat(f"sets that hold both {twin!r} and {member!r}")
        return at


def _is_shared(thing: Virtual, loop: SetLoop, used_at: int) -> bool:
    return thing.born_at <= loop.first_turn_at and used_at >= loop.began_at


def _are_alike(a: object, b: object) -> bool:
    """Whether two equal members can stand in for each other."""
    return exact_key(a) == exact_key(b) or (type(a) is type(b) and repr(a) == repr(b))


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Path conditions are as deep as a rule has branches."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
