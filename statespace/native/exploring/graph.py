"""The compiled exploration makes the same graph as the plain one."""

from statespace.engines.support.graph import Graph

__all__ = ["Graph"]
