"""Edge removal on machine words: bit `e` of a state says whether edge `e` is left."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from games.edge_removal.edge import OnGraph
from games.graphs.graph import Pair
from statespace import Buffer, Rules
from statespace.bits import lowest, popcount, put, wrap

S = TypeVar("S")
Words = tuple[int, ...]


class Incidence(NamedTuple):
    order: int
    ends: list[int]  # two for each edge
    incident: list[int]  # for each vertex, the words of its edges
    repeats: list[int]  # the words of the edges that are parallel to the next one


class Incident(Protocol):
    @property
    def incident(self) -> list[int]: ...


def has(state: Words, edge: int) -> int:
    return state[edge >> 6 if len(state) > 1 else 0] >> (edge & 63) & 1


def cut(state: Words, edge: int) -> Words:
    word = edge >> 6 if len(state) > 1 else 0
    return put(state, word, state[word] & ~(1 << (edge & 63)))


def degree(board: Incident, state: Words, vertex: int) -> int:
    count = 0
    for word in range(len(state)):
        count += popcount(state[word] & board.incident[vertex * len(state) + word])
    return count


def moves(board: Incidence, state: Words, out: Buffer) -> int:
    """Of parallel edges only the last can be cut, so that each graph has one form."""
    count = 0
    for word in range(len(state)):
        left = state[word]
        while left:
            edge = 64 * word + lowest(left)
            if not (board.repeats[word] & left & -left and has(state, edge + 1)):
                out[count] = edge
                count += 1
            left = wrap(left & left - 1)
    return count


def apply(board: Incidence, state: Words, edge: int) -> Words:
    return cut(state, edge)


def score(board: Incidence, state: Words, edge: int) -> tuple[int, bool]:
    u, v = board.ends[2 * edge], board.ends[2 * edge + 1]
    points = int(degree(board, state, u) == 1) + int(u != v and degree(board, state, v) == 1)
    return points, points > 0


def bounds(board: Incidence, state: Words) -> tuple[int, int]:
    left = 0
    for vertex in range(board.order):
        left += degree(board, state, vertex) > 0
    return -left, left


def rank(board: Incidence, state: Words, edge: int) -> int:
    """Captures first, and last the moves that offer one."""
    u, v = board.ends[2 * edge], board.ends[2 * edge + 1]
    least = min(degree(board, state, u), degree(board, state, v))
    return 0 if least == 1 else 2 if least == 2 else 1


def words_of(bits: Iterable[int], width: int) -> Words:
    """The words in which exactly these bits are set."""
    words = [0] * width
    for bit in bits:
        words[bit >> 6] |= wrap(1 << (bit & 63))
    return tuple(words)


def rules_on(
    edges: Sequence[Pair],
    start: S,
    bits_of: Callable[[S], Iterable[int]],
    state_of: Callable[[list[int]], S],
    repeats: Iterable[int] = (),
) -> Rules[Incidence, Words]:
    """Rules for states that are sets of these edges. A repeat is one move with the next edge."""
    width = max(1, -(-len(edges) // 64))
    incident: dict[int, list[int]] = {}
    for at, edge in enumerate(edges):
        for vertex in edge:
            incident.setdefault(vertex, []).append(at)
    number = {vertex: at for at, vertex in enumerate(incident)}
    board = Incidence(
        order=len(incident),
        ends=[number[end] for edge in edges for end in edge],
        incident=[word for bits in incident.values() for word in words_of(bits, width)],
        repeats=list(words_of(repeats, width)),
    )
    return Rules(
        data=board,
        start=words_of(bits_of(start), width),
        max_moves=len(edges),
        checked=False,
        moves=moves,
        apply=apply,
        score=score,
        bounds=bounds,
        rank=rank,
        pack=lambda state: words_of(bits_of(state), width),
        unpack=lambda words: state_of([at for at in range(len(edges)) if has(words, at)]),
    )


def rules_for(start: OnGraph) -> Rules[Incidence, Words]:
    """Packed rules for every state that can follow `start`."""
    edges = start.board.edges
    first = {edge: at for at, edge in reversed(list(enumerate(edges)))}

    def bits_of(state: OnGraph) -> set[int]:
        bits: set[int] = set()
        for edge in state.edges():
            bit = first.get(edge, len(edges))
            while bit in bits:
                bit += 1
            if edges[bit : bit + 1] != (edge,):
                raise ValueError("this state has an edge that the game did not begin with")
            bits.add(bit)
        return bits

    def state_of(bits: list[int]) -> OnGraph:
        return start.of(start.board, (edges[bit] for bit in bits))

    repeats = (at for at in range(len(edges) - 1) if edges[at] == edges[at + 1])
    return rules_on(edges, start, bits_of, state_of, repeats)
