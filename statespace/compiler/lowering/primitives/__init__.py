"""The operations that the run-time library is written in, which it knows as `m`.

Arrays are offsets, which the library holds as ints. So are raw words, such as a set's bits.
"""

from statespace.compiler.lowering.primitives.arithmetic import *  # noqa: F403
from statespace.compiler.lowering.primitives.bits import *  # noqa: F403
from statespace.compiler.lowering.primitives.foreign import *  # noqa: F403
from statespace.compiler.lowering.primitives.staging import *  # noqa: F403
from statespace.compiler.lowering.primitives.storage import *  # noqa: F403
from statespace.compiler.lowering.primitives.types import *  # noqa: F403
