"""Breadth-first search for billions of states of one word each. Importing any of it imports Numba.

Each layer is split into *parts* by a hash. `steps` expands states and merges a part; `layered`
runs those steps in a *place*: on `threads`, on `disk`, or on a Dask `cluster`.
Where a `sieve` fits, it drops known states before they are stored; in memory (`bitmap`), that
leaves nothing to merge.
"""
