"""A state's picture as text, and a line of play with the board after each move."""

from collections.abc import Iterable
from itertools import accumulate
from textwrap import indent

from statespace import Move
from statespace.core.messages.wording import Wording
from statespace.core.pictures import Content, Diagram, Piece, Tiles
from statespace.core.position import Position
from statespace.export.pictures.of_state import own_picture


def board_text(position: Position, words: Wording) -> str:
    picture = own_picture(position.state, position.player, position.points)
    if isinstance(picture, Tiles) and picture.cells():
        is_whole = len(picture.cells()) == len(picture.rows) * max(map(len, picture.rows))
        is_plain = picture.shape == "square" and is_whole and not picture.captions
        return _grid(picture, words) if is_plain else _cells_in_brackets(picture, words)
    if isinstance(picture, Diagram) and picture.labels and picture.edges:
        return _joins(picture, words)
    return words.translate(str(position.state))


def positions_along(start: Position, moves: Iterable[Move]) -> list[Position]:
    return list(accumulate(moves, Position.after, initial=start))


def boards_text(positions: list[Position], names: list[str], words: Wording) -> list[str]:
    """`names` are those of the moves. A board of one line stands beside its move."""
    labels = [words("start"), *(f"{number}. {name}" for number, name in enumerate(names, 1))]
    boards = [board_text(position, words) for position in positions]
    if any("\n" in board for board in boards):
        pairs = zip(labels, boards, strict=True)
        return ["\n\n".join(f"{label}\n{indent(board, '  ')}" for label, board in pairs)]
    width = max(map(len, labels))
    return [f"{label:{width}}  {board}" for label, board in zip(labels, boards, strict=True)]


def _text(content: Content, words: Wording) -> str:
    """A piece without a text of its own shows whose it is."""
    if isinstance(content, Piece):
        return content.text or _owner(content, words) or "o"
    return content.strip()


def _owner(piece: Piece, words: Wording) -> str:
    if piece.player is None:
        return ""
    initials = [name[:1] for name in words.players]
    return (initials if len(set(initials)) == 2 else "XO")[piece.player]


def _grid(tiles: Tiles, words: Wording) -> str:
    rows = [[_text(cell or "", words) for cell in row] for row in tiles.rows]
    width = max(1, *(len(text) for row in rows for text in row))

    def rule(left: str, crossing: str, right: str) -> str:
        return left + crossing.join(["─" * (width + 2)] * len(rows[0])) + right

    lines = ("".join(f"│ {text:>{width}} " for text in row) + "│" for row in rows)
    return "\n".join([rule(*"┌┬┐"), f"\n{rule(*'├┼┤')}\n".join(lines), rule(*"└┴┘")])


def _cells_in_brackets(tiles: Tiles, words: Wording) -> str:
    """Brackets tell the cells from the captions. Each text is centred on its point."""
    cells = {point: _text(content, words) for point, content in tiles.cells().items()}
    width = max(1, *map(len, cells.values()))
    brackets = {"square": "[{}]", "text": "{}", "stack": "|{}|"}.get(tiles.shape, "({})")
    texts = [(point, brackets.format(text.center(width))) for point, text in cells.items()]
    pitch = len(texts[0][1]) + (tiles.shape != "text")
    letters: dict[tuple[int, int], str] = {}
    for (x, y), text in [*texts, *tiles.captions]:
        middle = (x + y / 2 * (tiles.shape == "hexagon")) * pitch
        for at, letter in enumerate(str(text), int(middle - len(str(text)) // 2)):
            letters[at, round(y)] = letter
    across, down = (range(min(axis), max(axis) + 1) for axis in zip(*letters, strict=True))
    return "\n".join("".join(letters.get((x, y), " ") for x in across).rstrip() for y in down)


def _joins(diagram: Diagram, words: Wording) -> str:
    """A line for each vertex, in order, but for those that are faint and cut off."""
    labels = [
        _owner(label, words) + label.text if isinstance(label, Piece) else label or "_"
        for label in diagram.labels
    ]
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
