"""Keep results small when they are printed or pickled."""

import reprlib

from attrs import AttrsInstance, fields

_short = reprlib.Repr()
_short.maxlevel, _short.maxstring, _short.maxother = 3, 120, 120
_short.maxtuple = _short.maxlist = _short.maxdict = 8


def brief_repr(record: AttrsInstance, *headline: str) -> str:
    """The attributes in `headline`, and the fields that say something. Long ones are cut short."""
    declared = sorted(fields(type(record)), key=lambda field: field.inherited)
    names = [f.name for f in declared if f.repr and getattr(record, f.name) is not f.default]
    values = {name: getattr(record, name) for name in (*headline, *names)}
    shown = (f"{name}={_text(value)}" for name, value in values.items() if value is not None)
    return f"{type(record).__name__}({', '.join(shown)})"


def _text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else _short.repr(value)


class Transient:
    """Holds something that need not be picklable: a copy comes back empty."""

    def __init__(self, content: object = None) -> None:
        self.content = content

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Transient, ()
