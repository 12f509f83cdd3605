"""A puzzle or a game that is given as plain functions."""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from statespace.core.adapters.adapted import Adapted, Foreign, Function, named_after
from statespace.core.adapters.frozen_rules import FrozenRules, MoveEffect
from statespace.core.adapters.object_graph import ObjectGraph
from statespace.core.adapters.players import is_player, two_players, winner_among
from statespace.core.adapters.positions import Mechanics
from statespace.core.adapters.problem import puzzle_state
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.adapters.textbook_game import Scoring, game_state, given_turn
from statespace.core.adapters.usage import is_record, usage_of
from statespace.core.arguments import takes
from statespace.core.errors import InputError

OPENING = 8  # moves, within which both players get the turn
T = TypeVar("T")


def from_successors(
    first: T,
    successors: Callable[[T], Iterable[T] | Mapping[Hashable, T]],
    is_goal: Callable[[T], object],
    *,
    cost: Callable[[T, T], float] | None = None,
    estimate: Callable[[T], float] | None = None,
) -> Any:
    """The first state of a puzzle. `successors` gives the next positions, which then serve as the
    moves, or a dict from each move to its position. `cost` takes a position and the next one.

    >>> from statespace import solve
    >>> solve(from_successors(1, lambda n: {"add": n + 1, "double": 2 * n}, lambda n: n == 6)).moves
    ('add', 'add', 'double')
    """
    example: Foreign = successors(first)
    named = type(example) if _is_other_table(example) else dict
    are_named, is_lazy = isinstance(example, named), isinstance(example, Iterator)

    listed = list(example.values() if isinstance(example, named) else example)
    if is_lazy and not isinstance(first, Hashable) and any(each is first for each in listed):
        raise InputError("successors yields the very object that it was given; yield a copy.")
    _refuse_pairs(first, listed, successors)

    def checked(position: T) -> Foreign:
        found = successors(position)
        if not is_lazy and isinstance(found, named) != are_named and found:
            raise InputError("successors must give a dict for every position, or for none.")
        return found

    def actions(position: T) -> Foreign:
        return list(checked(position))

    def children(position: T) -> Foreign:
        found = checked(position)
        return found.values() if are_named and found else found

    def result(position: T, action: Foreign) -> Foreign:
        found: Foreign = successors(position)
        return found[action]

    def step_cost(position: T, action: Foreign, child: T) -> float:
        return cost(position, child) if cost else 1

    if not all(map(callable, (is_goal, cost or len, estimate or len))):
        raise InputError("is_goal, cost and estimate must be functions of a position.")
    mechanics = Mechanics(actions, result if are_named else None, is_goal, children)
    return _named(first, puzzle_state(actions, first, mechanics, cost and step_cost, estimate))


def _refuse_pairs(first: object, children: list[Foreign], successors: Function) -> None:
    """Many programs list `(next, cost)` or `(move, next)`, and both may hold just a number."""

    def is_pair(child: Foreign) -> bool:
        is_short = type(child) in (tuple, list) and 2 <= len(child) <= 3
        return is_short and not _is_like(first, child) and any(_is_like(first, x) for x in child)

    if not (children and all(map(is_pair, children))):
        return
    with suppress(Exception):
        if list(successors(children[0])):  # so it is a position after all
            return
    raise InputError(
        f"successors gives {reprlib.repr(children[0])}, which holds more than the next position. "
        "Give only the positions, or a dict from each move to its position, as `dict(pairs)` is "
        "for pairs (move, next). Costs go in cost=lambda position, next: ..."
    )


def _is_like(position: Foreign, other: Foreign) -> bool:
    """Whether two things are of one class, and sequences hold the same classes in turn."""
    if isinstance(position, tuple | list) and isinstance(other, tuple | list):
        return all(map(_is_like, position, other))
    return type(position) is type(other)


def _is_other_table(found: object) -> bool:
    """A view of a graph's neighbours is a mapping too, but it holds their edges' attributes."""
    if isinstance(found, dict) or not isinstance(found, Mapping):
        return False
    return not all(isinstance(value, Mapping) for value in found.values())


def _named(first: object, state: Adapted) -> Adapted:
    if is_record(first):
        named_after(first, type(state))
    return state


def from_moves(
    first: T,
    moves: Callable[..., Iterable[object]],
    play: Callable[..., object],
    *,
    is_goal: Callable[[T], object] | None = None,
    turn: Callable[[T], object] | None = None,
    players: Sequence[object] = (),
    is_over: Callable[..., object] | None = None,
    winner: Callable[..., object] | None = None,
    has_won: Callable[[T, Any], object] | None = None,
    payoff: Callable[..., float] | None = None,
) -> Any:
    """The first state of a game, or of a puzzle if it has `is_goal`.

    `play(position, move)` returns the next position, or changes the private copy that it is given.
    A game needs one of `winner`, `has_won(position, player)` and `payoff`, which is for the player
    to move. It ends when `is_over`; or else once there is a winner, or no move.

    `turn` gives the player to move. Without it the players alternate, and `players` may name them,
    the first one first. A function that needs one more argument gets the player to move.

    >>> from statespace import solve
    >>> takes = lambda pile: [take for take in (1, 2) if take <= pile]
    >>> nim = from_moves(7, takes, lambda pile, take: pile - take, payoff=lambda pile: -1)
    >>> solve(nim).best_move
    1
    """
    ends = {"is_goal": is_goal, "winner": winner, "has_won": has_won, "payoff": payoff}
    given = {"moves": moves, "play": play, "turn": turn, "is_over": is_over} | ends
    rules: dict[str, Foreign] = {
        n: getattr(f, "fget", f) for n, f in given.items() if f is not None
    }
    _check_rules(rules, players)
    name = type(first).__name__ if is_record(first) else "The game"
    turn = rules.get("turn")
    is_paired = bool(players) and not turn
    initial = (first, players[0]) if is_paired else first
    if is_paired:
        turn = given_turn
    calls = {n: _of_position(n, rules[n], turn, is_paired) for n in rules if n != "turn"}
    graph = ObjectGraph(usage_of([*calls.values(), turn], initial))
    result = _result(
        name, graph, initial, calls["moves"], calls["play"], players if is_paired else ()
    )
    if is_goal:
        mechanics = Mechanics(calls["moves"], result, calls["is_goal"])
        return _named(first, puzzle_state(result, initial, mechanics, None, None))
    if not players and not payoff:
        players = _players(name, FrozenRules(graph, calls["moves"], result), initial, rules["turn"])
    is_decided, worth = _ending(name, calls, graph.copy(initial), turn, players)
    list_moves, has_end = calls["moves"], "is_over" in calls

    def actions(position: Foreign) -> Foreign:
        return () if is_decided(position) else list_moves(position)

    def is_end(position: Foreign) -> bool:
        return is_decided(position) or not (has_end or list(list_moves(position)))

    scoring = Scoring(turn, worth, tuple(players), is_won_or_lost=not payoff)
    return game_state(actions, name, initial, Mechanics(actions, result, is_end), scoring)


def _check_rules(rules: dict[str, Foreign], players: Sequence[object]) -> None:
    for name, rule in rules.items():
        if not callable(rule):
            raise InputError(f"`{name}` must be a function of a position.")
    if len(rules.keys() & {"is_goal", "winner", "has_won", "payoff"}) != 1:
        raise InputError("from_moves needs just one of is_goal, winner, has_won and payoff.")
    if "is_goal" in rules and (players or rules.keys() & {"turn", "is_over"}):
        raise InputError("A puzzle has is_goal, but no turn, players or is_over.")
    if players and (len(players) != 2 or players[0] == players[1]):
        raise InputError("players must be two different values, the first player's first.")
    if rules.keys() & {"winner", "has_won"} and not (players or "turn" in rules):
        raise InputError("To know who has won, from_moves needs turn or players.")


def _of_position(name: str, rule: Function, turn: Function | None, is_paired: bool) -> Function:
    """A rule, as a function of a whole position. It gets the player to move if it needs to."""
    count = 1 + (name in ("play", "has_won"))
    needs_player = not takes(rule, count)
    if needs_player and not (turn and name != "has_won" and takes(rule, count + 1)):
        wanted = {"play": "a position and a move", "has_won": "a position and a player"}
        more = "" if turn else "; it may also take the player to move, given turn or players"
        raise InputError(f"{name} must take {wanted.get(name, 'a position')}{more}.")

    def call(position: Foreign, *others: Foreign) -> Foreign:
        own = position[0] if is_paired else position
        return rule(own, *others, turn(position)) if needs_player and turn else rule(own, *others)

    return call if needs_player or is_paired else rule


def _result(
    name: str,
    graph: ObjectGraph,
    initial: Foreign,
    moves: Function,
    play: Function,
    players: Sequence[object],
) -> Function:
    """A function that makes a move and gives the next position. `players` are to alternate."""
    first = initial[0] if players else initial
    kind, may_be_any = type(first), graph.is_atom(first)

    def whole(own: Foreign) -> Foreign:
        return (own, players[0]) if players else own

    rules = FrozenRules(graph, lambda own: moves(whole(own)), lambda own, m: play(whole(own), m))
    effects = [] if may_be_any else list(rules.effects(first))
    returns_next = may_be_any or any(_gives_next(effect) for effect in effects)
    if effects and not (returns_next or any(effect.has_changed for effect in effects)):
        advice = f"it must change its {kind.__name__}, or return the next one and nothing else"
        raise InputError(f"play changes nothing in any first move; {advice}.")
    one, other = players or (None, None)

    def result(position: Foreign, move: Foreign) -> Foreign:
        after = play(position, move)
        if not returns_next:
            after = position[0] if players else position
        elif after is None or not (may_be_any or isinstance(after, kind)):
            _refuse_result(name, after)
        return (after, other if position[1] == one else one) if players else after

    return result


def _gives_next(effect: MoveEffect) -> bool:
    """A move that changes its position may also return what it needs to take the move back."""
    kind = type(effect.position)
    is_undo = effect.is_snapshot or (effect.has_changed and kind in (list, dict, set))
    return isinstance(effect.returned, kind) and not is_undo


@compiled_as("a move that gives no position")
def _refuse_result(name: str, after: object) -> NoReturn:
    raise InputError(f"{name} has a move for which play gives {after!r}, not the next position.")


def _players(name: str, rules: FrozenRules, initial: Foreign, turn: Function) -> Foreign:
    """Those who get the turn in the first moves."""
    keys = rules.walks(initial, OPENING, 4 * OPENING)
    players = two_players(name, [], [turn(rules.graph.thaw(key)) for key in keys])
    if len(players) < 2:
        raise InputError(f"{name} never passes the turn on; leave out turn, and give players.")
    return players


def _ending(
    name: str, calls: dict[str, Function], initial: Foreign, turn: Foreign, players: Foreign
) -> tuple[Function, Function]:
    """Whether the game is over even if there are moves, and what an end is worth to the first
    player. That is the one to move if there is no `turn`."""
    is_over, winner, has_won, payoff = map(calls.get, ("is_over", "winner", "has_won", "payoff"))
    nobody = winner(initial) if winner and not is_over else None
    if winner and not is_over and is_player(nobody, players):
        raise InputError(f"{name} has {nobody!r} as its winner at the start, so it needs is_over.")
    players = tuple(players)

    def is_decided(position: Foreign) -> bool:
        if is_over:
            return bool(is_over(position))
        if winner:
            return is_player(winner(position), players)
        return bool(has_won and (has_won(position, players[0]) or has_won(position, players[1])))

    def worth(position: Foreign, sides: Foreign) -> Foreign:
        if winner:
            return winner_among(name, winner(position), sides, nobody)
        if has_won:
            is_won, is_lost = bool(has_won(position, sides[0])), bool(has_won(position, sides[1]))
            if is_won and is_lost:
                _refuse_two_winners(name)
            return is_won - is_lost
        assert payoff
        return payoff(position) if not turn or turn(position) == sides[0] else -payoff(position)

    return is_decided, worth


@compiled_as("an end at which both players have won")
def _refuse_two_winners(name: str) -> NoReturn:
    raise InputError(f"{name} has an end at which both players have won; give winner or payoff.")
