"""Write files so that a reader sees the old content or the new, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block has ended well."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must stay what it is
        with path.open("wb") as file:
            yield file
        return
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(real)
    except OSError as problem:
        problem.filename = str(path)  # the user knows nothing of the draft
        raise
    finally:
        draft.unlink(missing_ok=True)
