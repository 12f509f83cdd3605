"""The record of a search on disk: `manifest.json`. `docs/scale.md` describes the format."""

import json
import zlib
from pathlib import Path
from typing import Any

from statespace.core.errors import InputError
from statespace.core.files import replacing

NAME = "manifest.json"
FORMAT, VERSION = "statespace-layers", 2

Manifest = dict[str, Any]  # JSON


def read_manifest(folder: Path) -> Manifest | None:
    """The manifest, or None if there is none. One that cannot be trusted is an error."""
    path = folder / NAME
    try:
        manifest = json.loads(path.read_bytes())
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise InputError(f"{path}: not written by statespace; use another folder.")
        if manifest["version"] not in range(1, VERSION + 1):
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


def write_manifest(folder: Path, fields: Manifest) -> None:
    manifest = {"format": FORMAT, **fields}
    with replacing(folder / NAME) as file:
        file.write(json.dumps(manifest | {"crc32": _checksum(manifest)}).encode())


def _checksum(manifest: Manifest) -> int:
    return zlib.crc32(json.dumps(manifest, sort_keys=True).encode())
