"""Text that a user brought, with its name, so that errors can say where they are."""

import codecs
import re
import sys
from collections.abc import Iterator
from os import PathLike

from attrs import frozen

from statespace.core.errors import InputError

MAX_BYTES = 32 << 20
BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


@frozen
class Source:
    """The text of a file, of one line of it, or of a command-line option."""

    text: str
    name: str = "input"
    first_line: int = 1

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Source":
        """Read a text file in any common encoding; `-` is standard input."""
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
        text = _decode(raw)
        if "\0" in text:
            raise InputError(f"{name}: not a text file; save it as plain text or CSV.")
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


def _decode(raw: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding, errors="replace")
    for encoding, high_bytes in ("utf-16-le", raw[1:64:2]), ("utf-16-be", raw[:64:2]):
        if high_bytes and not any(high_bytes):  # UTF-16 without its mark
            return raw.decode(encoding, errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")
