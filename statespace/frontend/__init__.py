"""From the bytecode of each CPython to one normal form. No other code names an opcode."""
