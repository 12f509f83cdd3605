"""Decide every position once, keep the result in a file, and answer from that without search."""

from statespace.solvers.tablebase.building import build_tablebase
from statespace.solvers.tablebase.reading import Stored, Tablebase, opened

__all__ = ["Stored", "Tablebase", "build_tablebase", "opened"]
