"""The page's one file, put together from those in `web/`."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from statespace.core.messages.wording import Wording
from statespace.export.page.boards import Boards
from statespace.export.page.pack import Pack, given
from statespace.export.pictures.pieces import player_colours
from statespace.export.shapes import printable

STYLES = "base.css", "stage.css", "panel.css", "map.css", "screens.css"  # the later ones win
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
SAID_IN_SCRIPT = re.compile(r'\bwords\(\s*"([^"]+)"')
SAID_IN_MARKUP = re.compile(r"\{\{(.+?)\}\}")


def document(boards: Boards, pack: Pack, title: str, words: Wording, **more: object) -> str:
    """A page that opens on board 0. With a `server`, it asks that for what the pack lacks."""
    model, script = boards.positions[0].model, _script("main.js", set())
    style = "".join(map(_source, STYLES))
    keys = SAID_IN_SCRIPT.findall(script)
    setup = given(
        phrases={key: words.template(key) for key in keys if words.template(key) != key},
        players=words.players if model.two_players else None,
        colours=player_colours(boards.pictures[0]),
        scored=model.two_players and not model.payoff,
        costs=model.cost is not None,
        chance=model.odds is not None,
        pack=pack.json(),
        **more,
    )
    markup = SAID_IN_MARKUP.sub(lambda key: escape(words.template(key[1])), _source("index.html"))
    policy = f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}"
    text = json.dumps(setup, separators=(",", ":"), allow_nan=False)
    return Template(markup).substitute(
        lang=words.language,
        title=escape(printable(title)),
        policy=f"{policy}; img-src data:" + "; connect-src 'self'" * ("server" in more),
        setup=text.replace("<", r"\u003c"),  # no `</script>`
        script=script,
        style=style,
    )


def _script(name: str, included: set[str]) -> str:
    """A module, after those that it imports. They end up in one scope, so no names may clash."""
    if name in included:
        return ""
    included.add(name)
    source = _source(name)
    before = [_script(imported, included) for imported in IMPORT.findall(source)]
    return "".join([*before, re.sub(r"(?m)^export ", "", IMPORT.sub("", source))])


def _source(name: str) -> str:
    return files("statespace.export").joinpath("web", name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
