"""Flat rules: partial evaluation of a class's methods into the IR, where shapes are fixed.

Calls are inlined, loops unrolled and branches merged, so that no tuple, list or set is left.
Whatever this cannot follow exactly makes the rule *fail* for that state, which then goes to the
general form. See `docs/compiler.md`.
"""
