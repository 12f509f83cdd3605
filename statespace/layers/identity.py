"""What tells one search on disk from another, so that none resumes from another's layers."""

import hashlib
import inspect
import json
import linecache
import sys
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.kernels import rules_digest
from statespace.compiler.program import Program
from statespace.core import version
from statespace.core.errors import InputError
from statespace.core.notes import note
from statespace.layers.manifest import VERSION

WALKS, STEPS = 20, 200


def identity(program: Program, game: str) -> dict[str, Any]:
    """The keys that tell one search from another, in the earliest version that can say it."""
    rules, python = program.rules, "{}.{}".format(*sys.version_info)
    ours = f"{version.__version__} (layers {VERSION})"
    keys = {
        "version": 1,
        "game": game,
        "start": rules.start[0],
        "rules": _behaviour(program),
        "code": _code(program),
        "software": f"statespace {ours}, Python {python}, NumPy {np.__version__}",
    }
    if len(rules.start) == 1 and not (program.folds or rules.origin.layout):
        return keys
    more = {"start": list(rules.start), "folded": program.folds, "layout": rules.origin.layout}
    return keys | more | {"version": 2}


def check_identity(folder: Path, saved: dict[str, Any], ours: dict[str, Any]) -> None:
    """Refuse another search's folder. Digests of code compare only under the same software."""
    is_upgraded = saved["software"] != ours["software"]
    if saved.get("folded", False) != ours.get("folded", False):
        which = "up to symmetry" if saved.get("folded") else "without symmetry"
        raise InputError(f"{folder}: it holds a search {which}; use another folder.")
    keys = ["start", "rules", "layout"] + ["code"] * (not is_upgraded)
    if any(saved.get(key) != ours.get(key) for key in keys):
        raise foreign(folder, saved)
    if is_upgraded:
        note(f"{folder} was saved under {saved['software']}. The rules seem to act the same.")


def foreign(folder: Path, saved: dict[str, Any]) -> InputError:
    cause = f"it holds a search from another start or by other rules ({saved['game']})"
    return InputError(f"{folder}: {cause}; use another folder.")


def _behaviour(program: Program) -> str:
    """A digest of what the rules do, along some fixed walks from the start.

    Unlike a digest of their code, it outlasts a new version of Python, and a tidying up.
    """
    rules, digest = program.rules, hashlib.sha256(b"%d" % program.rules.reversible)
    for _ in range(WALKS):
        words = rules.start
        for _ in range(STEPS):
            with program.replaying([words]):
                children = sorted(set(program.children(words)))
                keys = [rules.canonical(program.plain_data, words)] if rules.canonical else []
            digest.update(json.dumps([words, children, *keys]).encode())
            if not children:
                break
            words = children[int.from_bytes(digest.digest()[:4]) % len(children)]
    return digest.hexdigest()


def _code(program: Program) -> str:
    """A compiled class's code is known by the file that defines its moves."""
    rules = program.rules
    if not (rules.origin.layout and rules.unpack):
        symmetry: dict[str, Any] = {"moves": rules.canonical}
        return rules_digest(rules) + rules_digest(evolve(rules, **symmetry)) * program.folds
    moves = getattr(inspect.unwrap(type(rules.unpack(rules.start)).moves), "__code__", None)
    source = "".join(linecache.getlines(moves.co_filename)) if moves else ""
    return hashlib.sha256(source.encode()).hexdigest()[:20]
