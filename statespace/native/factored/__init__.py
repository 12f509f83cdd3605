"""Search on a puzzle in factored form, with estimates that are derived from its operators.

`tokens` numbers the states. `patterns` says which tokens share a table, `building` fills a table,
and `databases` keeps ever larger sets of them. `pruning` finds redundant sequences of operators.
`idastar` and its `kernel` search with all that; `astar` packs it for a search that keeps its
states. `parity` and `schreier_sims` rule out unsolvable starts. Operators are data here, so one
compiled kernel serves every puzzle.
"""
