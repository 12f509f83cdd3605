"""How a solver uses a game's promises, such as an `estimate`, without believing them blindly.

1. While it searches, and once it has an answer, an audit checks the promises that the engine uses
   against what was seen: `route_audit` in a puzzle, `value_audit` and `grundy_audit` in a game,
   and `layer_audit` in a count.
2. It then tries to confirm the answer by a short search that uses no promise. If that search ends
   and agrees, the answer assumes nothing. If it is too long, the result names the promises.
3. A promise that proves false raises `BrokenPromise`. The solver notes it, drops it, forgets all
   that it has learnt, and starts again.

`Promises` does the second and third step for every kind of solver.
"""

from statespace.solvers.promises.keeping import Promises

__all__ = ["Promises"]
