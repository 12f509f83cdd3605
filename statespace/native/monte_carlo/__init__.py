"""Monte Carlo tree search, on all cores."""

from statespace.native.monte_carlo.engine import NativeMonteCarlo

__all__ = ["NativeMonteCarlo"]
