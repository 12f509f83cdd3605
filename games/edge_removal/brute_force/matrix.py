"""An adjacency matrix: `n` rows of `n` entries, each the number of edges between two vertices."""

from games.edge_removal.brute_force.heap import read, write


def words(n: int) -> int:
    return n * n


def next_neighbour(matrix: int, n: int, u: int, v: int) -> int:
    while v < n and not read(matrix + u * n + v):
        v += 1
    return v


def remove(matrix: int, n: int, u: int, v: int) -> None:
    entry = matrix + u * n + v
    write(entry, read(entry) - 1)


def insert(matrix: int, n: int, u: int, v: int) -> None:
    entry = matrix + u * n + v
    write(entry, read(entry) + 1)


def is_isolated(matrix: int, n: int, u: int) -> bool:
    return next_neighbour(matrix, n, u, 0) == n
