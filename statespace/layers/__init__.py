"""Breadth-first search for billions of states. Importing any of it imports Numba.

Each layer is split into *parts* by a hash. `steps` expands rows (`expanding`) and merges a part
(`merging`); `layered` runs those steps in a *place*: on `threads`, on `disk`, on a Dask `cluster`
or on a graphics card (`cuda`). Where a `sieve` fits, it drops known states before they are stored.
In memory that leaves nothing to merge (`sieved`), and a layer can be a mere `bitmap`.
"""
