"""Which form the layers take on a card."""

from typing import Any

from statespace.compiler.program import Program
from statespace.layers.cuda import bitmap, unsorted
from statespace.layers.cuda.device import Device
from statespace.layers.cuda.hashed import DeviceHashLayers
from statespace.layers.search import LayeredSearch
from statespace.layers.steps import Steps


def layers_on_card(program: Program) -> LayeredSearch[Any]:
    """The fastest form that the rules allow and the card has room for."""
    device = Device(Steps(program))
    if bitmap.fits(device):
        return bitmap.DeviceBitmapLayers(device)
    if unsorted.fits(device):
        return unsorted.DeviceUnsortedLayers(device)
    return DeviceHashLayers(device)
