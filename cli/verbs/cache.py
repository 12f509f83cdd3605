"""`ss cache`: list or remove the stored tables. Compiled code stays."""

from typing import Annotated, Literal

from cli.printing.output import counted, say, table
from statespace.core.machine import cache_folder, size_text
from statespace.tables import stored_tables


def run(action: Annotated[Literal["list", "clear"], "What to do with the tables."], /) -> int:
    tables = [(path, path.stat().st_size, description) for path, description in stored_tables()]
    summary = f"{counted(len(tables), 'table')}, {size_text(sum(size for _, size, _ in tables))}"
    if action == "clear":
        for path, *_ in tables:
            path.unlink(missing_ok=True)
        print(f"Removed {summary}, from {cache_folder()}.")
        return 0
    print(f"{summary}, in {cache_folder()}.")
    if rows := [(size_text(size), text, f"({path.name})") for path, size, text in tables]:
        say(table(rows, align="><<"))
    return 0
