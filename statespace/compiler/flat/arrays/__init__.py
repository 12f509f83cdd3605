"""NumPy arrays: a shape and a dtype that are known, and items that are not.

NumPy itself works out each rearrangement, on an array of slot numbers, and each operation on
items, for all of their cases. So types wrap and promote exactly as they do in NumPy.
"""
