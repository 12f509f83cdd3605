"""Games that follow a well-known book or library, each stated in terms of plain functions."""

from copy import deepcopy

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    Interface,
    name_in,
    named_after,
)
from statespace.core.adapters.functions import from_successors
from statespace.core.adapters.players import zero_sum
from statespace.core.adapters.positions import Mechanics
from statespace.core.adapters.problem import puzzle_state
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.adapters.textbook_game import Scoring, game_state
from statespace.core.errors import InputError

SUCCESSORS = (
    "successors() get_successors() neighbors neighbours get_neighbors get_neighbours get_children "
    "generate_children next_states expand"
)
IS_GOAL = "goal_test() is_goal() is_solved is_goal_state"


def _rule(thing: object, names: str) -> Function:
    """A method or a property, as a function."""
    name = name_in(thing, names) or ""
    found = getattr(type(thing), name, None)
    function: Function | None = getattr(found, "fget", found)
    if not callable(function):
        raise InputError(f"{type(thing).__name__}.{name} must be a method; or use from_moves.")
    return function


def _classic_board(board: Foreign) -> Adapted:
    """As in Kopec's Classic Computer Science Problems. Who makes `is_win` true has won."""
    moves, move, is_win, is_draw, turn, evaluate = (
        _rule(board, names) for names in CLASSIC_BOARD.needs
    )
    name = type(board).__name__

    def payoff(position: Foreign) -> int:
        return -1 if is_win(position) else 0

    def is_over(position: Foreign) -> bool:
        return bool(is_win(position) or is_draw(position))

    def actions(position: Foreign) -> Foreign:
        return () if is_over(position) else moves(position)

    def worth(position: Foreign, players: Foreign) -> int:
        return payoff(position) if turn(position) == players[0] else -payoff(position)

    end = deepcopy(board)
    for _ in range(LONGEST_GAME):
        end = move(end, next(iter(actions(end)))) if actions(end) else end
    if is_win(end) and evaluate(end, turn(end)) > 0:
        raise InputError(f"{name}.evaluate favours the player who has not moved; use from_moves.")
    mechanics = Mechanics(actions, move, is_over)
    return game_state(actions, name, board, mechanics, Scoring(turn, worth, is_won_or_lost=True))


def _mcts_state(state: Foreign) -> Adapted:
    """As in the package mcts. The reward is for player 1, whose opponent is -1."""
    moves, take, is_terminal, reward, turn = (_rule(state, names) for names in MCTS_STATE.needs)

    def actions(position: Foreign) -> Foreign:
        return () if is_terminal(position) else moves(position)

    def worth(position: Foreign, players: Foreign) -> Foreign:
        return reward(position) + 0  # a draw may be False

    mechanics = Mechanics(actions, take, is_terminal)
    return game_state(
        actions, type(state).__name__, state, mechanics, Scoring(turn, worth, (1, -1))
    )


def _uct_state(state: Foreign) -> Adapted:
    """As in the UCT code of Cowling, Powley and Whitehouse. The players are 1 and 2."""
    moves, do_move, result = (_rule(state, names) for names in UCT_STATE.needs[:3])
    name, field = type(state).__name__, name_in(state, "player_just_moved") or ""

    def turn(position: Foreign) -> Foreign:
        return 3 - getattr(position, field)

    def payoff(position: Foreign, player: int) -> float:
        return zero_sum(name, result(position, player), result(position, 3 - player))

    def play(position: Foreign, move: Foreign) -> Foreign:
        do_move(position, move)
        return position

    def is_end(position: Foreign) -> bool:
        return not moves(position)

    def worth(position: Foreign, players: Foreign) -> float:
        return payoff(position, players[0])

    mechanics = Mechanics(moves, play, is_end, names=(field,))
    return game_state(play, name, state, mechanics, Scoring(turn, worth, (1, 2)))


def _alpha_zero_game(game: Foreign) -> Adapted:
    """As in alpha-zero-general. A position is a board and the player to move, who is 1 or -1."""
    valid, following, ended = game.getValidMoves, game.getNextState, game.getGameEnded

    def is_over(position: Foreign) -> bool:
        return bool(ended(position[0], position[1]) != 0)

    def actions(position: Foreign) -> list[int]:
        if is_over(position):
            return []
        return [action for action, flag in enumerate(valid(position[0], position[1])) if flag]

    def result(position: Foreign, action: int) -> Foreign:
        return following(position[0], position[1], action)

    def turn(position: Foreign) -> Foreign:
        return position[1]

    def worth(position: Foreign, players: Foreign) -> Foreign:
        value = ended(position[0], position[1])  # a draw is a small number
        return (1 if value == 1 else -1 if value == -1 else 0) * position[1]

    mechanics = Mechanics(actions, result, is_over)
    scoring = Scoring(turn, worth, (1, -1), is_won_or_lost=True)
    return game_state(game, type(game).__name__, (game.getInitBoard(), 1), mechanics, scoring)


def _berkeley_problem(problem: Foreign) -> Adapted:
    """As in Berkeley's Pacman projects. A successor is a state, an action and a cost."""
    start, is_goal, successors = (
        getattr(problem, name_in(problem, names) or "") for names in BERKELEY_PROBLEM.needs
    )

    def actions(position: Foreign) -> list[Foreign]:
        return [action for _, action, _ in successors(position)]

    def step(position: Foreign, action: Foreign) -> Foreign:
        found = [each for each in successors(position) if each[1] == action]
        if len(found) != 1:
            _refuse_action(action)
        return found[0]

    def result(position: Foreign, action: Foreign) -> Foreign:
        return step(position, action)[0]

    def cost(position: Foreign, action: Foreign, child: Foreign) -> Foreign:
        return step(position, action)[2]

    mechanics = Mechanics(actions, result, is_goal)
    state = puzzle_state(actions, start(), mechanics, cost, None)
    named_after(problem, type(state))
    return state


@compiled_as("an action that leads to several successors")
def _refuse_action(action: Foreign) -> None:
    raise InputError(f"The action {action!r} must lead to just one successor.")


def _node(node: Foreign) -> Adapted:
    """A state of a puzzle that lists the next ones."""
    successors, is_goal = _rule(node, SUCCESSORS), _rule(node, IS_GOAL)
    name = f"{type(node).__name__}.{name_in(node, SUCCESSORS)}"
    try:
        found = successors(node)
        children = list(found.values() if isinstance(found, dict) else found)
    except TypeError as problem:
        raise InputError(
            f"{name}() must give the next states; or use from_successors."
        ) from problem
    if not all(isinstance(child, type(node)) for child in children):
        raise InputError(f"{name}() must give only the next states; or use from_successors.")
    state: Adapted = from_successors(node, successors, is_goal)
    return state


LONGEST_GAME = 100  # moves, of one that is played to see what `evaluate` says of its end
CLASSIC_BOARD = Interface(
    "a board of a game",
    ("legal_moves", "move(location)", "is_win", "is_draw", "turn", "evaluate(player)"),
    _classic_board,
)
MCTS_STATE = Interface(
    "a state for Monte Carlo tree search",
    (
        "get_possible_actions()",
        "take_action(action)",
        "is_terminal()",
        "get_reward()",
        "get_current_player()",
    ),
    _mcts_state,
)
UCT_STATE = Interface(
    "a state for UCT",
    ("get_moves()", "do_move(move)", "get_result(player)", "player_just_moved"),
    _uct_state,
)
ALPHA_ZERO_GAME = Interface(
    "a game for alpha-zero-general",
    (
        "getInitBoard()",
        "getValidMoves(board,player)",
        "getNextState(board,player,action)",
        "getGameEnded(board,player)",
    ),
    _alpha_zero_game,
)
BERKELEY_PROBLEM = Interface(
    "a search problem",
    ("get_start_state()", "is_goal_state(state)", "get_successors(state)"),
    _berkeley_problem,
)
INTERFACES = CLASSIC_BOARD, MCTS_STATE, UCT_STATE, ALPHA_ZERO_GAME, BERKELEY_PROBLEM
NODE = Interface("a state of a puzzle", (SUCCESSORS, IS_GOAL), _node)
