"""A compiled class at work: loading it, and what happens when its code gives up.

The compiler itself is imported only when the cache lacks the code.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from functools import cached_property, partial
from itertools import chain, islice, repeat
from time import process_time
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve, fields_dict

from statespace.compiler.lowering import bridge, sampling, trial
from statespace.compiler.lowering.advice import with_advice
from statespace.compiler.lowering.aliasing import ALIASED, has_aliases
from statespace.compiler.lowering.artifact import Artifact, Settings
from statespace.compiler.lowering.class_cache import CacheEntry
from statespace.compiler.lowering.layout import Layout, Misfit, word_count
from statespace.compiler.lowering.machine import Machine
from statespace.compiler.lowering.memory import HASH_BIT
from statespace.compiler.lowering.parts import is_flat_only
from statespace.core.abilities import ABILITIES, COMPILED
from statespace.core.budget import Budget
from statespace.core.errors import LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.origin import Origin
from statespace.core.record import Words
from statespace.core.rules import AnyRules, Rules
from statespace.frontend.bytecode import unknown_version

DIFFERENT = "an answer that differs from Python's"
TRIED, TRYING_SECONDS = 80, 0.15
MOST_WIDENINGS = 16


class Lowered:
    def __init__(self, model: Model[Any], budget: Budget, artifact: Artifact) -> None:
        self._model, self._budget, self._artifact = model, budget, artifact
        self._settings, self._abilities = artifact.settings, artifact.abilities
        self._token = os.urandom(16)
        self._recovering = threading.Lock()
        self._verdict: Exception | None = None
        self._successor: Lowered | None = None
        self._entry: CacheEntry | None = None  # where code that replaces this is to be kept
        self._widenings = 0
        self._machine = machine = Machine(artifact.general, budget.threads)
        linked, self._flat_code = artifact.flat.link(machine.addresses)
        addresses = tuple(linked.get(name, 0) for name in COMPILED)
        key, most = self._settings.layout.canonical, self._settings.max_moves
        key_like = (0,) * (word_count(key) if key else 1)
        self.data = _Data(machine.pool, most, key_like, linked["children"], addresses)
        self._own = self.data._replace(pool=machine.spare_pool)
        _by_pool[machine.pool] = self

    @classmethod
    def of(cls, model: Model[Any], budget: Budget, json: object = None) -> "Lowered":
        if cause := unknown_version():
            raise NotCompiled(f"general: {cause}")

        def compile_anew() -> Lowered:
            from statespace.compiler.lowering.compiling import first_settings

            return cls._tried(model, budget, *first_settings(model, json))

        entry = CacheEntry(model, json)
        lowered = cls._cached(entry, model, budget, model.start, compile_anew)
        lowered._entry = entry if json is None else None  # a given layout must come back as it is
        return lowered

    @classmethod
    def _cached(
        cls,
        entry: CacheEntry,
        model: Model[Any],
        budget: Budget,
        state: Any,
        compile_anew: Callable[[], "Lowered"],
    ) -> "Lowered":
        """The entry's code if it covers this state, or else new code, which takes its place."""
        if isinstance(saved := entry.load(), str):
            raise NotCompiled(saved)
        if saved and (lowered := cls(model, budget, saved)).fits(state):
            for text in saved.settings.notes:
                note(text)
            return lowered
        try:
            lowered = compile_anew()
        except NotCompiled as problem:
            entry.save(cause := _explained(model, str(problem)))
            raise NotCompiled(cause) from problem.__cause__
        entry.save(lowered._artifact)
        return lowered

    @classmethod
    def _tried(
        cls, model: Model[Any], budget: Budget, settings: Settings, states: list[Any]
    ) -> "Lowered":
        """Compile, and compare with the class on some states."""
        from statespace.compiler.lowering.compiling import compile_class

        lowered, spent = cls(model, budget, compile_class(model, states, settings)), 0.0
        lowered._states = states
        for state in _endings(states) + sampling.spread(states, TRIED):
            for name in lowered._abilities:
                started, fault = process_time(), None
                with suppress(_Unanswered):
                    fault = lowered._fault(name, state) if name in lowered._abilities else None
                spent += process_time() - started
                lowered = lowered._mend(name, state, *fault) if fault else lowered
            if spent > TRYING_SECONDS:
                break
        return lowered

    @property
    def _name(self) -> str:
        return type(self._model.start).__name__

    @cached_property
    def _states(self) -> list[Any]:
        """Those that the layout was made for."""
        unpack = self._settings.layout.state.value_of
        return [self._model.start, *map(unpack, self._artifact.samples)]

    def _fault(self, name: str, state: Any, has_failed: bool = False) -> tuple[str, str] | None:
        """Where and why the compiled rule fails to give the class's answer, if it does."""
        try:
            with trial.within_time(self._budget) if has_failed else nullcontext():
                if name in ("payoff", "odds") and _has_moves(state) == (name == "payoff"):
                    return None
                wanted = trial.interpreted(self._model, self._settings.layout, name, state)
            words = self._settings.layout.pack_exactly(state)
        except Exception as problem:
            raise _Unanswered from problem
        status, answer = trial.compiled(self._own, name, words)
        if status < 0:
            from statespace.compiler.lowering.runtime.packing import MISFIT

            if (cause := self._machine.cause(status))[1] != MISFIT:
                return cause
        return None if status >= 0 and answer == wanted else ("", DIFFERENT)

    def _mend(self, name: str, state: Any, place: str, reason: str) -> "Lowered":
        """Other code that may do better, or the same code without a rule that can be spared."""
        from statespace.compiler.lowering.compiling import (
            insisting,
            mended_settings,
            noting,
            without,
        )

        if settings := mended_settings(self._settings, reason):
            return self._with(settings, self._states)
        if reason == DIFFERENT and self._artifact.flat.rules:
            text = f"The flat form of {self._name}.{name} gives {DIFFERENT}, so it is not used."
            return self._with(evolve(noting(self._settings, text), flat=False), self._states)
        if self._may_be_flat(name) and (settings := insisting(self._settings, state)):
            return self._with(settings, self._states)
        cause = self._cause(name, place, reason)
        if not (name in ABILITIES and ABILITIES[name].is_promise):
            raise NotCompiled(cause)
        rest = copy(self)
        rest._entry = None  # another search may never come to the state that needs this
        rest._settings = without(self._settings, name, cause)
        rest._abilities = tuple(each for each in self._abilities if each != name)
        rest._artifact = evolve(self._artifact, settings=rest._settings, abilities=rest._abilities)
        _by_pool[self.data.pool] = rest
        return rest

    def _may_be_flat(self, name: str) -> bool:
        """Whether the flat form might cover a rule, if it gave no thought to the general form."""
        flat = self._artifact.flat
        has_tried = self._settings.hard_states or is_flat_only(self._settings.layout.state)
        return name in flat.rules or (not has_tried and name in flat.too_costly)

    def _cause(self, name: str, place: str, reason: str) -> str:
        """Where the general form only lacks something, the flat form has the better reason."""
        rule = f"{self._name}.{'moves or apply' if name == 'children' else name}"
        obstacle = self._artifact.flat.obstacles.get(name, "")
        is_about_memo = "something global" in reason and "a memo" in obstacle
        needs_flat = is_about_memo or is_flat_only(self._settings.layout.state)
        if obstacle and needs_flat:
            place, reason = obstacle.split(": ", 1) if ", line " in obstacle else ("", obstacle)
        if not place:
            place, reason = _line_of(self._model, name), f"in {rule}, {reason}"
        return f"{place}: {with_advice(reason)}"

    def _with(self, settings: Settings, states: list[Any]) -> "Lowered":
        other = self._tried(self._model, self._budget, settings, states)
        other._widenings = self._widenings
        return other

    def _widened(self, misfit: Any) -> "Lowered":
        from statespace.compiler.lowering.compiling import wider_settings

        if self._widenings >= MOST_WIDENINGS:
            raise NotCompiled(f"{self._name}, whose states keep outgrowing their words")
        wider = self._with(*wider_settings(self._model, self._settings, self._states, misfit))
        wider._widenings += 1
        return wider

    def _covering(self, state: Any) -> "Lowered":
        """Code for a state from outside the search. It has an entry of its own in the cache."""
        if not (self._entry and self._entry.name):
            return self._widened(state)
        entry = CacheEntry(self._model, self._entry.name, state)
        wider = self._cached(entry, self._model, self._budget, state, lambda: self._widened(state))
        wider._entry, wider._widenings = entry, self._widenings + 1
        return wider

    def _replaced_by(self, other: "Lowered") -> LayoutOverflow:
        """What to raise to go on with other code. The next run will begin with that code."""
        has_all_rules = other._abilities == self._abilities
        if self._entry and has_all_rules and self._entry.is_current():
            other._entry = self._entry
            other._entry.save(other._artifact)
        return LayoutOverflow(other.rules())

    def rules(self) -> AnyRules:
        """May raise `LayoutOverflow`, but only if the layout was given."""
        hooks: dict[str, Any] = {name: bridge.RULES[name] for name in self._abilities[1:]}
        hooks |= {"children": bridge.children, "bare_children": bridge.bare_children}
        if self._model.two_players:
            hooks["score"] = bridge.score
        elif self._artifact.has_cost:
            hooks["cost"] = bridge.cost
        fields = {name: hooks.pop(name) for name in fields_dict(Rules) if name in hooks}
        origin = Origin(
            hooks=hooks,
            makes_children_at_once=True,
            has_flat_children="children" in self._artifact.flat.rules,
            keeps_move_order=False,
            move_name_bit=HASH_BIT,
            costly_canonical=True,
            layout=self._settings.layout.json,
            fits=self.fits,
            compare=self.recover,
            listing=partial(str, self._artifact.flat.listing),
        )
        return Rules(
            data=self.data,
            start=self.pack(self._model.start),
            max_moves=self._settings.max_moves,
            moves=bridge.moves,
            apply=bridge.apply,
            reversible=self._model.reversible,
            pack=self.pack,
            unpack=self.unpack,
            origin=origin,
            **fields,
        )

    def fits(self, state: Any) -> bool:
        try:
            self._settings.layout.pack_exactly(state)
        except Misfit:
            return False
        return not self._loses_aliases(state)

    def _loses_aliases(self, state: Any) -> bool:
        return self._settings.copies_deeply and has_aliases(state)

    def pack(self, state: Any) -> Words:
        if self._loses_aliases(state):
            raise NotCompiled(_explained(self._model, ALIASED))
        try:
            return self._settings.layout.pack_exactly(state)
        except Misfit:
            if self._successor:
                self._successor.pack(state)
            self._successor = self._successor or self._covering(state)
            raise LayoutOverflow(self._successor.rules()) from None

    def unpack(self, words: Words) -> Any:
        return self._settings.layout.unpack(words)

    def recover(self, suspects: Iterable[Words]) -> None:
        """Compare the code with the class on some states; first on those where it has given up.

        If it differs, raise what the class raises, or `LayoutOverflow`, or `NotCompiled`.
        """
        failed = isinstance(sys.exception(), bridge.Deoptimisation)
        known = self._machine.suspects() if failed else []
        known = [(words, name) for words, name in known if name not in self._artifact.flat.calls]
        with self._recovering:  # several threads may have failed, but one new compilation will do
            if not self._verdict:
                try:
                    for words, rule in chain(known, zip(islice(suspects, 64), repeat(""))):
                        self._examine(self.unpack(words), rule)
                except LayoutOverflow as overflow:
                    self._verdict = overflow
                except NotCompiled as problem:
                    self._verdict = NotCompiled(_explained(self._model, str(problem)))
            if self._verdict:
                raise self._verdict from None

    def _examine(self, state: Any, failed: str) -> None:
        for name in sorted(self._abilities, key=lambda name: name != failed):
            try:
                fault = self._fault(name, state, has_failed=name == failed)
            except _Unanswered as unanswered:
                problem = unanswered.__cause__
                assert problem
                if name != failed and trial.compiled(self._own, name, self.pack(state))[0] < 0:
                    continue  # they agree, and the search has not asked
                if isinstance(problem, Misfit):
                    raise self._replaced_by(self._widened(state)) from None
                raise problem from None
            if fault:
                raise self._replaced_by(self._mend(name, state, *fault))

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self._settings
        choices = (
            settings.max_moves,
            settings.wide,
            settings.left_out,
            settings.guesses,
            settings.flat,
            settings.hard_states,
        )
        return _restore, (
            self._token,
            self._model.start,
            self._budget.threads,
            settings.layout.json,
            choices,
        )


class _Unanswered(Exception):
    """The class itself raised, or gave a state that does not fit: see the cause."""


class _Data(bridge.Addresses):
    """Addresses mean nothing in another process, which compiles the class for itself."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (_by_pool[self.pool], "data")


_by_pool: WeakValueDictionary[int, Lowered] = WeakValueDictionary()
_restored: dict[bytes, Lowered] = {}


def _restore(token: bytes, start: Any, threads: int, json: object, choices: Any) -> Lowered:
    from statespace.compiler.lowering.compiling import compile_class

    if token not in _restored:
        settings = Settings(Layout.restore(json, start), *choices)
        model, states = Model.of(start), sampling.walks([start]).states
        artifact = compile_class(model, states, settings)
        _restored[token] = Lowered(model, Budget(threads=threads), artifact)
        _restored[token]._token = token
    return _restored[token]


def _explained(model: Model[Any], cause: str) -> str:
    """Why a class does not compile, with a line of the user's and a way round it."""
    if ", line " in cause:
        return cause
    return f"{_line_of(model, 'apply')}: {with_advice(cause.removeprefix('general: '))}"


def _line_of(model: Model[Any], name: str) -> str:
    from statespace.core.adapters.usage import source_line

    kind = type(model.start)
    return source_line(getattr(kind, name, kind.apply), kind.moves)


def _has_moves(state: Any) -> bool:
    return any(True for _ in state.moves())


def _endings(states: Sequence[Any]) -> list[Any]:
    """A few states that have no moves. Each ends a walk, so they are rare among the others."""
    found = []
    for state in states[: 3 * TRIED]:
        with suppress(Exception):
            found += [] if _has_moves(state) else [state]
    return found[:4]
