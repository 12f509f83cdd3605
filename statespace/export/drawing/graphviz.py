"""Run the Graphviz that comes with pygraphviz.

It gets a process of its own, because it ignores Ctrl-C and its font library prints warnings.
"""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile

from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped

PROGRAM = """
import json, sys, pygraphviz
dot, layout, form, attributes = json.load(sys.stdin)
graph = pygraphviz.AGraph(string=dot)
graph.graph_attr.update(attributes)
sys.stdout.buffer.write(graph.draw(format=form, prog=layout))
"""


def graphviz(dot: str, layout: str, form: str, budget: Budget, **attributes: str) -> bytes:
    """What `dot -Klayout -Tform -Gname=value` would write."""
    if not find_spec("pygraphviz"):
        cause = "this drawing needs pygraphviz, which is not installed"
        raise InputError(f"{cause}; .html and .dot files can be written without it.")
    budget.report("Drawing")
    with TemporaryFile() as request:
        request.write(json.dumps([dot, layout, form, attributes]).encode())
        request.seek(0)
        command = [sys.executable, "-P", "-c", PROGRAM]
        with Popen(command, stdin=request, stdout=PIPE, stderr=PIPE) as process:
            try:
                output, complaints = _finish(process, budget)
            finally:
                process.kill()
    if process.returncode or not output:
        cause = complaints.decode(errors="replace").strip().rpartition("\n")[2] or "no reason given"
        raise Stopped("size", f"Graphviz could not draw this graph ({cause})")
    return output


def _finish(process: Popen[bytes], budget: Budget) -> tuple[bytes, bytes]:
    while True:
        with suppress(TimeoutExpired):
            return process.communicate(timeout=0.1)
        budget.tick(0)
