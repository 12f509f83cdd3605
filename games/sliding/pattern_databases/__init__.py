"""Additive pattern tables (Korf and Felner, 2002), for any graph and any goal.

Split the tiles into *patterns*. For each way to place a pattern's tiles, a table holds the least
number of *their* moves that brings them home. No move is counted twice, so the sum over the
patterns is a lower bound on the whole route.

`scheme` says how tables are laid out, `partition` chooses the patterns, `building` fills the
tables, `rules` searches with them, and `ladder` decides when they are worth having.
"""
