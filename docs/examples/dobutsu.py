"""Dōbutsu shōgi, "animal chess", by Madoka Kitao, as packed rules.

    3 x 4 squares, a1 to c4.    g l e    Lion: one step in any direction
    Sente plays upwards,        . c .    Giraffe: one step straight
    in capitals.                . C .    Elephant: one step diagonally
                                E L G    Chick: one step forward; on the far row it becomes a
                                         Hen: one step, but not diagonally backwards

A captured piece changes sides, and may be dropped on any empty square instead of a move. You win
by taking the lion, or by bringing your own to the far row where it cannot be taken.

As in Tanaka's analysis (2009), play stops as soon as the mover could take the lion, so that last
move is not counted. A move is written `b2b3`, and a drop `C*a2`.
"""

from typing import NamedTuple

from statespace import Buffer, Piece, Rules, Tiles, bits

PLAYERS = ("Sente", "Gote")

# One word: 4 bits for each square, then 2 bits for each player's count of three kinds in hand,
# then the player to move. A piece is its kind, plus GOTE if it is the second player's.
CHICK, ELEPHANT, GIRAFFE, LION, HEN, GOTE = 1, 2, 3, 4, 5, 8
SQUARES, HANDS, MOVER = 12, 48, 60
LETTERS = ".CEGLH...ceglh"
STRAIGHT, DIAGONAL = [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (-1, 1), (1, -1), (-1, -1)]
STEPS = {
    CHICK: STRAIGHT[:1],
    ELEPHANT: DIAGONAL,
    GIRAFFE: STRAIGHT,
    LION: STRAIGHT + DIAGONAL,
    HEN: STRAIGHT + DIAGONAL[:2],
}

Words = tuple[int]


class Board(NamedTuple):
    reach: list[int]  # at `piece * SQUARES + square`, a bit for each square that it attacks
    mirrored: list[int]  # the 12 bits of a row, from right to left
    turned: list[int]  # the same, and each piece changes sides


def piece_on(word: int, square: int) -> int:
    return word >> 4 * square & 15


def hand(player: int, kind: int) -> int:
    """The place of a count in the word."""
    return HANDS + 6 * player + 2 * (kind - 1)


def is_far(player: int, square: int) -> bool:
    return square < 3 if player else square >= 9


def payoff(board: Board, state: Words) -> int:
    """1 if the mover can take the lion, else -1 if that has come home, and else 0."""
    word, attacked, lion = state[0], 0, 0
    mover = word >> MOVER
    for square in range(SQUARES):
        piece = piece_on(word, square)
        attacked |= board.reach[piece * SQUARES + square] if piece >> 3 == mover else 0
        lion = square if piece == LION + GOTE * (1 - mover) else lion
    return 1 if attacked >> lion & 1 else -1 if is_far(1 - mover, lion) else 0


def moves(board: Board, state: Words, out: Buffer) -> int:
    """A move is `source * 16 + target`, where the source of a drop is 11 plus the kind."""
    if payoff(board, state):
        return 0
    word, empty, mine, count = state[0], 0, 0, 0
    mover = word >> MOVER
    for square in range(SQUARES):
        piece = piece_on(word, square)
        empty |= int(piece == 0) << square
        mine |= int(piece != 0 and piece >> 3 == mover) << square
    for source in range(SQUARES + 3):
        if source >= SQUARES:
            targets = empty if word >> hand(mover, source - 11) & 3 else 0
        else:
            targets = board.reach[piece_on(word, source) * SQUARES + source] & ~mine
            targets = targets if mine >> source & 1 else 0
        while targets:
            out[count] = source * 16 + bits.lowest(targets)
            targets, count = targets & targets - 1, count + 1
    return count


def apply(board: Board, state: Words, move: int) -> Words:
    word, source, target = state[0], move >> 4, move & 15
    mover, prey = word >> MOVER, piece_on(word, target)
    if source >= SQUARES:
        piece = source - 11 + GOTE * mover
        word -= 1 << hand(mover, source - 11)
    else:
        piece = piece_on(word, source)
        word -= piece << 4 * source
        piece += HEN - CHICK if piece & 7 == CHICK and is_far(mover, target) else 0
    if prey:
        word += 1 << hand(mover, CHICK if prey & 7 == HEN else prey & 7)
    return (word + (piece - prey << 4 * target) ^ 1 << MOVER,)


def score(board: Board, state: Words, move: int) -> tuple[int, bool]:
    return 0, False


def canonical(board: Board, state: Words) -> Words:
    """The position as the mover sees it, or its mirror image."""
    word, seen, image = state[0], 0, 0
    hands = word >> HANDS & 4095
    for row in range(4):
        cells = (
            board.turned[word >> 36 - 12 * row & 4095] if word >> MOVER else word >> 12 * row & 4095
        )
        seen, image = seen | cells << 12 * row, image | board.mirrored[cells] << 12 * row
    if word >> MOVER:
        hands = hands >> 6 | (hands & 63) << 6
    return (min(seen, image) | hands << HANDS,)


# The rest is never compiled, so it may be any Python.


def name(board: Board, move: int) -> str:
    source, target = (f"{'abc'[square % 3]}{square // 3 + 1}" for square in divmod(move, 16))
    return (source if move >> 4 < SQUARES else f"{LETTERS[(move >> 4) - 11]}*") + target


def rows(word: int) -> list[str]:
    return [
        "".join(LETTERS[piece_on(word, first + at)] for at in range(3)) for first in (9, 6, 3, 0)
    ]


def held(word: int, player: int) -> str:
    kinds = CHICK, ELEPHANT, GIRAFFE
    return "".join(
        LETTERS[kind + GOTE * player] * (word >> hand(player, kind) & 3) for kind in kinds
    )


def show(board: Board, state: Words) -> str:
    [word] = state
    hands = held(word, 0) + held(word, 1) or "-"
    return f"{'/'.join(rows(word))} {hands} {PLAYERS[word >> MOVER]}"


def picture(board: Board, state: Words) -> Tiles:
    """Gote's hand lies to the left of the board, and Sente's to the right."""
    [word] = state

    def in_hand(player: int, kind: int) -> object:
        count = kind and word >> hand(player, kind) & 3
        return Piece(LETTERS[kind + GOTE * player] + "²" * (count - 1), player) if count else ...

    def cell(square: int) -> tuple[int, int]:
        if square >= SQUARES:
            return (0, square - 12) if word >> MOVER else (6, 15 - square)
        return 2 + square % 3, 3 - square // 3

    pieces = {letter: Piece(letter, int(letter.islower())) for letter in LETTERS.replace(".", "")}
    cells = [
        [in_hand(1, (y + 1) % 4), ..., *map(pieces.get, row), ..., in_hand(0, (4 - y) % 4)]
        for y, row in enumerate(rows(word))
    ]
    names = [((2 + x, 4), "abc"[x]) for x in range(3)] + [((1, y), f"{4 - y}") for y in range(4)]
    codes = [0] * 64
    del codes[moves(board, state, codes) :]
    clicks = {name(board, move): [cell(move >> 4), cell(move & 15)] for move in codes}
    return Tiles(cells, captions=names, clicks=clicks)


def attacks(piece: int, square: int) -> int:
    way = -1 if piece & GOTE else 1
    ends = [(square % 3 + way * x, square // 3 + way * y) for x, y in STEPS.get(piece & 7, [])]
    return sum(1 << 3 * y + x for x, y in ends if 0 <= x < 3 and 0 <= y < 4)


def reversed_row(cells: int, change: int) -> int:
    pieces = [piece_on(cells, at) for at in (2, 1, 0)]
    return sum((piece and piece ^ change) << 4 * at for at, piece in enumerate(pieces))


def start() -> Rules[Board, Words]:
    board = Board(
        reach=[attacks(piece, square) for piece in range(16) for square in range(SQUARES)],
        mirrored=[reversed_row(cells, 0) for cells in range(4096)],
        turned=[reversed_row(cells, GOTE) for cells in range(4096)],
    )
    pieces = map(LETTERS.index, "ELG" + ".C." + ".c." + "gle")
    return Rules(
        data=board,
        start=(sum(piece << 4 * square for square, piece in enumerate(pieces)),),
        max_moves=64,
        moves=moves,
        apply=apply,
        score=score,
        payoff=payoff,
        canonical=canonical,
        name=name,
        show=show,
        picture=picture,
        checked=False,  # tested for overflow and bad indices, so the search need not check for them
    )
