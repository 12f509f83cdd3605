"""Layers on a graphics card, from unchanged packed rules. It needs the `gpu` extra.

`porting` turns functions into device code, `kernels` holds what runs on the card, and `device`
runs it. Rules with an index get a `bitmap` on the card; others are `hashed` there, part by part.
"""

from importlib.util import find_spec

import numpy as np

from statespace.core.errors import InputError

if not find_spec("numba_cuda"):
    raise InputError('native-cuda needs numba-cuda; run pip install "numba-cuda[cu12]==0.30.*".')

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda 0.30 needs it, and NumPy 2.5 has none
