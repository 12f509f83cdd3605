"""Compiled Sprague-Grundy search. `engines/sprague_grundy.py` explains the method."""

from statespace.native.sprague_grundy.engine import NativeSpragueGrundy

__all__ = ["NativeSpragueGrundy"]
