"""Breadth-first search for billions of states. Importing an engine here imports Numba.

`search` goes from one layer to the next. Its subclasses differ in how they drop known states.

By sorting (delayed duplicate detection): a hash splits each layer into *parts*, and `steps` expands
rows and merges one part at a time: `in_memory`, in `external_memory`, on a Dask
`cluster` or with `cuda`.

By a bitmap of `visited` states, for rules with an `index`: layers can then stay `unsorted`, or be
a `bitmap` themselves, whose `segments` are filled `top_down` or `bottom_up`.
"""
