"""Check packed rules against the State that they stand for, and compiled against interpreted."""

from collections import Counter
from collections.abc import Callable, Iterator

from statespace.bits import wrap
from statespace.checking.inspection import Inspection
from statespace.core.errors import NotCompiled, OutOfRange
from statespace.core.index_audit import IndexAudit
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.odds import odds_of
from statespace.core.protocols import AnyState, Move, S
from statespace.core.record import Words
from statespace.core.results import Fault
from statespace.core.rules import AnyRules, PackedState
from statespace.solvers.plan.translation import load_numba


def packing_faults(inspection: Inspection) -> Iterator[Fault]:
    if not inspection.model.packed:
        return
    with inspection.guard(0):
        rules = inspection.model.packed(inspection.start)
    if not (rules.pack and rules.unpack):
        yield Fault("packed", "rules that go with a State need pack and unpack", ())
        return
    packed = Model[PackedState].of(rules)
    kind, twins = type(packed.start), {}
    indices = IndexAudit(rules)
    for number in inspection.links:
        with inspection.guard(number):
            twins[number] = twin = kind(rules.pack(inspection.states[number]))
            difference = _difference(
                rules, inspection.model, packed, inspection.states[number], twin
            )
            children = (twin.apply(move).words for move in twin.moves())
            difference = difference or indices.fault(twin.words, children)
        if difference:
            yield inspection.fault("packed", difference, number)
            return  # compiled code would not notice an index out of range, so do not run it

    try:
        load_numba(inspection.budget)
    except NotCompiled as problem:
        inspection.unchecked.append("the compiled rules")
        return note(f"The rules were checked in Python only: {problem}.")
    from statespace.compiler.comparison import Comparison
    from statespace.compiler.hooks import NAMES

    try:
        comparison = Comparison(rules, NAMES - {"canonical", "shortcuts"}, inspection.budget)
        shorter = (
            Comparison(rules, NAMES - {"canonical"}, inspection.budget) if rules.shortcuts else None
        )
    except NotCompiled as problem:
        yield Fault("compile", f"the packed rules do not compile, in {problem}", ())
        return
    for number, twin in twins.items():
        with inspection.guard(number):
            try:
                fault = comparison.examine(twin.words) or (shorter and shorter.examine(twin.words))
            except OutOfRange as problem:
                fault = str(problem)
        if fault:
            yield inspection.fault("compile", fault, number)
            return


def _difference(
    rules: AnyRules,
    own: Model[AnyState],
    other: Model[PackedState],
    state: AnyState,
    twin: PackedState,
) -> str | None:
    """The first way in which the packed twin of a state is not like it."""
    assert rules.pack and rules.unpack
    for words in twin.words, *(twin.apply(move).words for move in twin.moves()):
        is_tuple = isinstance(words, tuple) and len(words) == len(rules.start)
        if not (is_tuple and all(type(word) is int and word == wrap(word) for word in words)):
            return f"{words!r} is not a tuple of {len(rules.start)} signed 64-bit words"
    if state == rules.unpack(rules.start) and twin.words != rules.start:
        return "start is not what pack gives"
    if rules.unpack(twin.words) != state:
        return "unpack does not undo pack"
    for name in "solved", "score", "odds":
        if bool(getattr(own, name)) != bool(getattr(other, name)):
            return f"only one of the State and the packed rules has {name}"
    if own.is_goal(state) != other.is_goal(twin):
        return "the packed rules and the State disagree on whether this is solved"

    moves = list(state.moves())
    outcomes = [(rules.pack(state.apply(move)), *_terms(own, state, move)) for move in moves]
    packed = Counter((twin.apply(move).words, *_terms(other, twin, move)) for move in twin.moves())
    for move, outcome in zip(moves, outcomes, strict=True):
        if outcome not in packed:
            what = "score or cost" if any(outcome[0] == words for words, *_ in packed) else "result"
            return f"no packed move has the {what} of the move {move}"
    if extra := packed.keys() - set(outcomes):
        return (
            f"a packed move leads to {rules.unpack(min(extra)[0])}, and no move of the State does"
        )
    if own.odds and _odds(own, state, rules.pack) != _odds(other, twin, lambda s: s.words):
        return "the packed rules and the State disagree on the odds"
    if not moves and (ours := other.final_value(twin)) != (theirs := own.final_value(state)):
        return f"the packed payoff is {ours}, and the State's is {theirs}"
    return None


def _odds(model: Model[S], state: S, pack: Callable[[S], Words]) -> list[tuple[Words, float]]:
    pairs = zip(state.moves(), odds_of(model, state) or (), strict=False)
    return sorted((pack(state.apply(move)), round(float(odds), 9)) for move, odds in pairs)


def _terms(model: Model[S], state: S, move: Move) -> tuple[int, bool, float]:
    points, again = model.outcome(state, move) if model.score else (0, False)
    return points, bool(again), model.price(state, move)
