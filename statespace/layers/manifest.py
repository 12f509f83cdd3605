"""The record of a search on disk: `manifest.json`. `docs/scale.md` describes the format."""

import hashlib
import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from statespace.compiler.kernels import rules_digest
from statespace.core import version
from statespace.core.errors import InputError
from statespace.core.files import replacing
from statespace.core.notes import note
from statespace.core.rules import AnyRules, state_of

NAME = "manifest.json"
FORMAT, VERSION = "statespace-layers", 1
WALKS, STEPS = 20, 200


def identity(rules: AnyRules, game: str) -> dict[str, Any]:
    """The keys that tell one search from another."""
    python = "{}.{}".format(*sys.version_info)
    return {
        "game": game,
        "start": rules.start[0],
        "rules": _behaviour(rules),
        "code": rules_digest(rules),
        "software": f"statespace {version.__version__}, Python {python}, NumPy {np.__version__}",
    }


def check_identity(folder: Path, saved: dict[str, Any], ours: dict[str, Any]) -> None:
    """Refuse another search's folder. Digests of code compare only under the same software."""
    is_upgraded = saved["software"] != ours["software"]
    if any(saved[key] != ours[key] for key in ["start", "rules"] + ["code"] * (not is_upgraded)):
        cause = f"it holds a search from another start or by other rules ({saved['game']})"
        raise InputError(f"{folder}: {cause}; use another folder.")
    if is_upgraded:
        note(f"{folder} was saved under {saved['software']}. The rules seem to act the same.")


def _behaviour(rules: AnyRules) -> str:
    """A digest of what the rules do, along some fixed walks from the start.

    Unlike a digest of their code, it outlasts a new version of Python, and a tidying up.
    """
    digest, start = hashlib.sha256(b"%d" % rules.reversible), state_of(rules)
    for _ in range(WALKS):
        state = start
        for _ in range(STEPS):
            children = sorted({state.apply(move).words for move in state.moves()})
            digest.update(json.dumps([state.words, children]).encode())
            if not children:
                break
            state = type(start)(children[int.from_bytes(digest.digest()[:4]) % len(children)])
    return digest.hexdigest()


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The manifest, or None if there is none. One that cannot be trusted is an error."""
    path = folder / NAME
    try:
        manifest = json.loads(path.read_bytes())
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise InputError(f"{path}: not written by statespace; use another folder.")
        if manifest["version"] != VERSION:
            cause = f"format version {manifest['version']} needs a newer statespace"
            raise InputError(f"{path}: {cause}.")
        if manifest.pop("crc32") == _checksum(manifest):
            return dict(manifest)
    except FileNotFoundError:
        return None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{path}: the file is damaged; start afresh in another folder.")


def saved_layers(folder: Path) -> list[int]:
    return list((read_manifest(folder) or {}).get("layers", ()))


def write_manifest(folder: Path, fields: dict[str, Any]) -> None:
    manifest = {"format": FORMAT, "version": VERSION, **fields}
    with replacing(folder / NAME) as file:
        file.write(json.dumps(manifest | {"crc32": _checksum(manifest)}).encode())
        file.flush()
        os.fsync(file.fileno())


def _checksum(manifest: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(manifest, sort_keys=True).encode())
