"""What compiling a class gives. It holds no address, so another process can load it."""

from attrs import frozen

from statespace.compiler.backend.flat_code import FlatCode
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.machine import Image


@frozen
class Settings:
    """All that decides the code, besides the class."""

    layout: Layout
    max_moves: int
    wide: bool = False
    left_out: frozenset[str] = frozenset()
    guesses: bool = True  # whether the universe may have more members than the layout needs
    flat: bool = True  # whether rules take the flat form where they have one
    hard_states: tuple[int, ...] = ()  # packed; the general form fails, so the flat one must not
    copies_deeply: bool = False  # whether the class uses `deepcopy`; see `aliasing.py`
    notes: tuple[str, ...] = ()  # what the user has been told of these choices


@frozen
class Artifact:
    settings: Settings
    abilities: tuple[str, ...]  # those that are compiled, with `children` first
    has_cost: bool
    general: Image
    flat: FlatCode
    samples: tuple[int, ...]  # packed states, which any wider layout has to cover too
