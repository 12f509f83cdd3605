"""Play on a terminal: the scene is redrawn in place, and arrow keys move at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prompt_toolkit import PromptSession
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from cli.printing.terminal import Ended, bar, ending_by, printable
from cli.verbs.play.arrows import DIRECTIONS
from cli.verbs.play.turns import Play


@contextmanager
def keyboard(play: Play) -> Iterator[Callable[[], str]]:
    """Yield a function that shows the scene and reads a line.

    The terminal is raw only inside that function, so Ctrl-C reaches a search as a signal.
    """
    output = create_output()
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False  # the scene does not depend on where the cursor is
    prompt: PromptSession[str] = PromptSession(
        lambda: _screen(play), key_bindings=_arrow_keys(play), erase_when_done=True, output=output
    )

    def ask() -> str:
        bar.close()
        return prompt.prompt()

    def end(number: int, _: object) -> None:
        """At the prompt, let the prompt raise the exception, so that it restores the terminal."""
        if not (loop := prompt.app.loop):
            raise Ended(128 + number)
        loop.call_soon_threadsafe(lambda: prompt.app.exit(exception=Ended(128 + number)))

    with ending_by(end):
        yield ask


def _screen(play: Play) -> str:
    arrows = play.words("An arrow key moves a tile that way, into the empty cell.")
    advice = [arrows, play.help()] if play.arrows() else [play.help()]
    return printable("\n".join(["", play.scene(), "", *advice, "> "]))


def _arrow_keys(play: Play) -> KeyBindings:
    def slide(event: KeyPressEvent) -> None:
        if (move := play.arrows().get(event.key_sequence[0].key)) is not None:
            play.move(move)
        if play.over():
            event.app.exit(result="")

    keys = KeyBindings()
    for direction in DIRECTIONS:
        keys.add(direction, filter=Condition(lambda: bool(play.arrows())))(slide)
    return keys
