"""A Python dict or a JSON object that gives each vertex its neighbours."""

import ast
import re
import warnings
from unicodedata import normalize

from games.formats.builder import MAX_ARCS, GraphBuilder, Listing
from games.formats.cells import content_lines
from games.formats.lists import from_lists
from games.formats.titles import pass_over
from statespace import InputError

OPENING = re.compile(
    r"""^[ \t]*+(?:\w+ *= *)?(?=\{(?:\s|#.*)*+(?:-?\d+|"[^"\n]*"|'[^'\n]*')\s*:)""",
    re.MULTILINE,
)


def read(builder: GraphBuilder) -> Listing:
    source = builder.source
    builder.check_size(source.text.count(","), limit=2 * MAX_ARCS)
    lines = [line for line in source.lines() if not line[1].startswith("```")]
    text = "\n".join(text for _, text in lines).replace("\xa0", " ")
    titles, text = OPENING.split(text, maxsplit=1)
    numbers = [number for number, _ in lines[titles.count("\n") :]]
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.rstrip().removesuffix(";"), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as problem:
        line = numbers[min(getattr(problem, "lineno", None) or 1, len(numbers)) - 1]
        raise source.error("not a valid Python or JSON dict", line) from None
    if not isinstance(tree, ast.Dict):
        raise source.error("expected one Python or JSON dict", numbers[0])
    lists = []
    for key, value in zip(tree.keys, tree.values, strict=True):  # a repeated key is still here
        line = numbers[(key or value).lineno - 1]
        try:
            vertex, near = _name(ast.literal_eval(key or "")), ast.literal_eval(value)
            lists.append((line, vertex, _neighbours(builder, line, near)))
        except InputError:
            raise
        except (SyntaxError, TypeError, ValueError):
            cause = "expected a Python or JSON dict of vertices and lists of their neighbours"
            raise source.error(f"{cause}, without weights", line) from None
    above = [line for line in content_lines(source) if line.number < numbers[0]]
    pass_over(source, above, {name for _, vertex, near in lists for name in (vertex, *near)})
    return from_lists(builder, "dict", lists)


def _neighbours(builder: GraphBuilder, line: int, near: object) -> list[str]:
    if isinstance(near, dict):  # each neighbour has a weight, or networkx's attributes
        for data in near.values():
            attributes = data if isinstance(data, dict) else {"weight": data}
            if any(isinstance(each, dict) for each in attributes.values()):
                raise TypeError("a multigraph's keys")
            builder.check_weight(str(attributes.get("weight", 1)), line)
    elif not isinstance(near, list | tuple | set):
        raise TypeError("no list")
    return [_name(other) for other in near]


def _name(vertex: object) -> str:
    if type(vertex) not in (str, int):
        raise TypeError("no name")
    name = str(vertex).encode("utf-16", "surrogatepass").decode("utf-16")  # JSON escapes in pairs
    return normalize("NFC", name)
