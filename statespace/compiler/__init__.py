"""From an ordinary class to `Rules`, and from `Rules` and a kernel to machine code."""
