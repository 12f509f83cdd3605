"""Text that a user brought, with its name, so that errors can say where they are."""

import re
import sys
from collections.abc import Iterator
from math import inf
from os import PathLike

from attrs import frozen

from statespace.core.arguments import check_argument, checking_arguments
from statespace.core.errors import InputError

MAX_BYTES = 32 << 20
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]


@frozen
class Source:
    """The text of a file, of one line of it, or of a command-line option.

    >>> print(Source("0 1\\n1 x", "graph.txt").error("expected a number", line=2))
    graph.txt, line 2: expected a number.
    """

    text: str
    name: str = "input"
    first_line: int = 1

    def __attrs_post_init__(self) -> None:
        check_argument("text", self.text)

    @classmethod
    @checking_arguments
    def read(cls, path: str | PathLike[str]) -> "Source":
        """Read a text file in UTF-8, UTF-16 or Windows-1252; `-` is standard input."""
        from charset_normalizer import from_bytes

        name = "standard input" if path == "-" else str(path)
        try:
            if path == "-":
                raw = sys.stdin.buffer.read(MAX_BYTES + 1)
            else:
                with open(path, "rb") as file:
                    raw = file.read(MAX_BYTES + 1)
        except OSError as problem:
            raise InputError(f"{name}: {(problem.strerror or 'cannot read').lower()}.") from None
        if len(raw) > MAX_BYTES:
            raise InputError(f"{name}: larger than the limit of {MAX_BYTES >> 20} MB.")
        # Take what decodes, however little it looks like prose: graph6 and drawn boards do not.
        match = from_bytes(
            raw,
            steps=1,
            chunk_size=1,
            threshold=inf,
            cp_isolation=ENCODINGS,
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0" in (text := str(match)):
            raise InputError(f"{name}: not a text file; save it as plain text or CSV, in UTF-8.")
        return cls(text, name)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, whatever the line ends."""
        return enumerate(re.split(r"\r{0,2}\n|\r", self.text), self.first_line)

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this source and the line, which goes without saying if it has one.

        An option, whose name starts with `--`, has no lines.
        """
        if self.name.startswith("--"):
            line = None
        elif line is None and self.text.strip() and not re.search(r"[\r\n]", self.text.rstrip()):
            line = self.first_line
        return InputError(f"{self.name}{'' if line is None else f', line {line}'}: {cause}.")
