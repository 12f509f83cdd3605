"""Breadth-first search with a hash set, on all cores, in the order of the plain engines.

A layer is worked through in *rounds*, each of three steps that threads share without a lock:

1. `brood`: each piece of the layer is expanded, and its children's keys are dealt into shards.
2. `reached`: each shard takes its keys, piece after piece, and marks those that are new.
3. `search`: each piece hands on its new children, in the order of their birth.
"""
