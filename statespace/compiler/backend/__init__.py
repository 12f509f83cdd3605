"""From the IR to LLVM's, and from that to machine code."""
