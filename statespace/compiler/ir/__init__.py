"""The intermediate representation (IR) of flat rules: whole numbers in SSA form, with no memory.

A rule is a graph of `Node`s over one number, the packed state. Each node knows the range of its
value, so nothing can overflow: the backend gives each node as many bits as its range needs.
"""
