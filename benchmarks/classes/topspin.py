"""Top-Spin: sort a ring of tokens, with 1 in the first place. A move reverses four neighbours."""

from typing import NamedTuple


class Ring(NamedTuple):
    tokens: tuple[int, ...]

    def moves(self) -> range:
        return range(len(self.tokens))

    def apply(self, first: int) -> "Ring":
        tokens, size = list(self.tokens), len(self.tokens)
        for step in range(4):
            tokens[(first + step) % size] = self.tokens[(first + 3 - step) % size]
        return Ring(tuple(tokens))

    def solved(self) -> bool:
        return self.tokens == tuple(range(1, len(self.tokens) + 1))


def start(tokens: str = "3 7 1 6 4 8 2 5") -> Ring:
    return Ring(tuple(map(int, tokens.split())))
