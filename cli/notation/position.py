"""Moved to `statespace.core.position`."""

from statespace.core.position import Playable, Position

__all__ = ["Playable", "Position"]
