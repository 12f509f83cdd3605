"""From a class and some of its states to a layout, and to machine code in both forms."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import partial, reduce
from operator import or_
from os.path import basename
from typing import Any

from attrs import evolve

from statespace.compiler.backend.entries import Sizes
from statespace.compiler.flat.form import FlatForm
from statespace.compiler.flat.rules import FlatGame
from statespace.compiler.lowering import building, sampling
from statespace.compiler.lowering.advice import with_advice
from statespace.compiler.lowering.aliasing import ALIASED, has_aliases
from statespace.compiler.lowering.artifact import Artifact, Settings
from statespace.compiler.lowering.emitter import EQUAL_MEMBERS, OVERFLOW
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import infer
from statespace.compiler.lowering.layout import Layout, Misfit, word_count
from statespace.compiler.lowering.memory import AGAIN_BIT, MOST_WIDTH, WIDE_BITS, Wide
from statespace.compiler.lowering.parts import (
    Record,
    Span,
    all_parts,
    has_arrays,
    ignored_fields,
    is_flat_only,
)
from statespace.compiler.lowering.runtime import entries
from statespace.compiler.lowering.universe import universe_for
from statespace.core.abilities import ABILITIES, COMPILED
from statespace.core.adapters.adapted import Adapted
from statespace.core.adapters.chess_board import BOARD
from statespace.core.adapters.usage import idle_fields
from statespace.core.errors import InputError, NotCompiled, Stopped
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.reflection.blame import raised_by_us

KEYS, WATCHED, PROFILED = 300, 12, 160  # samples
FOREIGN_STEPS = 50_000  # for a flat rule; those of other programs often unroll into far more
MOST_HARD_STATES = 6
MOST_MOVES = 1 << AGAIN_BIT

RuleOf = Callable[[type, str], Any]  # an ability of a class of states, or None


@contextmanager
def _reporting_crashes() -> Iterator[None]:
    """A fault of the compiler's must not stop a search, nor pass for one of the game's."""
    try:
        yield
    except (NotCompiled, InputError, Stopped, MemoryError):
        raise
    except Exception as problem:
        if not raised_by_us(problem):
            raise
        crash = " ".join(repr(problem).split())[:200]
        raise NotCompiled(
            f"general: the compiler crashed, which is a bug in statespace: {crash}"
        ) from problem


def first_settings(model: Model[Any], json: object) -> tuple[Settings, list[Any]]:
    """Settings for a layout that is given as JSON, or else inferred; and the sampled states."""
    if json is None:
        layout, samples = _survey(model, [], [model.start], None)
    else:
        samples = sampling.walks([model.start])
        try:
            layout = Layout.restore(json, model.start)
        except Misfit:
            raise NotCompiled("general: the stored layout is not one of this game") from None
    return Settings(layout, _room_for(samples.most_moves)), samples.states


def wider_settings(
    model: Model[Any], settings: Settings, known: list[Any], misfit: Any
) -> tuple[Settings, list[Any]]:
    """Settings that cover a state which did not fit, and the states that they were made for."""
    layout, samples = _survey(model, known, [misfit], settings.layout)
    most = max(settings.max_moves, _room_for(samples.most_moves))
    hard = [settings.layout.state.value_of(number) for number in settings.hard_states]
    wider = evolve(settings, layout=layout, max_moves=most, hard_states=_packed(layout, hard))
    return wider, known + samples.states


def mended_settings(settings: Settings, reason: str) -> Settings | None:
    """Settings under which code may not give up for this reason, if there are any."""
    if reason == OVERFLOW and not settings.wide:
        return evolve(settings, wide=True)
    if reason == EQUAL_MEMBERS and settings.guesses:
        return evolve(settings, guesses=False)
    if reason == entries.TOO_MANY and settings.max_moves < MOST_MOVES:
        return evolve(settings, max_moves=min(3 * settings.max_moves, MOST_MOVES))
    return None


def insisting(settings: Settings, state: Any) -> Settings | None:
    """Settings under which the flat form covers a state if it can, whatever that costs."""
    number, known = settings.layout.state.number(state), settings.hard_states
    if not settings.flat or number in known or len(known) == MOST_HARD_STATES:
        return None
    return evolve(settings, hard_states=(*known, number))


def without(settings: Settings, name: str, cause: str) -> Settings:
    text = f"The compiled rules do without {name}, which does not compile, in {cause}."
    return evolve(noting(settings, text), left_out=settings.left_out | {name})


def noting(settings: Settings, text: str) -> Settings:
    """Tell the user something now, and again whenever the code comes from the cache."""
    note(text)
    return evolve(settings, notes=(*settings.notes, text))


@_reporting_crashes()
def compile_class(model: Model[Any], states: list[Any], settings: Settings) -> Artifact:
    layout = settings.layout
    if "canonical" not in settings.left_out | model.dropped and (cause := _unkeyed(states, layout)):
        settings = without(settings, "canonical", cause)
    width, key_width = (word_count(p) if p else 1 for p in (layout.state, layout.canonical))
    if width > MOST_WIDTH:
        name = type(model.start).__name__
        raise NotCompiled(f"{name}, whose states need more than {MOST_WIDTH} words")
    rule, offered = _abilities_of(model, states)
    other_kind = "solved" if model.two_players else "score"
    names = [name for name in COMPILED if ABILITIES[name].decides != other_kind]
    names = [name for name in names if name in offered - settings.left_out]
    seen = sampling.objects_used(partial(_exercise, sampling.spread(states, WATCHED), rule, names))
    _refuse_chess(model, seen)
    world = building.world_for(universe_for(layout, seen if settings.guesses else None), seen)
    if any(thing is deepcopy for thing in seen):  # knowing it now saves compiling twice
        settings = evolve(settings, copies_deeply=True)
    if settings.copies_deeply and any(map(has_aliases, sampling.spread(states, PROFILED))):
        raise NotCompiled(ALIASED)
    world.copies_deeply = settings.copies_deeply
    world.passed = _passed_fields(layout, states, rule, offered)
    world.is_silent = isinstance(model.start, Adapted)  # its messages were meant for a player
    world.unread = getattr(model.start, "_untracked", frozenset())
    if settings.wide:
        world.number(Wide)
    game = entries.CompiledGame(
        layout.state,
        width,
        layout.canonical,
        key_width,
        settings.max_moves,
        model.two_players,
        rule,
    )
    abilities, samples = ("children", *names), _packed(layout, states)
    sizes = Sizes(width, key_width, settings.max_moves)
    profile = flat_game(model, layout, states, samples, settings.hard_states)
    profile = evolve(profile, copies_deeply=settings.copies_deeply)
    if isinstance(model.start, Adapted):
        profile = evolve(profile, most_steps=FOREIGN_STEPS)
    flat = FlatForm(profile, abilities * settings.flat, sizes)
    functions = [entries.children, *map(entries.entry_for, names)]
    for name, (function, arguments, result) in flat.calls.items():
        call = evolve(game, state=arguments, key=result, key_width=word_count(result))
        functions.append(entries.entry_to_call(name, function, call))
    try:
        general = building.image_of(world, game, functions, width, cold=flat.names)
    except building.EqualMembers:
        if not settings.guesses:
            raise NotCompiled(f"general: {EQUAL_MEMBERS}") from None
        return compile_class(model, states, evolve(settings, guesses=False))
    if world.copies_deeply and not settings.copies_deeply:
        return compile_class(model, states, evolve(settings, copies_deeply=True))
    return Artifact(settings, abilities, "cost" in offered, general, flat.compiled(), samples)


def flat_game(
    model: Model[Any],
    layout: Layout,
    states: list[Any],
    samples: Sequence[int],
    hard_states: Sequence[int] = (),
) -> FlatGame:
    """`samples` are the states, packed."""
    rule, offered = _abilities_of(model, states)
    some, seen = sampling.spread(samples or [0], PROFILED), reduce(or_, samples, 0)
    is_only_form = bool(hard_states) or is_flat_only(layout.state) or has_arrays(layout.state)
    has_odds = "odds" in offered
    return FlatGame(
        layout, [*some, *hard_states], seen, model.two_players, has_odds, rule, is_only_form
    )


def _abilities_of(model: Model[Any], states: list[Any]) -> tuple[RuleOf, set[str]]:
    """States may be of several classes, each with its own abilities. The set has those of all."""
    kinds = {type(state): state for state in states}
    models = {cls: model.like(state) for cls, state in kinds.items()}

    def rule(cls: type, name: str) -> Any:
        return getattr(models.get(cls, cls), name, None)

    return rule, {name for name in ABILITIES for cls in models if rule(cls, name)}


def _passed_fields(
    layout: Layout, states: list[Any], rule: RuleOf, offered: set[str]
) -> set[tuple[type, str]]:
    """The fields that `==` ignores, and that only go into others like them, as `depth + 1` does.
    The rules may read those, although compiled code gives them the value that the start has."""
    part, kind = layout.state, type(states[0])
    if not isinstance(part, Record) or not (ignored := {*ignored_fields(part)} - offered):
        return set()
    rules = [kind.moves, kind.apply, *(rule(kind, name) for name in sorted(offered))]
    idle = idle_fields(rules, states[0], ignored)
    return {(kind, name) for name in ignored if (kind, name) in idle}


def _packed(layout: Layout, states: list[Any]) -> tuple[int, ...]:
    numbers = []
    for state in states:
        with suppress(Misfit):  # a stored layout need not cover all samples
            numbers.append(layout.state.number(state))
    return tuple(numbers)


def _exercise(states: list[Any], rule: RuleOf, names: list[str]) -> None:
    for state in states:
        with suppress(Exception):
            for move in list(state.moves())[:3]:
                state.apply(move)
            for name in names:
                rule(type(state), name)(state)


def _refuse_chess(model: Model[Any], seen: list[object]) -> None:
    """It takes seconds to follow python-chess as far as the first thing that does not compile."""
    distinct = {type(thing): thing for thing in seen}.values()
    if any(not (isinstance(thing, type) or BOARD.missing(thing)) for thing in distinct):
        code = getattr(type(model.start).moves, "__code__", None)
        place = f"{basename(code.co_filename)}, line {code.co_firstlineno}" if code else "moves"
        advice = "keep the pieces in a tuple, and write out their moves"
        raise NotCompiled(f"{place}: a use of python-chess, which stays in Python; {advice}")


def _room_for(moves: int) -> int:
    return min(moves + moves // 2 + 4, MOST_MOVES)


def _unkeyed(states: Sequence[Any], layout: Layout) -> str | None:
    """Why the `canonical` of these states cannot be compiled, if any has one."""
    kinds = {type(state): state for state in states}
    lacking = [cls for cls, state in kinds.items() if not Model.of(state).canonical]
    if lacking:
        return f"{lacking[0].__name__}, which has none" if len(lacking) < len(kinds) else None
    fits = layout.canonical and word_count(layout.canonical) <= MOST_WIDTH
    return None if fits else "canonical, whose results do not pack into words"


@_reporting_crashes()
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
        layout = infer(states, keys, before)
        is_too_wide = word_count(layout.state) > MOST_WIDTH
        return infer(states, keys, before, is_compact=True) if is_too_wide else layout
    except Unpackable as problem:
        raise NotCompiled(with_advice(str(problem))) from None
