"""Whether the compiler can read this Python's bytecode."""

from statespace.compiler.frontend.bytecode import unknown_version

SUPPORTED = unknown_version() is None
