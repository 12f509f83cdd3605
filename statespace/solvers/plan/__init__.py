"""Which engine answers which question, and when one hands over to the next.

Each question has a module that has an `EngineRow` for each engine, and puts them in order. A row
imports its compiled engine only when it is built, since Numba takes longer to import than a small
job does.
"""
