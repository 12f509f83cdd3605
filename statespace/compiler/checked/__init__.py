"""Compile packed rules so that they give what Python gives, or else stop.

    guards       stand between a kernel and the rules, and hold them to `max_moves`
    subset       refuses what cannot be checked
    statements   reads Numba's typed statements
    arithmetic   each operator on words, with a bit that says whether it overflowed
    lowering     puts those operators, and all other checks, into the machine code

A check that fails raises `OutOfRange`. The rules then run in Python on the same states, where they
either raise an error of their own, or carry on with ints of any size.
"""
