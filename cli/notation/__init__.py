"""Moves and lines of play as people write them, and the positions that they lead to."""
