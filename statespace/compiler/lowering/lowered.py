"""A compiled class: how it comes about, and what happens when its code gives up."""

import os
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from functools import partial, reduce
from itertools import chain, islice, repeat
from operator import or_
from time import process_time
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve, fields_dict, frozen

from statespace.compiler.backend.entries import Sizes
from statespace.compiler.flat.form import FlatForm
from statespace.compiler.flat.rules import FlatGame
from statespace.compiler.lowering import bridge, building, bytecode, sampling, trial
from statespace.compiler.lowering.emitter import OVERFLOW, TWINS
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import infer
from statespace.compiler.lowering.layout import Layout, Misfit, word_count
from statespace.compiler.lowering.memory import AGAIN_BIT, HASH_BIT, MOST_WIDTH, WIDE_BITS, Wide
from statespace.compiler.lowering.parts import Span, all_parts
from statespace.compiler.lowering.runtime import entries, packing
from statespace.compiler.lowering.universe import universe_for
from statespace.core.abilities import ABILITIES, COMPILED
from statespace.core.budget import Budget
from statespace.core.errors import LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.origin import Origin
from statespace.core.record import Words
from statespace.core.rules import AnyRules, Rules

DIFFERENT = "an answer that differs from Python's"
TRIED, TRYING_SECONDS = 80, 0.15
KEYS, WATCHED, PROFILED = 300, 12, 160  # samples
MOST_WIDENINGS = 16


@frozen
class Settings:
    """All that decides the code, besides the class."""

    layout: Layout
    max_moves: int
    wide: bool = False
    left_out: frozenset[str] = frozenset()
    guesses: bool = True  # whether the universe may have more members than the layout needs
    flat: bool = True  # whether rules take the flat form where they have one
    widenings: int = 0


class Lowered:
    def __init__(
        self, model: Model[Any], budget: Budget, states: list[Any], settings: Settings
    ) -> None:
        self._model, self._budget, self._states, self._settings = model, budget, states, settings
        self._token = os.urandom(16)
        self._recovering = threading.Lock()
        self._verdict: Exception | None = None
        self._successor: Lowered | None = None
        layout, kinds = settings.layout, {type(state): state for state in states}
        self._models = {cls: model.like(state) for cls, state in kinds.items()}
        self._abilities = [
            name
            for name in ("children", *COMPILED)
            if name not in settings.left_out and self._offers(name)
        ]
        widths = [word_count(part) if part else 1 for part in (layout.state, layout.canonical)]
        if widths[0] > MOST_WIDTH:
            raise NotCompiled(f"{self._name}, whose states need more than {MOST_WIDTH} words")
        seen = sampling.objects_used(partial(self._exercise, sampling.spread(states, WATCHED)))
        world = building.world_for(universe_for(layout, seen if settings.guesses else None), seen)
        if settings.wide:
            world.number(Wide)
        game = entries.Game(
            layout.state,
            widths[0],
            layout.canonical,
            widths[1],
            settings.max_moves,
            model.two_players,
            self._rule,
        )
        functions = [entries.children, *map(entries.entry_for, self._abilities[1:])]
        sizes = Sizes(widths[0], widths[1], settings.max_moves)
        self._flat = FlatForm(self._flat_game(), self._abilities * settings.flat, sizes)
        for name, (function, arguments, result) in self._flat.calls.items():
            call = evolve(game, state=arguments, key=result, key_width=word_count(result))
            functions.append(entries.entry_to_call(name, function, call))
        self._code = building.build(world, game, functions, widths[0], budget.threads)
        machine = self._code.machine
        linked = self._flat.link(machine.addresses)
        addresses = tuple(linked.get(name, 0) for name in COMPILED)
        key_like, children = (0,) * widths[1], linked["children"]
        self.data = _Data(machine.pool, settings.max_moves, key_like, children, addresses)
        self._own = self.data._replace(pool=machine.spare_pool)
        _by_pool[machine.pool] = self

    @classmethod
    def of(cls, model: Model[Any], budget: Budget, json: object = None) -> "Lowered":
        if not bytecode.SUPPORTED:
            raise NotCompiled("general: the compiler does not know this version of Python")
        if json is None:
            layout, samples = _survey(model, [], [model.start], None)
        else:
            samples = sampling.walks([model.start])
            try:
                layout = Layout.restore(json, model.start)
            except Misfit:
                raise NotCompiled("general: the stored layout is not one of this game") from None
        settings = Settings(layout, _room_for(samples.most_moves))
        return cls._tried(model, budget, samples.states, settings)

    @classmethod
    def _tried(
        cls, model: Model[Any], budget: Budget, states: list[Any], settings: Settings
    ) -> "Lowered":
        """Compile, and compare with the class on some states."""
        if "canonical" not in settings.left_out | model.dropped and (
            cause := _unkeyed(states, settings.layout)
        ):
            settings = _without(settings, "canonical", cause)
        try:
            lowered, spent = cls(model, budget, states, settings), 0.0
        except building.Twins:
            if not settings.guesses:
                raise NotCompiled(f"general: {TWINS}") from None
            return cls._tried(model, budget, states, evolve(settings, guesses=False))
        for state in _endings(states) + sampling.spread(states, TRIED):
            for name in lowered._abilities:
                started, fault = process_time(), None
                with suppress(_Unanswered):
                    fault = lowered._fault(name, state) if name in lowered._abilities else None
                spent += process_time() - started
                lowered = lowered._mend(name, *fault) if fault else lowered
            if spent > TRYING_SECONDS:
                break
        return lowered

    @property
    def _name(self) -> str:
        return type(self._model.start).__name__

    def _rule(self, cls: type, name: str) -> Any:
        """States may be of several classes, each with its own abilities."""
        return getattr(self._models.get(cls, cls), name, None)

    def _flat_game(self) -> FlatGame:
        layout, numbers = self._settings.layout, []
        for state in self._states:
            with suppress(Misfit):  # a stored layout need not cover all samples
                numbers.append(layout.state.number(state))
        has_odds = any(self._rule(cls, "odds") for cls in self._models)
        some, seen = sampling.spread(numbers or [0], PROFILED), reduce(or_, numbers, 0)
        return FlatGame(layout, some, seen, self._model.two_players, has_odds, self._rule)

    def _offers(self, name: str) -> bool:
        other_kind = "solved" if self._model.two_players else "score"
        return name == "children" or (
            ABILITIES[name].decides != other_kind
            and any(self._rule(cls, name) for cls in self._models)
        )

    def _exercise(self, states: list[Any]) -> None:
        for state in states:
            with suppress(Exception):
                for move in list(state.moves())[:3]:
                    state.apply(move)
                for name in self._abilities[1:]:
                    self._rule(type(state), name)(state)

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
        if status < 0 and (cause := self._code.cause(status))[1] != packing.MISFIT:
            return cause
        return None if status >= 0 and answer == wanted else ("", DIFFERENT)

    def _mend(self, name: str, place: str, reason: str) -> "Lowered":
        """Other code that may do better, or the same code without a rule that can be spared."""
        settings = self._settings
        if reason == OVERFLOW and not settings.wide:
            return self._with(evolve(settings, wide=True))
        if reason == TWINS and settings.guesses:
            return self._with(evolve(settings, guesses=False))
        if reason == entries.TOO_MANY and settings.max_moves < 1 << AGAIN_BIT:
            return self._with(
                evolve(settings, max_moves=min(3 * settings.max_moves, 1 << AGAIN_BIT))
            )
        if reason == DIFFERENT and self._flat:
            note(f"The flat form of {self._name}.{name} gives {DIFFERENT}, so it is not used.")
            return self._with(evolve(settings, flat=False))
        rule = "moves or apply" if name == "children" else name
        cause = f"{place or f'{self._name}.{rule}'}: {reason}"
        if not (name in ABILITIES and ABILITIES[name].is_promise):
            raise NotCompiled(cause)
        rest = copy(self)
        rest._settings = _without(settings, name, cause)
        rest._abilities = [each for each in self._abilities if each != name]
        _by_pool[self.data.pool] = rest
        return rest

    def _with(self, settings: Settings, states: list[Any] | None = None) -> "Lowered":
        return self._tried(self._model, self._budget, states or self._states, settings)

    def _widened(self, misfits: Sequence[Any]) -> "Lowered":
        settings = self._settings
        if settings.widenings == MOST_WIDENINGS:
            raise NotCompiled(f"{self._name}, whose states keep outgrowing their words")
        layout, samples = _survey(self._model, self._states, misfits, settings.layout)
        most = max(settings.max_moves, _room_for(samples.most_moves))
        wider = evolve(settings, layout=layout, max_moves=most, widenings=settings.widenings + 1)
        return self._with(wider, self._states + samples.states)

    def rules(self) -> AnyRules:
        """May raise `LayoutOverflow`, but only if the layout was given."""
        hooks: dict[str, Any] = {name: bridge.RULES[name] for name in self._abilities[1:]}
        hooks |= {"children": bridge.children, "bare_children": bridge.bare_children}
        if self._model.two_players:
            hooks["score"] = bridge.score
        elif any(self._rule(cls, "cost") for cls in self._models):
            hooks["cost"] = bridge.cost
        fields = {name: hooks.pop(name) for name in fields_dict(Rules) if name in hooks}
        origin = Origin(
            hooks=hooks,
            makes_children_at_once=True,
            keeps_move_order=False,
            move_name_bit=HASH_BIT,
            costly_canonical=True,
            layout=self._settings.layout.json,
            fits=self.fits,
            compare=self.recover,
            listing=self._flat.__str__,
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
        return True

    def pack(self, state: Any) -> Words:
        try:
            return self._settings.layout.pack_exactly(state)
        except Misfit:
            if self._successor:
                self._successor.pack(state)
            self._successor = self._successor or self._widened([state])
            raise LayoutOverflow(self._successor.rules()) from None

    def unpack(self, words: Words) -> Any:
        return self._settings.layout.unpack(words)

    def recover(self, suspects: Iterable[Words]) -> None:
        """Compare the code with the class on some states; first on those where it has given up.

        If it differs, raise what the class raises, or `LayoutOverflow`, or `NotCompiled`.
        """
        failed = isinstance(sys.exception(), bridge.Deoptimisation)
        known = self._code.machine.suspects() if failed else []
        known = [(words, name) for words, name in known if name not in self._flat.calls]
        with self._recovering:  # several threads may have failed, but one new compilation will do
            if not self._verdict:
                try:
                    for words, rule in chain(known, zip(islice(suspects, 64), repeat(""))):
                        self._examine(self.unpack(words), rule)
                except (LayoutOverflow, NotCompiled) as verdict:
                    self._verdict = verdict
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
                    raise LayoutOverflow(self._widened([state]).rules()) from None
                raise problem from None
            if fault:
                raise LayoutOverflow(self._mend(name, *fault).rules())

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self._settings
        choices = (
            settings.max_moves,
            settings.wide,
            settings.left_out,
            settings.guesses,
            settings.flat,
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
    if token not in _restored:
        settings = Settings(Layout.restore(json, start), *choices)
        _restored[token] = Lowered(
            Model.of(start), Budget(threads=threads), sampling.walks([start]).states, settings
        )
        _restored[token]._token = token
    return _restored[token]


def _room_for(moves: int) -> int:
    return min(moves + moves // 2 + 4, 1 << AGAIN_BIT)


def _has_moves(state: Any) -> bool:
    return any(True for _ in state.moves())


def _endings(states: Sequence[Any]) -> list[Any]:
    """A few states that have no moves. Each ends a walk, so they are rare among the others."""
    found = []
    for state in states[: 3 * TRIED]:
        with suppress(Exception):
            found += [] if _has_moves(state) else [state]
    return found[:4]


def _unkeyed(states: Sequence[Any], layout: Layout) -> str | None:
    """Why the `canonical` of these states cannot be compiled, if any has one."""
    kinds = {type(state): state for state in states}
    lacking = [cls for cls, state in kinds.items() if not Model.of(state).canonical]
    if lacking:
        return f"{lacking[0].__name__}, which has none" if len(lacking) < len(kinds) else None
    fits = layout.canonical and word_count(layout.canonical) <= MOST_WIDTH
    return None if fits else "canonical, whose results do not pack into words"


def _without(settings: Settings, name: str, cause: str) -> Settings:
    note(f"The compiled rules do without {name}, which does not compile, in {cause}.")
    return evolve(settings, left_out=settings.left_out | {name})


def _survey(
    model: Model[Any], known: list[Any], starts: Sequence[Any], before: Layout | None
) -> tuple[Layout, sampling.Samples]:
    """A layout for the known states and for new samples, which stay near if states keep growing."""
    for short in False, True:
        samples = sampling.walks(starts, short=short)
        layout = _layout_for(model, samples.states + known, samples.states, before)
        spans = [part.width for part in all_parts(layout.state) if isinstance(part, Span)]
        if word_count(layout.state) <= MOST_WIDTH and max(spans, default=0) < WIDE_BITS - 8:
            break
    return layout, samples


def _layout_for(
    model: Model[Any], states: list[Any], fresh: list[Any], before: Layout | None
) -> Layout:
    keys = []
    if model.canonical:
        for state in sampling.spread(states, KEYS) + fresh[:KEYS]:
            with suppress(Exception):
                keys.append(state.canonical())
    try:
        return infer(states, keys, before)
    except Unpackable as problem:
        raise NotCompiled(str(problem)) from None
