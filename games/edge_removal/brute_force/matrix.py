"""An adjacency matrix: `n` rows of `n` entries, each the number of edges between two vertices."""

from games.edge_removal.brute_force.heap import read, write


def words(n: int) -> int:
    return n * n


def next_neighbour(matrix: int, n: int, u: int, v: int) -> int:
    row = matrix + u * n
    for column in range(v, n):
        if read(row + column):
            return column
    return n


def remove(matrix: int, n: int, u: int, v: int) -> None:
    entry = matrix + u * n + v
    write(entry, read(entry) - 1)


def insert(matrix: int, n: int, u: int, v: int) -> None:
    entry = matrix + u * n + v
    write(entry, read(entry) + 1)


def is_isolated(matrix: int, n: int, u: int) -> bool:
    row = matrix + u * n
    for column in range(n):  # noqa: SIM110 (Numba has no `all` for a generator)
        if read(row + column):
            return False
    return True
