"""The pocket cube, 2x2x2. One corner stays put, so only U, R and F turn: U, U2 or U'."""

from random import Random
from typing import Annotated, ClassVar

from attrs import frozen

from statespace import Piece, Source, Tiles

# The corners are URF, UFL, ULB, UBR, DFR, DLF and DRB. For each, a quarter turn says where its
# piece comes from, and how far it is twisted on the way.
QUARTER_TURNS = {
    "U": ((3, 0, 1, 2, 4, 5, 6), (0, 0, 0, 0, 0, 0, 0)),
    "R": ((4, 1, 2, 0, 6, 5, 3), (2, 0, 0, 1, 1, 0, 2)),
    "F": ((1, 5, 2, 3, 0, 4, 6), (1, 2, 0, 0, 2, 1, 0)),
}

# For the picture: the unfolded cube, with each sticker's face and the number of its corner.
CORNERS = ["URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DRB", "DBL"]
NET = [
    "-- -- U2 U3",
    "-- -- U1 U0",
    "L2 L1 F1 F0 R0 R3 B3 B2",
    "L7 L5 F5 F4 R4 R6 B6 B7",
    "-- -- D5 D4",
    "-- -- D7 D6",
]
PAINTS = "#ffffff", "#d32f2f", "#2e9e4f", "#ffd500", "#ff8a1f", "#1f5fbf"  # for U, R, F, D, L, B
MIDDLES = {"U": (2.5, 0.5), "F": (2.5, 2.5), "R": (4.5, 2.5)}


@frozen
class Cube:
    pieces: tuple[int, ...] = tuple(range(7))
    twists: tuple[int, ...] = (0,) * 7

    reversible: ClassVar[bool] = True

    def then(self, turn: "Cube") -> "Cube":
        """This cube, after the turn that makes `turn` of a solved one."""
        twists = zip(turn.pieces, turn.twists, strict=True)
        return Cube(
            tuple(self.pieces[at] for at in turn.pieces),
            tuple((self.twists[at] + more) % 3 for at, more in twists),
        )

    def moves(self) -> list[str]:
        return NAMES

    def apply(self, move: str) -> "Cube":
        return self.then(TURNS[move])

    def solved(self) -> bool:
        return self == SOLVED

    def goals(self) -> list["Cube"]:
        return [SOLVED]

    def picture(self) -> Tiles:
        pieces, twists = (*self.pieces, 7), (*self.twists, 0)

        def sticker(face: str, at: int) -> Piece:
            home = CORNERS[pieces[at]][CORNERS[at].index(face) - twists[at]]
            return Piece(home, colour=PAINTS["URFDLB".index(home)], width=1)

        rows = ([... if s == "--" else sticker(s[0], int(s[1])) for s in r.split()] for r in NET)
        return Tiles(rows, clicks={move: MIDDLES[move[0]] for move in NAMES})


SOLVED = Cube()
TURNS = {face: Cube(*turn) for face, turn in QUARTER_TURNS.items()}
TURNS |= {f"{face}2": TURNS[face].then(TURNS[face]) for face in QUARTER_TURNS}
TURNS |= {f"{face}'": TURNS[f"{face}2"].then(TURNS[face]) for face in QUARTER_TURNS}
NAMES = sorted(TURNS)


def start(
    scramble: Annotated[Source | None, "A file of turns, such as R U2 F'."] = None, /
) -> Cube:
    cube = SOLVED
    for number, line in scramble.lines() if scramble else ():
        for move in line.split():
            if scramble and move not in TURNS:
                raise scramble.error(f"{move} is not one of {' '.join(NAMES)}", number)
            cube = cube.apply(move)
    return cube


def generate(random: Random, length: Annotated[int, "The number of turns."] = 25) -> str:
    return " ".join(random.choices(NAMES, k=length))
