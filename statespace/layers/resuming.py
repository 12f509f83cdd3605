"""Decide whether a search may go on from the layers in a folder.

It may if its rules have the fingerprint that the manifest has. If not, the layers are counted
again, in a folder inside, and the new count takes their place if the two agree.
"""

import sys
from contextlib import ExitStack, closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import GOLDEN
from statespace.core import version
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note, one_line
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.rules import AnyRules
from statespace.layers.codec import Codec
from statespace.layers.external_memory import DiskLayers
from statespace.layers.folder import LayerFolder
from statespace.layers.manifest import VERSION, Manifest
from statespace.layers.steps import Steps

RECOUNT = ".recount"
PROMISES = "index", "reversible"  # which decide what a folder holds


def search_in(path: Path, program: Program, identity: Manifest) -> DiskLayers:
    """The search that a folder holds, or a new one. Another search's folder is refused."""
    with ExitStack() as on_failure:
        folder = on_failure.enter_context(closing(LayerFolder(path)))
        if (saved := folder.saved) and saved["layers"]:
            _check_start(folder, saved, identity)
        steps = Steps(program)
        if saved and saved["layers"] and not _is_same_search(saved, identity):
            if _has_same_rules(saved, identity) and not _keeps_promises(saved, identity):
                folder.save(identity)  # its layers rest on a promise that has proved false
            else:
                _recount(folder, saved, steps, identity)
        search = DiskLayers(steps, folder, identity)
        on_failure.pop_all()
        return search


def identity_of(model: Model[Any], rules: AnyRules, up_to_symmetry: bool) -> Manifest:
    """The keys of the manifest that tell one search from another."""
    python = "{}.{}".format(*sys.version_info)
    return {
        "version": VERSION,
        "game": one_line(model.start)[:200],
        "start": list(rules.start),
        "folded": up_to_symmetry,
        "layout": rules.origin.layout,
        "rules": fingerprint(model.start, model.start, model.packed and model.packed(model.start)),
        "assumes": [name for name in PROMISES if getattr(rules, name)],
        "software": f"statespace {version.__version__}, Python {python}",
    }


def _has_same_rules(saved: Manifest, ours: Manifest) -> bool:
    return bool(ours["rules"]) and saved["rules"] == ours["rules"]


def _has_same_words(saved: Manifest, ours: Manifest) -> bool:
    return bool(saved.get("layout") == ours["layout"])


def _keeps_promises(saved: Manifest, ours: Manifest) -> bool:
    return {*saved["assumes"]} <= {*ours["assumes"]}


def _is_same_search(saved: Manifest, ours: Manifest) -> bool:
    is_alike = all(saved.get(key) == ours[key] for key in ("start", "folded", "layout"))
    return is_alike and _has_same_rules(saved, ours) and _keeps_promises(saved, ours)


def _check_start(folder: LayerFolder, saved: Manifest, ours: Manifest) -> None:
    if saved.get("folded", False) != ours["folded"]:
        raise _refusal(folder, "without symmetry" if ours["folded"] else "up to symmetry")
    start = saved["start"] if saved["version"] > 1 else [saved["start"]]
    if start != ours["start"] if _has_same_words(saved, ours) else saved["game"] != ours["game"]:
        raise _refusal(folder, f"from another start ({saved['game']})")


def _recount(folder: LayerFolder, saved: Manifest, steps: Steps, ours: Manifest) -> None:
    """A recount that a limit stops is kept, and goes on like any other search."""
    keys = _checksum(folder, steps) if _has_same_words(saved, ours) else None
    if _has_same_rules(saved, ours):
        cause = f"The states need other words than those in {folder.path}"
    else:
        cause = f"{folder.path} may be from other rules"
    note(f"{cause}, so its layers are counted again, up to depth {len(saved['layers']) - 1}.")
    with closing(LayerFolder(folder.path / RECOUNT)) as inner:
        if inner.saved and not _is_same_search(inner.saved, ours):
            inner.save(ours)
        depth = _first_difference(DiskLayers(steps, inner, ours), saved)
        if depth is None and keys and keys != _checksum(inner, steps):
            depth = len(saved["layers"]) - 1
        if depth is None:
            folder.take_over(inner)
        inner.remove()
    if depth is not None:
        raise _refusal(folder, f"by other rules, whose states at depth {depth} are not the same")


def _first_difference(search: DiskLayers, saved: Manifest) -> int | None:
    """The first depth at which a search finds another number of states, as far as was saved."""
    sizes: list[int] = saved["layers"]
    for depth, (size, layer) in enumerate(zip_longest(sizes, search.layers())):
        if size is None or layer is None or len(layer) != size:
            return depth
        search.budget.report(f"Counting again, depth {depth}", depth / len(sizes))
        if depth == len(sizes) - 1 and not saved["complete"]:
            break
    return None


def _checksum(folder: LayerFolder, steps: Steps) -> list[int]:
    """Of the keys in a folder's last layer, however they are split into parts."""
    shape, budget = steps.shape, steps.program.budget
    codec, sums = Codec(len(shape.row), budget), np.zeros(len(shape.key), np.int64)
    for layer in folder.kept():  # the others are read too, so that damage is found at once
        sums[:] = 0
        for part in layer.parts:
            raw = folder.read(part)
            if len(shape.row) > 1 and len(raw) != 8 * len(shape.row) * part.size:
                raise _refusal(folder, "by other rules, whose keys have another width")
            keys = codec.decode(raw, part.size)[:, : len(shape.key)]
            mixed = (keys ^ keys >> 32) * GOLDEN
            sums += ((mixed ^ mixed >> 32) * GOLDEN).sum(axis=0)
            budget.tick(0)
    return list(sums.tolist())


def _refusal(folder: LayerFolder, which: str) -> InputError:
    return InputError(f"{folder.path}: it holds a search {which}; use another folder.")
