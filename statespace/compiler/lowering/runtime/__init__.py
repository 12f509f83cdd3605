"""Python's built-in types and functions, written in the subset that the compiler takes.

None of this is ever run by Python. Modules that set UNCHECKED do not test ints for overflow.
"""
