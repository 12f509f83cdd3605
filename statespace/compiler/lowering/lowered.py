"""A compiled class: how it comes about, and what happens when its code gives up."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from time import process_time
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from attrs import evolve, frozen

from statespace.compiler.lowering import bridge, building, bytecode, sampling, trial
from statespace.compiler.lowering.emitter import OVERFLOW
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import infer
from statespace.compiler.lowering.layout import Layout, Misfit, word_count
from statespace.compiler.lowering.memory import AGAIN_BIT, MOST_WIDTH, Wide
from statespace.compiler.lowering.runtime import entries
from statespace.core.errors import NotCompiled, Outgrown
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.record import Words
from statespace.core.rules import AnyRules, Rules

OPTIONAL = ("estimate", "bounds", "canonical")  # a search is right without them
TRIED, TRYING_SECONDS = 80, 0.15
KEYS, WATCHED = 300, 12  # samples
MOST_WIDENINGS = 24


@frozen
class Settings:
    """All that decides the code, besides the class."""

    layout: Layout
    max_moves: int
    wide: bool = False
    left_out: frozenset[str] = frozenset()
    widenings: int = 0


class Lowered:
    def __init__(
        self, model: Model[Any], threads: int, states: list[Any], settings: Settings
    ) -> None:
        self._model, self._threads, self._states, self._settings = model, threads, states, settings
        self._token = os.urandom(16)
        layout, self._kinds = settings.layout, {type(state): state for state in states}
        self._abilities = [
            name
            for name in ("children", *trial.ABILITIES)
            if name not in settings.left_out and self._offers(name)
        ]
        widths = [word_count(part) if part else 1 for part in (layout.state, layout.canonical)]
        if widths[0] > MOST_WIDTH:
            raise NotCompiled(f"{self._name}, whose states need more than {MOST_WIDTH} words")
        members = chain.from_iterable(mask.members for mask in layout.masks())
        world = building.world_for(members, sampling.objects_used(self._exercise))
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
        functions = [getattr(entries, name) for name in self._abilities]
        self._code = building.build(world, game, functions, widths[0], threads)
        machine = self._code.machine
        addresses = (machine.addresses.get(name, 0) for name in ("children", *trial.ABILITIES))
        self.data = _Data(machine.pool, settings.max_moves, (0,) * widths[1], *addresses)
        _by_pool[machine.pool] = self

    @classmethod
    def of(cls, model: Model[Any], threads: int, json: object = None) -> "Lowered":
        if not bytecode.SUPPORTED:
            raise NotCompiled("general: the compiler does not know this version of Python")
        samples = sampling.walks([model.start])
        if json is None:
            layout = _layout_for(model, samples.states, [], None)
        else:
            try:
                layout = Layout.restore(json, model.start)
            except Misfit:
                raise NotCompiled("general: the stored layout is not one of this game") from None
        settings = Settings(layout, _room_for(samples.most_moves))
        return cls._tried(model, threads, samples.states, settings)

    @classmethod
    def _tried(
        cls, model: Model[Any], threads: int, states: list[Any], settings: Settings
    ) -> "Lowered":
        """Compile, and compare with the class on some states."""
        key = settings.layout.canonical
        if (
            model.canonical
            and "canonical" not in settings.left_out
            and not (key and word_count(key) <= MOST_WIDTH)
        ):
            settings = _without(
                settings, "canonical", "canonical, whose results do not pack into words"
            )
        lowered, end = cls(model, threads, states, settings), process_time() + TRYING_SECONDS
        for state in sampling.spread(states, TRIED) + _endings(states):
            for name in list(lowered._abilities):
                with suppress(_Unanswered):
                    if fault := lowered._fault(name, state):
                        if mended := lowered._mend(name, *fault):
                            return mended
                        end += TRYING_SECONDS
            if process_time() > end:
                break
        lowered._code.machine.take_suspects()
        return lowered

    @property
    def _name(self) -> str:
        return type(self._model.start).__name__

    def _rule(self, cls: type, name: str) -> object:
        return (
            getattr(Model.of(self._kinds[cls]), name)
            if cls in self._kinds
            else getattr(cls, name, None)
        )

    def _offers(self, name: str) -> bool:
        unused = ("solved", "estimate") if self._model.two_players else ("payoff", "bounds", "odds")
        return name == "children" or (
            name not in unused and any(self._rule(cls, name) for cls in self._kinds)
        )

    def _exercise(self) -> None:
        for state in sampling.spread(self._states, WATCHED):
            with suppress(Exception):
                for move in list(state.moves())[:3]:
                    state.apply(move)
                for name in self._abilities[1:]:
                    self._rule(type(state), name)(state)  # type: ignore[operator]

    def _fault(self, name: str, state: Any) -> tuple[str, str] | None:
        """Where and why the compiled rule fails to give the class's answer, if it does."""
        try:
            if name in ("payoff", "odds") and any(True for _ in state.moves()) == (
                name == "payoff"
            ):
                return None
            wanted = trial.interpreted(self._model, self._settings.layout, name, state)
            words = self._settings.layout.pack(state)
        except Exception as problem:
            raise _Unanswered from problem
        status, answer = trial.compiled(self.data, name, words)
        if status < 0:
            return self._code.cause(status)
        return None if answer == wanted else ("", "an answer that differs from Python's")

    def _mend(self, name: str, place: str, reason: str) -> "Lowered | None":
        """Other code that may do better; or none, if this code can do without the rule."""
        settings = self._settings
        if reason == OVERFLOW and not settings.wide:
            return self._with(evolve(settings, wide=True))
        if reason == entries.TOO_MANY and settings.max_moves < 1 << AGAIN_BIT:
            return self._with(
                evolve(settings, max_moves=min(3 * settings.max_moves, 1 << AGAIN_BIT))
            )
        rule = "moves or apply" if name == "children" else name
        cause = (
            f"{place if place and reason != entries.ORDER else f'{self._name}.{rule}'}: {reason}"
        )
        if name not in OPTIONAL:
            raise NotCompiled(cause)
        self._settings = _without(settings, name, cause)
        self._abilities.remove(name)
        return None

    def _with(self, settings: Settings, states: list[Any] | None = None) -> "Lowered":
        return self._tried(self._model, self._threads, states or self._states, settings)

    def _widened(self, misfits: Sequence[Any]) -> "Lowered":
        settings = self._settings
        if settings.widenings == MOST_WIDENINGS:
            raise NotCompiled(f"{self._name}, whose states keep outgrowing their words")
        samples = sampling.walks(misfits)
        states = self._states + samples.states
        layout = _layout_for(self._model, states, samples.states, settings.layout)
        most = max(settings.max_moves, _room_for(samples.most_moves))
        wider = evolve(settings, layout=layout, max_moves=most, widenings=settings.widenings + 1)
        return self._with(wider, states)

    def rules(self) -> AnyRules:
        """May raise `Outgrown`, but only if the layout was given."""
        hooks = {name: getattr(bridge, name) for name in self._abilities}
        if self._model.two_players:
            hooks["score"] = bridge.score
        elif any(self._rule(cls, "cost") for cls in self._kinds):
            hooks["cost"] = bridge.cost
        return Rules(
            data=self.data,
            start=self.pack(self._model.start),
            max_moves=self._settings.max_moves,
            moves=bridge.moves,
            apply=bridge.apply,
            reversible=self._model.reversible,
            pack=self.pack,
            unpack=self.unpack,
            recover=self.recover,
            layout=self._settings.layout.json,
            **hooks,
        )

    def pack(self, state: Any) -> Words:
        try:
            return self._settings.layout.pack(state)
        except Misfit:
            raise Outgrown(self._widened([state]).rules()) from None

    def unpack(self, words: Words) -> Any:
        return self._settings.layout.unpack(words)

    def recover(self, suspects: Iterable[Words]) -> None:
        """Raise what the class raises, or `Outgrown` with better rules, or `NotCompiled`."""
        for words in chain(self._code.machine.take_suspects(), islice(suspects, 64)):
            self.examine(words)

    def examine(self, words: Words) -> None:
        """Compare the rules with the class at one state; if they differ, raise as `recover`."""
        state = self.unpack(words)
        for name in list(self._abilities):
            try:
                fault = self._fault(name, state)
            except _Unanswered as unanswered:
                problem = unanswered.__cause__
            else:
                if fault:
                    raise Outgrown((self._mend(name, *fault) or self).rules())
                continue
            self._explain(problem, state)

    def _explain(self, problem: BaseException | None, state: Any) -> NoReturn:
        assert problem
        if isinstance(problem, Misfit):
            raise Outgrown(self._widened([state]).rules())
        raise problem from None

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self._settings
        choices = settings.max_moves, settings.wide, settings.left_out
        return _restore, (
            self._token,
            self._model.start,
            self._threads,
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
            Model.of(start), threads, sampling.walks([start]).states, settings
        )
        _restored[token]._token = token
    return _restored[token]


def _room_for(moves: int) -> int:
    return min(moves + moves // 2 + 4, 1 << AGAIN_BIT)


def _endings(states: Sequence[Any]) -> list[Any]:
    """A few states that have no moves. Each ends a walk, so they are rare among the others."""
    found = []
    for state in states[: 3 * TRIED]:
        with suppress(Exception):
            found += [] if any(True for _ in state.moves()) else [state]
    return found[:4]


def _without(settings: Settings, name: str, cause: str) -> Settings:
    note(f"The compiled rules do without {name}, which does not compile, in {cause}.")
    return evolve(settings, left_out=settings.left_out | {name})


def _layout_for(
    model: Model[Any], states: list[Any], fresh: list[Any], before: Layout | None
) -> Layout:
    keys = []
    if model.canonical:
        for state in sampling.spread(states, KEYS) + fresh[:KEYS]:
            with suppress(Exception):
                keys.append(state.canonical())
    try:
        return infer(states, keys, before, partial(trial.behaviour, model))
    except Unpackable as problem:
        raise NotCompiled(str(problem)) from None
