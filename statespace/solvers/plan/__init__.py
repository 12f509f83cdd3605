"""Which engine answers which question, and when one hands over to the next.

`games`, `routes` and `layers` each list their engines as rows and put them in order. A row imports
its compiled engine only when it is built, since Numba takes longer to import than a small job does.
"""
