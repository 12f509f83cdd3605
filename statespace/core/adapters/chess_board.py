"""A `Board` of python-chess, or of one of its variants.

A position is what the laws on repetition compare. Endless play is a draw, which gives the same
values as a draw by repetition, unless the moves before the start have nearly brought one about.
"""

from typing import Self

from attrs import define, field

from statespace.core.adapters.adapted import Adapted, Foreign, Interface, named_after
from statespace.core.errors import InputError

# At 150 half-moves without a capture or a pawn move, the game is drawn. That clock would make 150
# states of each position, so it counts only if it has run this far at the start, and until a reset.
LATE = 50


@define(unsafe_hash=True, repr=False)
class BoardState(Adapted):
    """`board` never changes, and has no moves to take back."""

    board: Foreign = field(eq=False)
    is_clock_running: bool

    _ends_by_mate = True
    _proved = ("bounds",)
    _stays_in_python = "python-chess, whose boards always stay in Python"

    @property
    def original(self) -> Foreign:
        return self.board.copy()

    def score(self, move: Foreign) -> tuple[int, bool]:
        return 0, False

    def bounds(self) -> tuple[int, int]:
        return -1, 1

    def __str__(self) -> str:
        return str(self.board)

    def __repr__(self) -> str:
        return repr(self.board)


def adapt(first: Foreign) -> Adapted:
    kind = type(first)
    legal_moves, push, outcome_of = kind.generate_legal_moves, kind.push, kind.outcome

    def outcome(state: BoardState) -> Foreign:
        end = outcome_of(state.board)
        is_by_clock = end and end.termination.name == "SEVENTYFIVE_MOVES"
        return None if is_by_clock and not state.is_clock_running else end

    class ChessState(BoardState):
        __slots__ = ()
        trusted = kind.__module__.partition(".")[0] == "chess"

        def moves(self) -> list[Foreign]:
            return [] if outcome(self) else list(legal_moves(self.board))

        def apply(self, move: Foreign) -> Foreign:
            board = kind.copy(self.board, stack=False)  # so that a fingerprint sees the variant
            push(board, move)
            board.clear_stack()
            return _state(type(self), board, self.is_clock_running and board.halfmove_clock > 0)

        def payoff(self) -> int:
            winner = outcome(self).winner
            return 0 if winner is None else 1 if winner == self.board.turn else -1

        def of_same_game(self, thing: Foreign) -> Self | None:
            return _first_state(type(self), thing) if type(thing) is kind else None

    named_after(first, ChessState)
    state: Adapted = _first_state(ChessState, first)
    return state


def _first_state(kind: Foreign, board: Foreign) -> Foreign:
    faults = str(board.status().name).lower().replace("_", " ").replace("|", ", ")
    is_unplayable = "king" in faults or "opposite check" in faults  # the rules can bear the rest
    if is_unplayable and not board.is_variant_end():
        raise InputError(f"the position {board.fen()} is not legal: {faults}.")
    earlier = board.copy()
    while earlier.move_stack:
        if earlier.is_repetition(4):  # the winner need visit no position more than once again
            cause = "a position has occurred four times, so the value depends on the moves so far"
            raise InputError(f"{cause}; to leave them out, give board.copy(stack=False).")
        if earlier.is_irreversible(earlier.pop()):
            break
    return _state(kind, board.copy(stack=False), board.halfmove_clock >= LATE)


def _state(kind: Foreign, board: Foreign, is_clock_running: bool) -> Foreign:
    """The key is the one by which the library finds repetitions. Each variant adds to it."""
    clock = board.halfmove_clock if is_clock_running else 0
    key = board._transposition_key(), board.uci_variant, board.chess960, clock
    return kind(key, board, is_clock_running)


BOARD = Interface(
    "a board of python-chess",
    ("generate_legal_moves()", "_transposition_key()", "outcome()"),
    adapt,
)
