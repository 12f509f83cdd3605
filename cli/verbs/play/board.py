"""A state's picture as text, and the moves that arrow keys make on it."""

from statespace import Move
from statespace.core.model import picture_of
from statespace.core.pictures import Diagram, Tiles
from statespace.core.position import Position
from statespace.core.wording import Wording

DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

Cells = dict[tuple[int, int], str]  # by row and column; an empty cell holds ""


def board_text(position: Position, words: Wording) -> str:
    picture = picture_of(position.state)
    if isinstance(picture, Tiles) and any(picture.rows):
        return _grid(_cells(picture))
    if isinstance(picture, Diagram) and picture.labels and picture.edges:
        return _joins(picture, words)
    return words.translate(str(position.state))


def arrow_moves(position: Position) -> dict[str, Move]:
    """For each direction, the move that slides one tile that way into an empty cell.

    A direction that several moves share is left out.
    """
    if not isinstance(picture := picture_of(position.state), Tiles):
        return {}
    before = _cells(picture)
    moves: dict[str | None, list[Move]] = {}
    for move in position.state.moves():
        if isinstance(after := picture_of(position.state.apply(move)), Tiles):
            moves.setdefault(_direction(before, _cells(after)), []).append(move)
    return {way: alike[0] for way, alike in moves.items() if way and len(alike) == 1}


def _cells(tiles: Tiles) -> Cells:
    return {(r, c): text.strip() for r, row in enumerate(tiles.rows) for c, text in enumerate(row)}


def _direction(before: Cells, after: Cells) -> str | None:
    """The way that a tile went, if that is all that changed."""
    changed = [cell for cell in before if before[cell] != after.get(cell)]
    for way, (down, across) in DIRECTIONS.items():
        for source in changed:
            target = source[0] + down, source[1] + across
            is_pair = set(changed) == {source, target}
            if is_pair and not before[target] and after.get(target) == before[source]:
                return way
    return None


def _grid(cells: Cells) -> str:
    height, length = (1 + max(axis) for axis in zip(*cells, strict=True))
    width = max(1, *map(len, cells.values()))

    def rule(left: str, crossing: str, right: str) -> str:
        return left + crossing.join(["─" * (width + 2)] * length) + right

    def row(r: int) -> str:
        return "".join(f"│ {cells.get((r, c), ''):>{width}} " for c in range(length)) + "│"

    inside = f"\n{rule(*'├┼┤')}\n".join(map(row, range(height)))
    return "\n".join([rule(*"┌┬┐"), inside, rule(*"└┴┘")])


def _joins(diagram: Diagram, words: Wording) -> str:
    """A line for each vertex, in order, but for those that are faint and cut off."""
    labels = [label or "_" for label in diagram.labels]
    joined: list[list[str]] = [[] for _ in labels]
    for u, v in diagram.edges:
        joined[u].append(words("itself") if u == v else labels[v])
        if u != v:
            joined[v].append(labels[u])
    width = max(map(len, labels))
    return "\n".join(
        words(
            "{vertex} is joined to {others}",
            vertex=labels[vertex].rjust(width),
            others=", ".join(others) or words("nothing"),
        )
        for vertex, others in enumerate(joined)
        if others or vertex not in diagram.faint
    )
