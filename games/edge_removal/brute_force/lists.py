"""For each of `n` vertices, a singly linked list of its neighbours, in rising order.

A *cell* is two words on the heap: the address of the next cell, and a vertex. A *link* is a place
that points to a cell: the head of a list, or the first word of another cell.
"""

from games.edge_removal.brute_force.heap import NULL, delete, new, read, write

VERTEX = 1  # its place in a cell


def words(n: int) -> int:
    return n


def find(link: int, v: int) -> int:
    """The first link from this one on that points to `v`, to a later vertex, or nowhere."""
    while read(link) != NULL and read(read(link) + VERTEX) < v:
        link = read(link)
    return link


def next_neighbour(heads: int, n: int, u: int, v: int) -> int:
    cell = read(find(heads + u, v))
    return n if cell == NULL else read(cell + VERTEX)


def remove(heads: int, n: int, u: int, v: int) -> None:
    link = find(heads + u, v)
    cell = read(link)
    write(link, read(cell))
    delete(cell)


def insert(heads: int, n: int, u: int, v: int) -> None:
    link, cell = find(heads + u, v), new(2)
    write(cell, read(link))
    write(cell + VERTEX, v)
    write(link, cell)


def is_isolated(heads: int, n: int, u: int) -> bool:
    return read(heads + u) == NULL
