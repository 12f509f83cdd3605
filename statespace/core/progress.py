"""The progress bar of a long call in a notebook."""

import sys
from typing import Protocol

DELAY = 0.5  # seconds; a search starts to compile soon after this, and is then silent for a while
INTERVAL = 0.25


class Display(Protocol):
    """IPython's handle on an output that can be changed."""

    def update(self, content: dict[str, str], *, raw: bool) -> None: ...


def in_notebook() -> bool:
    """Whether a Jupyter kernel runs this process. If so, IPython has been imported already."""
    get_shell = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return bool(get_shell and hasattr(get_shell(), "kernel"))


class NotebookBar:
    """It appears once a question has taken a while, and `close` takes it away again."""

    def __init__(self) -> None:
        self._display: Display | None = None
        self._due = DELAY

    def show(self, elapsed: float, task: str, fraction: float | None, detail: str) -> None:
        if elapsed < self._due:
            return
        from html import escape

        self._due = elapsed + INTERVAL
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        bar = f"<progress{value}></progress> {escape(task)}: {detail}"
        content = {"text/html": bar, "text/plain": f"{task}: {detail}"}
        if self._display:
            self._display.update(content, raw=True)
        else:
            self._display = sys.modules["IPython"].display.display(
                content, raw=True, display_id=True
            )

    def close(self) -> None:
        if self._display:
            self._display.update({"text/html": "", "text/plain": ""}, raw=True)
        self._display, self._due = None, DELAY
