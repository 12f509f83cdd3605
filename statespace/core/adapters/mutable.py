"""A game or a puzzle whose moves change it in place, as in easyAI, or give a new one.

A state holds the object's fields, frozen. Each rule runs on a private copy that is thawed from
them, so the user's object never changes, and its own ways to copy or to unmake are not needed.
"""

import re
from collections.abc import Hashable
from contextlib import suppress
from types import FunctionType
from typing import NamedTuple, NoReturn, Self

from attrs import evolve
from more_itertools import partition

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    Interface,
    member,
    name_in,
    named_after,
    sampled,
    shown,
)
from statespace.core.adapters.frozen_rules import FrozenRules
from statespace.core.adapters.moves import in_fixed_order, wrapping
from statespace.core.adapters.object_graph import FrozenObject, ObjectGraph, complete
from statespace.core.adapters.object_tree import storage_for
from statespace.core.adapters.players import refuse_player, stuck, two_players, winner_among
from statespace.core.adapters.usage import Usage, usage_of
from statespace.core.arguments import takes
from statespace.core.errors import InputError
from statespace.core.reflection.introspection import attributes_of
from statespace.frontend.code_objects import mentions

KINDS_OF_MOVES = [
    f"{kind}_{noun}"
    for noun in ("moves", "actions")
    for kind in ("possible", "legal", "available", "valid")
]
MOVES = " ".join(
    [
        "possible_moves() legal_moves()",
        *KINDS_OF_MOVES,
        *(f"get_{name}" for name in KINDS_OF_MOVES),
        "get_moves get_actions generate_moves moves",
    ]
)
MAKE = (
    "make_move(move) make(move) do_move apply_move push play_move take_action apply_action "
    "move play result"
)
IS_OVER = "is_over() is_game_over() game_over is_terminal is_finished"
WINNER = "get_winner winner check_winner game_result"
OUTCOME = f"scoring() winner() {WINNER} lose"
IS_SOLVED = "is_solved() solved() is_goal goal_test is_goal_state"
TURN = (
    "current_player nplayer to_move player_to_move turn next_to_move whose_turn "
    "get_current_player current_turn player_turn next_player"
)
SWITCH = "switch_player"
LIKE_A_TURN = r"(\w*_)?(player|turn|side|mover|colou?r|to_move|to_play|current|active|who)"
LENGTH, COUNT = 100, 200  # of a sampling walk, and of all


class Methods(NamedTuple):
    """What a class offers, each as a function of the game, or None."""

    moves: Foreign
    make: Foreign
    is_over: Foreign
    is_solved: Foreign
    scoring: Foreign
    winner: Foreign
    lose: Foreign
    win: Foreign
    turn: Foreign
    switch: Foreign


class SampledPlay(NamedTuple):
    """`play` makes a move as the game's own loop would. Without a move, it does what that loop
    would do before the first."""

    graph: ObjectGraph
    play: Function
    asks_first: bool  # for the moves, which may leave something in a field for `make_move` to use
    samples: list[Foreign]


NAMES = MOVES, MAKE, IS_OVER, IS_SOLVED, "scoring", WINNER, "lose", "win", TURN
NAMES_OF_METHODS = *NAMES, SWITCH


def adapt(game: Foreign) -> Adapted:
    methods = Methods(*(_function(game, names) for names in NAMES_OF_METHODS))
    usage = _usage(game, methods)
    _check_members(game, methods, usage)
    methods = methods._replace(moves=in_fixed_order(ObjectGraph(usage), methods.moves))
    list_moves, show = _move_lister(methods), _function(game, "show display")
    graph, play, asks_first, samples = _sampled_play(game, methods, ObjectGraph(usage))
    changed_by_asking = (
        f"{type(game).__name__}.{name_in(game, MOVES)} changes a field in some positions; "
        f"let {name_in(game, MAKE)} do that."
    )
    storage, later = storage_for(graph, samples, list_moves, play)
    freeze, thaw = storage.freeze, storage.thaw
    copies = [graph.copy(sample) for sample in samples[:-1:4]]
    wrap, unwrap = wrapping(graph, storage, list_moves, copies + later)
    if any("__str__" in vars(base) for base in type(game).__mro__[:-1]):
        show = None

    class MutableState(Adapted):
        __slots__ = ()
        _stays_in_python = storage.obstacle
        _is_all_read = True
        _untracked = graph.untracked()

        def moves(self) -> Foreign:
            copy = thaw(self.key)
            moves = wrap(self, copy, list_moves(copy))
            if not asks_first and moves and freeze(copy) != self.key:  # no sample showed this
                raise InputError(changed_by_asking)
            return moves

        def apply(self, move: Foreign) -> Self:
            copy = thaw(self.key)
            return type(self)(freeze(play(copy, unwrap(move, self, copy))))

        @property
        def original(self) -> Foreign:
            copy = graph.copy(thaw(self.key))
            complete(copy, game, graph.usage)
            return copy

        def of_same_game(self, thing: Foreign) -> Self | None:
            if type(thing) is not type(game) or not graph.usage.covers(_usage(thing, methods)):
                return None
            key = freeze(copy := play(graph.copy(thing)))
            is_whole = graph.freeze(thaw(key)) == graph.freeze(copy)
            is_as_fast = isinstance(key, FrozenObject) <= isinstance(self.key, FrozenObject)
            return type(self)(key) if is_whole and is_as_fast else None

        def __str__(self) -> str:
            return shown(show, self.original)

    if not GAME.missing(game):
        kind = _game_class(MutableState, methods, thaw, graph, samples)
    else:
        kind = _puzzle_class(MutableState, methods.is_solved, thaw)
    named_after(game, kind)
    state: Adapted = kind(freeze(samples[0]))
    return state


def _function(game: Foreign, names: str) -> Function | None:
    """A method, a property or a field."""
    if not (name := name_in(game, names)):
        return None
    own, found = attributes_of(game), getattr(type(game), name, None)
    if callable(own.get(name)):
        raise InputError(f"{type(game).__name__}.{name} must be a method of the class.")
    if name not in own and isinstance(function := getattr(found, "fget", found), FunctionType):
        return function
    if callable(found) and name not in own:  # such as a static method
        return lambda copy, *arguments: found(*arguments)
    return lambda copy: getattr(copy, name)


def _check_members(game: Foreign, methods: Methods, usage: Usage) -> None:
    """A member may have a known name and yet another meaning."""
    kind, fields = type(game).__name__, attributes_of(game)
    for names, function in zip(NAMES, methods, strict=False):
        if not (name := name_in(game, names)):
            continue
        if not takes(function, 1 + (names == MAKE)):
            wanted = "one argument, the move" if names == MAKE else "no arguments"
            raise InputError(f"{kind}.{name} must take {wanted}; or use from_moves.")
        if name == "next_player" and name not in fields:  # it may well give the other player
            raise InputError(f"{kind} needs current_player or turn, for the player to move.")
        if name == "moves" and name in fields:  # more often a history than a choice
            raise InputError(f"{kind} looks like {GAME.name}, but lacks legal_moves().")
        is_stale = name in fields and usage.is_complete and name not in usage.assigned
        if is_stale and names in (IS_OVER, IS_SOLVED, WINNER):
            raise InputError(f"{kind}.{name} is a field that {name_in(game, MAKE)} never sets.")


def _usage(game: Foreign, methods: Methods) -> Usage:
    """What easyAI itself does to the turn and to the count of moves is no part of it."""
    names = filter(None, (name_in(game, names) for names in NAMES))
    loop = getattr(type(game), "play", None) if _is_easy_ai(game) else None
    rules = methods._replace(switch=None) if _has_stock_switch(game) else methods
    return usage_of(rules, game, names, skip=loop, is_copied=True)


def _is_easy_ai(game: Foreign) -> bool:
    """Whether it has easyAI's base class or a copy of it, whose loop switches after each move.

    The names alone do not tell: in a class without such a loop, a move may do the switching.
    """
    if not ((switch := name_in(game, SWITCH)) and name_in(game, "opponent_index nopponent")):
        return False
    members = (each for base in type(game).__mro__ for each in vars(base).values())
    called = (mentions(f.__code__).attributes for f in members if isinstance(f, FunctionType))
    return _has_stock_switch(game) or any({name_in(game, MAKE), switch} <= each for each in called)


def _has_stock_switch(game: Foreign) -> bool:
    return getattr(member(game, SWITCH), "__module__", "").startswith("easyAI.Two")


def _switches_itself(game: Foreign, usage: Usage) -> bool:
    return name_in(game, SWITCH) in usage.read


def _move_lister(methods: Methods) -> Function:
    moves, is_over = methods.moves, methods.is_over
    return lambda game: [] if is_over and is_over(game) else moves(game)


def _sampled_play(game: Foreign, methods: Methods, graph: ObjectGraph) -> SampledPlay:
    usage, make, list_moves = graph.usage, methods.make, _move_lister(methods)
    switch = methods.switch if _is_easy_ai(game) or not _switches_itself(game, usage) else None
    counts_moves = _is_easy_ai(game) and "nmove" in usage.read - usage.assigned
    kind, before = type(game), _with_constants(game, usage)
    returns_true, returns_snapshot = _first_return(game, methods, graph)
    may_go_again = bool(switch) and not _has_stock_switch(game)
    unclear_turn = (
        f"{kind.__name__}.{name_in(game, MAKE)} returns True for only some moves, which may mean "
        "another turn; let it call switch_player itself."
    )

    def player(asks_first: bool) -> Function:
        def play(copy: Foreign, *move: Foreign) -> Foreign:
            if move:
                after = make(copy, move[0])
                copy = after if isinstance(after, kind) and not returns_snapshot else copy
                if switch:
                    switch(copy)
                is_unusual = may_go_again and (after is True) != returns_true
                if is_unusual and (returns_true or list(list_moves(copy))):  # True may mean a win
                    raise InputError(unclear_turn)
                if counts_moves:
                    copy.nmove += 1
            elif counts_moves and not hasattr(copy, "nmove"):
                copy.nmove = 1
            if asks_first:
                list(list_moves(copy))
            return copy

        return play

    def indices(key: Hashable) -> range:
        count = len(list(list_moves(copy := graph.thaw(key))))
        changed.append(graph.freeze(copy) != key)
        if counts.setdefault(key, count) != count:
            _refuse_outside_changes(game)
        return range(count)

    def outcome(key: Hashable) -> object:
        children = set(rules.children(key))
        ends = methods.is_solved, *(() if children else (methods.scoring, methods.winner))
        return children, [rule(graph.thaw(key)) for rule in ends if rule]

    for asks_first in False, True:
        play, changed, counts = player(asks_first), list[bool](), dict[Hashable, int]()
        rules = FrozenRules(graph, list_moves, play)
        keys = sampled(graph.freeze(play(graph.copy(game))), indices, rules.child, LENGTH, COUNT)
        if not any(changed):
            break
    if _with_constants(game, usage) != before:
        _refuse_outside_changes(game)
    if (tried := graph.tried_on(keys, outcome)) is not graph:
        return _sampled_play(game, methods, tried)
    if len(keys) == COUNT and len(set(keys)) == 1 and all(counts.values()):
        advice = "it must change its object, or return the next one and nothing else"
        raise InputError(f"{kind.__name__}.{name_in(game, MAKE)} changes nothing; {advice}.")
    return SampledPlay(graph, play, asks_first, list(map(graph.thaw, keys)))


def _first_return(game: Foreign, methods: Methods, graph: ObjectGraph) -> tuple[bool, bool]:
    """Whether making a move returns True, and whether it returns the old position, to unmake it."""
    list_moves, is_true, is_snapshot = _move_lister(methods), False, False
    with suppress(Exception):  # if a search gets there, it will show the error with its line
        for effect in FrozenRules(graph, list_moves, methods.make).effects(game):
            if effect.returned is True:  # at an end, that may only mean a win
                is_true |= bool(list(list_moves(graph.copy(effect.position))))
            is_snapshot |= effect.is_snapshot
    return is_true, is_snapshot


def _refuse_outside_changes(game: Foreign) -> NoReturn:
    cause = "depends on more than its fields: on chance, or on a global or a class that changes"
    raise InputError(f"{type(game).__name__} {cause}. Keep all of a position in fields.")


def _with_constants(game: Foreign, usage: Usage) -> Hashable:
    """A game, frozen with the objects that its copies share."""
    with suppress(InputError):
        return ObjectGraph(evolve(usage, constants=())).freeze(game)
    return None


def _puzzle_class(base: Foreign, is_solved: Function, thaw: Function) -> Foreign:
    class MutablePuzzle(base):  # type: ignore[misc]
        __slots__ = ()

        def solved(self) -> bool:
            return bool(is_solved(thaw(self.key)))

    return MutablePuzzle


def _game_class(
    base: Foreign, methods: Methods, thaw: Function, graph: ObjectGraph, samples: list[Foreign]
) -> Foreign:
    game, turn, is_over = samples[0], methods.turn, methods.is_over
    name, list_moves, usage = type(game).__name__, _move_lister(methods), graph.usage
    touches_turn = _switches_itself(game, usage) or name_in(game, TURN) in usage.assigned
    alternates = not turn or (_has_stock_switch(game) and usage.is_complete and not touches_turn)
    players: Foreign = _players(game, methods, graph, samples) if turn else ()
    outcome = _outcome(name, methods, players)
    for sample in samples[:-1]:  # a winner may be named otherwise than the players, and rarely win
        if is_over(copy := graph.copy(sample)):
            outcome(copy)
    field = None if turn else _field_like_a_turn(graph, samples)
    unknown_turn = f"{name}.{field} shows that a player may move twice; name it current_player."

    def is_firsts_turn(copy: Foreign) -> bool:
        player = turn(copy)
        if player not in players and list(list_moves(copy)):
            refuse_player(name, player)
        return bool(player == players[0])

    class MutableGame(base):  # type: ignore[misc]
        __slots__ = ()
        _proved = ("bounds",)

        def score(self, move: Foreign) -> tuple[int, bool]:
            if field:
                child = thaw(self.apply(move).key)
                if getattr(child, field) == getattr(thaw(self.key), field) and not is_over(child):
                    raise InputError(unknown_turn)
            if alternates:
                return 0, False
            return 0, is_firsts_turn(thaw(self.key)) == is_firsts_turn(thaw(self.apply(move).key))

        def payoff(self) -> Foreign:
            copy = thaw(self.key)
            if not is_over(copy):
                raise stuck(name, self)
            return outcome(copy)

        def bounds(self) -> tuple[int, int]:
            return -1, 1

    return MutableGame


def _field_like_a_turn(graph: ObjectGraph, samples: list[Foreign]) -> str | None:
    """One that could show the players not to alternate, although it has none of the known names."""
    for name in graph.fields_of(samples[0]):
        values = [getattr(sample, name, None) for sample in samples]
        is_likely = re.fullmatch(LIKE_A_TURN, name) and all(map(graph.is_atom, values))
        if is_likely and len(set(values) - {None}) == 2:
            return name
    return None


def _players(
    game: Foreign, methods: Methods, graph: ObjectGraph, samples: list[Foreign]
) -> Foreign:
    name, turn, list_moves = type(game).__name__, methods.turn, _move_lister(methods)
    field = f"{name}.{name_in(game, TURN)}"
    if not graph.is_atom(turn(game)):
        raise InputError(
            f"{field} must give a number, a string or an enum, for the player to move."
        )
    if _is_easy_ai(game) and all(turn(sample) in (1, 2) for sample in samples[:-1]):
        return 1, 2
    ended, in_play = map(list, partition(lambda s: bool(list(list_moves(s))), samples[:-1]))
    players = two_players(name, map(turn, in_play), map(turn, ended))
    if len(players) == 1 and len(set(map(graph.freeze, in_play))) > 1:
        raise InputError(f"{field} never changes; let {name_in(game, MAKE)} pass the turn on.")
    return players


def _outcome(name: str, methods: Methods, players: Foreign) -> Function:
    """The function that gives 1, 0 or -1 in a finished game, for the player to move."""
    scoring, winner, lose, win, turn = methods[4:9]

    def by_scoring(copy: Foreign) -> int:
        """Its size is only a scale. But where it is also a heuristic, its sign may mean nothing."""
        points = scoring(copy)
        if points and lose and not (lose(copy) or (win and win(copy))):
            cause = f"scoring() gives {points} at an end that is neither lost nor won"
            raise InputError(f"{name}.{cause}; let it give 0 for a draw, or lose() be true.")
        return 1 if points > 0 else -1 if points < 0 else 0

    def by_winner(copy: Foreign) -> int:
        value = winner_among(name, winner(copy), players)
        return value if turn(copy) == players[0] else -value

    def by_losing(copy: Foreign) -> int:
        return -1 if lose(copy) else 1 if win and win(copy) else 0

    if scoring or not winner:
        return by_scoring if scoring else by_losing
    if not turn:
        raise InputError(f"{name} has a winner, but lacks current_player or turn.")
    return by_winner


GAME = Interface("a game that changes in place", (MOVES, MAKE, IS_OVER, OUTCOME), adapt)
PUZZLE = Interface("a puzzle that changes in place", (MOVES, MAKE, IS_SOLVED), adapt)
