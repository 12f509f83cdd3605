"""Sort a stack of pancakes. A move flips the top few."""

from typing import NamedTuple


class Stack(NamedTuple):
    sizes: tuple[int, ...]

    def moves(self) -> range:
        return range(2, len(self.sizes) + 1)

    def apply(self, count: int) -> "Stack":
        return Stack(self.sizes[:count][::-1] + self.sizes[count:])

    def solved(self) -> bool:
        return list(self.sizes) == sorted(self.sizes)


def start(sizes: str = "3 9 1 6 10 4 8 2 7 5") -> Stack:
    return Stack(tuple(map(int, sizes.split())))
