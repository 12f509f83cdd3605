"""The matrix-or-list experiment: one recursion, compiled for each way to hold a graph.

It is written as a first program in C++ would be, so that its timings say something about those.
Its modules import Numba.
"""
