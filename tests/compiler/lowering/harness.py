"""Run plain functions both ways: in Python, and compiled."""

import copy
import struct
from collections import Counter, defaultdict, deque
from enum import Enum
from typing import Any, NamedTuple

from statespace.compiler.lowering import bridge, building, memory
from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import attributes_of, is_cache
from statespace.compiler.lowering.emitter import ORDER
from statespace.compiler.lowering.machine import Machine


class Suite:
    def __init__(self, functions, cases, known):
        self.functions, self.cases, self.known = tuple(functions), tuple(cases), known


def call(suite, words, number, out, rows):
    """Unless the suite is `known`, the compiler is told nothing of the arguments' types.

    The state's word chooses the order of sets, and the result says how many choices there are.
    """
    case = suite.cases[number % len(suite.cases)]
    args = m.each(lambda arg: arg if suite.known else m.typed(arg, None), case)
    m.set_register(memory.CHOICES, m.load_number(words, 0))
    m.store(out, 0, suite.functions[number // len(suite.cases)](*args))
    return m.register(memory.ORDERS)


class Failure(NamedTuple):
    place: str
    reason: str


class Unordered(Exception):
    """A result holds items from a set, in an order that the code does not claim to know."""


class Compiled:
    def __init__(
        self, functions, cases, *, known=False, universe=(), wide=False, cold=False, world=None
    ):
        self.functions, self.cases = functions, cases
        self.world = world or building.world_for(universe, [])
        if wide:
            self.world.number(memory.Wide)
        suite = Suite(functions, cases, known)
        image = building.image_of(self.world, suite, [call], 1, ["call"] * cold)
        self.machine = Machine(image, 1)
        self.words = self.machine.blocks[-1]
        self.classes = {self.world.number(c): c for c in self.world.where("all", bool)}

    def run(self, function, case):
        """The result, which as in a search must be the same for every order of the sets."""
        machine, number = self.machine, function * len(self.cases) + case
        results, runs = [], 1
        while len(results) < runs:
            choices = (2 * len(results),)
            status, (word,) = bridge.ask(
                machine.addresses["call"], machine.spare_pool, choices, number, (0,)
            )
            if status < 0:
                return Failure(*self.machine.cause(status))
            try:
                results.append(self.read(word))
            except Unordered:
                return Failure("", ORDER)
            if results[-1] != results[0]:
                return Failure("", ORDER)
            runs = max(runs, status)
        return results[0]

    def read(self, word):
        """The value that a word stands for, described as by `described`."""
        if word % 2 == 0:
            return word // 2
        fields = self.words[word // 8 : word // 8 + 16].tolist()
        cls, count = self.classes[fields[memory.CLASS] // 2], fields[memory.LENGTH] // 2
        kind, body = memory.kind_of(cls), fields[memory.BODY :]

        def array(field):
            start = fields[field] // 8
            return list(map(self.read, self.words[start : start + count].tolist()))

        flag = memory.NO_CODE | memory.UNORDERED << 4
        is_unordered = fields[memory.CODE] & (memory.HASHED | flag) == flag
        if is_unordered and count > 1 and (kind <= memory.VIEW or kind == memory.DICT):
            raise Unordered
        if issubclass(cls, Enum):
            return cls, self.read(body[self.world.attributes(cls).index("name")])
        if kind == memory.STR:
            start = fields[memory.ITEMS] // 8
            characters = self.words[start : start + count].tolist()
            return "".join(chr(self.words[c // 8 + memory.CODE] >> 5) for c in characters)
        if kind <= memory.VIEW:
            return cls, array(memory.ITEMS)
        if kind == memory.DICT:
            return cls, list(zip(array(memory.ITEMS), array(memory.VALUES), strict=True))
        if kind in memory.SETS:
            members = enumerate(self.world.members)
            found = [described(x) for at, x in members if body[at // 64] >> at % 64 & 1]
            extra = self.read(fields[memory.EXTRA])[1] if fields[memory.EXTRA] else []
            assert count == len(found) + len(extra)
            return cls, sorted(map(repr, found + [key for key, _ in extra]))
        if kind == memory.WIDE:
            return int.from_bytes(struct.pack("<4q", *body[:4]), "little", signed=True)
        if kind == memory.FLOAT:
            return float, struct.unpack("d", struct.pack("q", body[0]))[0]
        if cls is bool or cls is type(None):
            return cls, bool(count)
        pairs = zip(self.world.attributes(cls), body, strict=False)
        return cls, {name: self.read(word) for name, word in pairs if not is_cache(cls, name)}

    def outcomes(self):
        """Each function and case, with Python's result (None if it raises) and the compiled one."""
        for number, function in enumerate(self.functions):
            for at, case in enumerate(self.cases):
                yield function, case, result_of(function, case), self.run(number, at)


def result_of(function, case):
    """Python's result, described, or None if it raises."""
    try:
        return described(function(*copy.deepcopy(case)))
    except Exception:
        return None


def described(value: Any):
    """A value with all its classes spelt out, so that 1 differs from True."""
    cls = type(value)
    if cls is int or (isinstance(value, str) and not isinstance(value, Enum)):
        return value
    if isinstance(value, Enum):
        return cls, value.name
    if cls in (dict, Counter, defaultdict):
        return cls, [(described(key), described(item)) for key, item in value.items()]
    if isinstance(value, set | frozenset):
        return cls, sorted(repr(described(member)) for member in value)
    if isinstance(value, tuple | list | bytes | bytearray | deque | range):
        return cls, list(
            map(described, tuple.__iter__(value) if isinstance(value, tuple) else value)
        )
    if cls in (bool, type(None), float):
        return cls, value if cls is float else bool(value)
    return cls, {name: described(each) for name, each in attributes_of(value).items()}


def differences(compiled, *, may_give_up=()):
    """One line for each function whose compiled result is ever wrong or missing."""
    found = {}
    for function, case, wanted, got in compiled.outcomes():
        failed = isinstance(got, Failure)
        if not (failed and (wanted is None or got.reason in may_give_up)) and got != wanted:
            title = function.__doc__ or function.__name__
            found.setdefault(function, f"{title}\n  on {case}\n  gives {got}\n  not {wanted}")
    return list(found.values())
