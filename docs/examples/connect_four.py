"""Connect Four. A move is a column, from 1; four in a row wins."""

from typing import Annotated, NamedTuple

from statespace import Buffer, InputError, Piece, Rules, Tiles, bits

PLAYERS = ("X", "O")
PHRASES = {"en": "{player} drops in column {move}"}
EXAMPLES = {"solve": ["--columns 5 --rows 4"], "play": ["--as O --time-limit 1"]}

# A set of cells is a word. A spare bit above each column keeps lines from running into the next:
#
#     .  .  .  .
#     2  6 10 14     4 columns of 3 rows: a step up is 1, and a step right is 4, the stride
#     1  5  9 13
#     0  4  8 12
#
# A state is the stones of the mover, and those of the opponent.
Words = tuple[int, int]


class Board(NamedTuple):
    columns: int
    stride: int
    floor: int  # the lowest cell of each column
    cells: int
    second: int  # the top row, and every second row below it
    middle: int  # the cells of the middle column
    order: list[int]  # the columns from the middle outwards, as good moves tend to be central


def cells_of(board: Board, column: int) -> int:
    return (1 << board.stride - 1) - 1 << (column - 1) * board.stride


def playable(board: Board, state: Words) -> int:
    """The lowest empty cell of each column: adding 1 carries up through its stones."""
    return (state[0] | state[1]) + board.floor & board.cells


def completing(board: Board, stones: int) -> int:
    """The cells that make four in a row with three of these stones."""
    found = 0
    for step in (1, board.stride - 1, board.stride, board.stride + 1):
        # Bits that are shifted past the top need no `wrap`, since the last line masks them off.
        two_before = stones << step & stones << 2 * step
        two_after = stones >> step & stones >> 2 * step
        found |= two_before & (stones << 3 * step | stones >> step)
        found |= two_after & (stones >> 3 * step | stones << step)
    return found & board.cells


def threats(board: Board, stones: int, others: int) -> int:
    """The empty cells in which these stones would win."""
    return completing(board, stones) & ~(stones | others)


def fours(stones: int, step: int) -> int:
    """The first cell of each line of four stones in one direction."""
    pairs = stones & stones >> step
    return pairs & pairs >> 2 * step


def upright_fours(board: Board, stones: int) -> int:
    return fours(stones, 1) | fours(stones, board.stride - 1) | fours(stones, board.stride + 1)


def has_four(board: Board, stones: int) -> bool:
    return upright_fours(board, stones) | fours(stones, board.stride) != 0


def lost(board: Board, state: Words) -> bool:
    return has_four(board, state[1])


def write_columns(board: Board, cells: int, out: Buffer) -> int:
    count = 0
    for column in board.order:
        if cells & cells_of(board, column):
            out[count] = column
            count += 1
    return count


def moves(board: Board, state: Words, out: Buffer) -> int:
    return 0 if lost(board, state) else write_columns(board, playable(board, state), out)


def apply(board: Board, state: Words, column: int) -> Words:
    mine, theirs = state
    return theirs, mine | playable(board, state) & cells_of(board, column)


def score(board: Board, state: Words, column: int) -> tuple[int, bool]:
    return 0, False


def payoff(board: Board, state: Words) -> int:
    return -1 if lost(board, state) else 0


# Those are the rules. The next six functions only make the search faster.


def bounds(board: Board, state: Words) -> tuple[int, int]:
    """Nobody wins without room for a four, nor the mover if simple answers prevent it."""
    (mine, theirs), free = state, playable(board, state)
    empty, danger = board.cells & ~(mine | theirs), threats(board, theirs, mine)
    choices = free & danger or free
    if bits.popcount(free & danger) > 1 or (free and not choices & ~(danger >> 1)):
        return -1, 1 if free & threats(board, mine, theirs) else -1  # win now, or lose next
    upper = min(int(has_four(board, mine | empty)), against_answers(board, state, danger))
    return -int(has_four(board, theirs | empty)), upper


def against_answers(board: Board, state: Words, danger: int) -> int:
    """The most that the mover gets if the opponent answers each stone by one on top of it.

    That gives the opponent the `second` rows. Columns whose next cell is in such a row go in pairs:
    the first stone in one is answered in the other. If their number is odd, the opponent needs a
    threat in one of the other rows. In that column the players swap rows, which makes the number
    even, and the mover must in the end play under the threat (Allis, 1988).
    """
    (mine, theirs), free, rows = state, playable(board, state), board.second
    if bits.popcount(free & rows) & 1:
        if not danger & ~rows & ~free:
            return 1
        rows ^= cells_of(board, bits.lowest(danger & ~rows & ~free) // board.stride + 1)
    empty = board.cells & ~(mine | theirs)
    answers = empty & rows & ~free
    # For the mover, a column ends at the first answer that wins, or else at the top.
    ends = danger & answers | board.floor << board.stride - 1
    below = ends - board.floor & ~ends
    mine, theirs = mine | empty & ~answers & below, theirs | answers
    # A level four comes too late if it lies right on top of one of the opponent's.
    in_time = fours(mine, board.stride) & ~(fours(theirs, board.stride) << 1)
    return 1 if in_time | upright_fours(board, mine) else -1 if has_four(board, theirs) else 0


def shortcuts(board: Board, state: Words, out: Buffer) -> int:
    """Win, or else block, or else keep from under a threat: any other move loses at once."""
    if lost(board, state):
        return 0
    mine, theirs = state
    free, danger = playable(board, state), threats(board, theirs, mine)
    for cells in (free & threats(board, mine, theirs), free & danger, free & ~(danger >> 1)):
        if cells:
            return write_columns(board, cells, out)
    return write_columns(board, free, out)


def rank(board: Board, state: Words, column: int) -> int:
    """Try first the move that leaves the most threats, and then the most central."""
    theirs, mine = apply(board, state, column)
    off_centre = abs(2 * column - board.columns - 1)
    return off_centre - board.columns * bits.popcount(threats(board, mine, theirs))


def canonical(board: Board, state: Words) -> tuple[int]:
    """One word for a position and its mirror image."""
    # In each column: the mover's stones, and a 1 just above the top stone.
    code, mirrored = state[0] | (state[0] | state[1]) + board.floor, 0
    for column in range(board.columns):
        part = code >> column * board.stride & (1 << board.stride) - 1
        mirrored = mirrored << board.stride | part
    return (min(code, mirrored),)


def key(board: Board, state: Words) -> tuple[int]:
    """Late in a game, a search hardly ever meets a mirror image, so it does not pay to look."""
    if bits.popcount(state[0]) < 6:
        return canonical(board, state)
    return (state[0] | (state[0] | state[1]) + board.floor,)


# The rest is never compiled, so it may be any Python.


def evaluate(board: Board, state: Words) -> float:
    """Threats and central stones are good. A guess stays between a loss, -1, and a win, 1."""

    def strength(stones: int, others: int) -> int:
        return 3 * threats(board, stones, others).bit_count() + (stones & board.middle).bit_count()

    mine, theirs = state
    lead = strength(mine, theirs) - strength(theirs, mine)
    return lead / (abs(lead) + 10)


def show(board: Board, state: Words) -> str:
    mine, theirs = state
    x, o = (mine, theirs) if mine.bit_count() == theirs.bit_count() else (theirs, mine)

    def row(height: int) -> str:
        cells = range(height, board.columns * board.stride, board.stride)
        return "".join("X" if x >> cell & 1 else "O" if o >> cell & 1 else "." for cell in cells)

    return "/".join(map(row, reversed(range(board.stride - 1))))


def picture(board: Board, state: Words) -> Tiles:
    stones = {"X": Piece(player=0), "O": Piece(player=1)}
    rows = [map(stones.get, row) for row in show(board, state).split("/")]
    return Tiles(rows, "round", [((column - 1, len(rows)), column) for column in board.order])


def start(
    columns: Annotated[int, "The width of the board."] = 7,
    rows: Annotated[int, "Its height."] = 6,
) -> Rules[Board, Words]:
    stride = rows + 1
    if not (1 <= rows <= 12 and 1 <= columns * stride <= 63):
        raise InputError("the board must fit a word: 1 to 12 rows, and columns x (rows + 1) <= 63.")
    floor, first_column = sum(1 << column * stride for column in range(columns)), (1 << rows) - 1
    board = Board(
        columns,
        stride,
        floor,
        cells=floor * first_column,
        second=floor * sum(1 << row for row in range(rows - 1, -1, -2)),
        middle=first_column << columns // 2 * stride,
        order=sorted(range(1, columns + 1), key=lambda column: abs(2 * column - columns - 1)),
    )
    return Rules(
        data=board,
        start=(0, 0),
        max_moves=columns,
        moves=moves,
        apply=apply,
        score=score,
        payoff=payoff,
        bounds=bounds,
        shortcuts=shortcuts,
        rank=rank,
        key=key,
        canonical=canonical,
        evaluate=evaluate,
        show=show,
        picture=picture,
        checked=False,  # tested for overflow and bad indices, so the search need not check for them
    )
