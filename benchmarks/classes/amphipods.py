"""Amphipods (Advent of Code 2021, day 23), on a dict from cells to kinds. Row 0 is the hall."""

from dataclasses import dataclass

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
HOME = {"A": 2, "B": 4, "C": 6, "D": 8}
ROWS, HALL = ["BCBD", "DCBA", "DBAC", "ADCA"], 13


@dataclass(frozen=True)
class Burrow:
    pods: dict[tuple[int, int], str]

    def __hash__(self):
        return hash(frozenset(self.pods.items()))

    def is_clear(self, here, there):
        low, high = sorted((here, there))
        return not any((x, 0) in self.pods for x in range(low, high + 1) if x != here)

    def moves(self):
        for (x, y), kind in sorted(self.pods.items()):
            home = HOME[kind]
            room = [
                self.pods[home, at] for at in range(1, len(ROWS) + 1) if (home, at) in self.pods
            ]
            is_tidy = set(room) <= {kind}
            if y == 0 and is_tidy and self.is_clear(x, home):
                yield (x, y), (home, len(ROWS) - len(room))
            elif y > 0 and (x, y - 1) not in self.pods and not (x == home and is_tidy):
                for stop in range(HALL):
                    if stop not in HOME.values() and self.is_clear(x, stop):
                        yield (x, y), (stop, 0)

    def apply(self, move):
        source, target = move
        pods = dict(self.pods)
        pods[target] = pods.pop(source)
        return Burrow(pods)

    def cost(self, move):
        (x, y), (to_x, to_y) = move
        return ENERGY[self.pods[x, y]] * (abs(x - to_x) + y + to_y)

    def solved(self):
        return all(x == HOME[kind] for (x, _), kind in self.pods.items())


def start():
    return Burrow({(2 + 2 * i, y): k for y, row in enumerate(ROWS, 1) for i, k in enumerate(row)})
