"""The page's one file, put together from those in `web/`."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.export.look import Look
from statespace.export.page.pack import Pack, given
from statespace.export.shapes import printable

IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page(model: Model[S], look: Look, pack: Pack[S], live: bool = False, **more: object) -> str:
    """A page that opens on board 0 of the pack. A `live` one asks its server for the rest."""
    setup = given(
        title=printable(look.title),
        lang=look.lang,
        players=look.players if model.two_players else None,
        mover=look.mover,
        points=look.points,
        payoffs=model.payoff is not None,
        costs=model.cost is not None,
        chance=model.odds is not None,
        values=not look.blank,
        live=live,
        pack=pack.json(),
        **{"trace": []} | more,
    )
    script, style = _script("main.js", set()), _source("style.css")
    policy = f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}"
    return Template(_source("index.html")).substitute(
        title=escape(printable(look.title)),
        policy=f"{policy}; img-src data:" + "; connect-src 'self'" * live,
        setup=json.dumps(setup, separators=(",", ":")).replace("<", r"\u003c"),  # no `</script>`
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
