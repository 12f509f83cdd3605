"""Number every reachable state and keep every move, on all cores."""

from statespace.native.exploring.explorer import Explorer

__all__ = ["Explorer"]
