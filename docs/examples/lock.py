"""A lock for two threads. A move lets one of them run a line, so the search tries every schedule.

Each thread runs its program for ever. `me` is its number, and `you` that of the other.
"""

from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")

PROGRAMS = {
    # want[me] = True; while turn != me: (while want[you]: pass); turn = me
    "hyman": ("want", "my turn?", "wait", "take turn", "INSIDE"),
    # want[me] = True; while want[you]: pass
    "polite": ("want", "wait", "INSIDE"),
    # want[me] = True; turn = you; while want[you] and turn == you: pass
    "peterson": ("want", "give turn", "wait or go", "INSIDE"),
}
THREADS = "AB"


def put(pair: tuple[T, T], me: int, value: T) -> tuple[T, T]:
    return (value, pair[1]) if me == 0 else (pair[0], value)


class Threads(NamedTuple):
    program: tuple[str, ...]
    lines: tuple[int, int] = (0, 0)
    want: tuple[bool, bool] = (False, False)
    turn: int = 0

    def moves(self) -> list[str]:
        return [name for me, name in enumerate(THREADS) if not self.is_blocked(me)]

    def is_blocked(self, me: int) -> bool:
        line, you = self.program[self.lines[me]], 1 - me
        return self.want[you] and (line == "wait" or (line == "wait or go" and self.turn == you))

    def apply(self, name: str) -> "Threads":
        me = THREADS.index(name)
        line, following = self.program[self.lines[me]], self.lines[me] + 1
        want, turn = self.want, self.turn
        if line == "want":
            want = put(want, me, True)
        elif line == "give turn":
            turn = 1 - me
        elif line == "take turn":
            turn, following = me, self.program.index("my turn?")
        elif line == "my turn?" and turn == me:
            following = self.program.index("INSIDE")
        elif line == "INSIDE":
            want, following = put(want, me, False), 0
        return Threads(self.program, put(self.lines, me, following), want, turn)

    def exclusive(self) -> bool:
        return any(self.program[line] != "INSIDE" for line in self.lines)

    def deadlocked(self) -> bool:
        return not self.moves()

    def both_want(self) -> bool:
        return all(self.want)

    def __str__(self) -> str:
        a, b = (self.program[line] for line in self.lines)
        wanting = "".join(name for name, wants in zip(THREADS, self.want, strict=True) if wants)
        return f"A: {a:10}  B: {b:10}  turn {THREADS[self.turn]}  wanted by {wanting or '-'}"


def start(program: Literal["hyman", "polite", "peterson"] = "hyman") -> Threads:
    return Threads(PROGRAMS[program])
