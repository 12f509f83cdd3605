"""All the classes, functions and exceptions that compiled code can meet at run time.

Code for a value of unknown class tests for each class that could matter, so the list must be
complete. It grows while compiling; an answer that has gone stale makes the compiler start again.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from types import CodeType, NoneType
from typing import TypeVar

import numpy as np

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.dtypes import NUMBERS
from statespace.compiler.lowering.memory import BASES, OBJECT, Stream, View, kind_of
from statespace.compiler.lowering.python_calls import PythonCall
from statespace.compiler.lowering.values import Shape, word_count

NUMPY: tuple[type, ...] = (np.ndarray, *NUMBERS)
T = TypeVar("T")

ERRORS = (IndexError, KeyError, ValueError, StopIteration, ZeroDivisionError)


class World:
    def __init__(self, members: Sequence[object] = ()) -> None:
        self.members = list(members)
        """The universe: the values that have a bit of their own in every set."""
        self.set_words = max(1, -(-len(members) // 64))
        self.is_settled = False
        self.remembers = False  # whether any function is cached
        self.copies_deeply = False  # whether any rule calls `deepcopy`
        self.is_silent = False  # whether `print` and `logging` are left out
        self.unread: frozenset[str] = frozenset()  # fields that the rules only write
        self.catches = False  # whether any exception can reach an `except` or a `finally`
        self.functions: list[object] = []
        self.python_calls: dict[Hashable, PythonCall] = {}
        self.callables: dict[Shape, type] = {}
        self.blanks: dict[tuple[type, str], CodeType | None] = {}
        """Attributes whose true values are not kept; for a cache, with the method that fills it."""
        self.passed: set[tuple[type, str]] = set()  # those of them that decide nothing if read
        self.errors: list[type] = list(ERRORS)
        self._classes: dict[type, int] = {}
        self._attributes: dict[type, list[str]] = {}
        self._answers: dict[Hashable, tuple[Callable[[], object], object]] = {}
        for cls in int, bool, NoneType, tuple, list, str, dict, View:
            self.number(cls)

    def number(self, cls: type) -> int:
        """What a class's instances have in their CLASS field. From now on, they may exist."""
        if cls in NUMPY and cls not in self._classes:  # in a row, so that one test finds them all
            self.number(float)
            for each in NUMPY:
                self._classes[each] = kind_of(each) + 16 * (len(self._classes) + 1)
        if cls not in self._classes:
            kind = kind_of(cls)
            basic = cls is BASES[kind]
            self._classes[cls] = kind + 16 * (0 if basic else len(self._classes) + 1)
            if classes.is_record(cls):
                self._attributes[cls] = classes.likely_attributes(cls)
            if kind != OBJECT:
                self.number(BASES[kind])
            if cls in (set, frozenset):
                self.number(set), self.number(frozenset)
        return self._classes[cls]

    def callable_class(self, shape: Shape) -> type:
        """A class for closures or bound methods of one shape, whose words are its fields."""
        if shape not in self.callables:
            self.callables[shape] = cls = type("function", (), {})
            self.add_attributes(cls, map(str, range(word_count(shape))))
        return self.callables[shape]

    def add_attributes(self, cls: type, names: Iterable[str]) -> None:
        self.number(cls)
        known = self._attributes[cls]
        known += [name for name in names if name not in known]

    def attributes(self, cls: type) -> tuple[str, ...]:
        """The names of an instance's fields, in order."""
        self.number(cls)
        return self.ask(("attributes", cls), lambda: tuple(self._attributes.get(cls, ())))

    def exists(self, cls: type) -> bool:
        return self.ask(("exists", cls), lambda: cls in self._classes)

    def has_sets(self) -> bool:
        """Whether anything can be unordered."""
        return self.exists(set)

    def has_bags(self) -> bool:
        return self.has_sets() or self.exists(Stream)

    def known_blanks(self) -> dict[tuple[type, str], CodeType | None]:
        return self.ask("blanks", lambda: dict(self.blanks))

    def may_catch(self) -> bool:
        return self.ask("catches", lambda: self.catches)

    def having(self, name: str) -> list[type]:
        """The classes whose instances have an attribute."""

        def has(cls: type) -> bool:
            return name in self._attributes.get(cls, ()) or classes.lookup(cls, name)[0] is not None

        return self.where(("having", name), has)

    def defining(self, name: str) -> list[type]:
        """The classes that have a special method of their own."""
        return self.where(("defining", name), lambda cls: bool(classes.special_method(cls, name)))

    def where(self, topic: Hashable, test: Callable[[type], bool]) -> list[type]:
        return self.ask(topic, lambda: list(filter(test, self._classes)))

    def ask(self, topic: Hashable, question: Callable[[], T]) -> T:
        """Answer a question, and remember that code relies on the answer."""
        answer = question()
        self._answers.setdefault(topic, (question, answer))
        return answer

    def settle(self) -> bool:
        """Whether all the answers given since the last call still hold."""
        answers, self._answers = self._answers, {}
        self.is_settled = all(question() == answer for question, answer in answers.values())
        return self.is_settled
