"""Read a puzzle's operators off the IR of its rules, by proof.

`factored.py` has what comes out, and `derivation.py` the way there.
"""
