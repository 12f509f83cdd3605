"""A new release of Numba can break only one module."""

import re

from helpers import ROOT

PRIVATE = re.compile(r"^ *(from|import) numba\.(?!extending\b)|from numba import .*\bcore\b", re.M)


def test_one_module_imports_the_private_names():
    files = [
        path for name in ("statespace", "games", "cli") for path in (ROOT / name).rglob("*.py")
    ]
    users = [path.name for path in files if PRIVATE.search(path.read_text(encoding="utf-8"))]
    assert users == ["numba_private.py"]
