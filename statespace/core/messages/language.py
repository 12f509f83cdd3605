"""Say things in English or in Dutch. As in gettext, a phrase's key is its English template."""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter
from typing import Literal, Self

from statespace.core.errors import InputError
from statespace.core.messages.dutch import DUTCH
from statespace.core.notes import number_text

Language = Literal["en", "nl"]
CATALOGUES: dict[str, Mapping[str, str]] = {"en": {}, "nl": DUTCH}


class Message(str):
    """English text that keeps its key and its fields, for code that does not know the language.

    >>> cause = Message.of("the time limit of {seconds} s was reached", seconds=5)
    >>> print(cause, Translator("nl").translate(cause), sep="\\n")
    the time limit of 5 s was reached
    de tijdslimiet van 5 s is bereikt
    """

    key: str
    fields: dict[str, object]

    @classmethod
    def of(cls, key: str, /, **fields: object) -> Self:
        message = cls(key.format(**fields))
        message.key, message.fields = key, fields
        return message

    def __str__(self) -> Self:
        return self  # so that `str(error)` keeps the key


class Translator:
    """Call it with a key and its fields. `translations` is a game's `TRANSLATIONS`.

    >>> Translator("nl")("Solved in {moves}.", moves="3 zetten")
    'Opgelost in 3 zetten.'
    """

    def __init__(
        self, language: str = "en", translations: Mapping[str, Mapping[str, str]] | None = None
    ) -> None:
        if language not in CATALOGUES:
            raise InputError(f"the language is {' or '.join(CATALOGUES)}, not {language!r}.")
        self.language = language
        self._of_game = (translations or {}).get(language, {})
        self._catalogue = {**CATALOGUES[language], **self._of_game}

    def __call__(self, key: str, /, **fields: object) -> str:
        return self.template(key).format(**fields)

    def template(self, key: str) -> str:
        return self._catalogue.get(key, key)

    def translate(self, text: str) -> str:
        """A text that was made elsewhere. It stays English if the catalogue lacks it."""
        if isinstance(text, Message):
            return self._filled(text.key, text.fields)
        if (" " in text or text in self._of_game) and text in self._catalogue:
            return self._catalogue[text]  # a lone word may be a name, such as that of a state
        for key in self._of_game:  # a game gives plain strings, so their fields must be found
            if " " in key and (found := pattern_of(key).fullmatch(text)):
                return self._filled(key, found.groupdict())
        return text

    def number(self, number: float) -> str:
        """With the language's marks for thousands and decimals."""
        text = number_text(number) if isinstance(number, int) else f"{float(number):.6g}"
        if "e+" in text and abs(number) < 1e9:  # beyond that, the last digits may not be proved
            text = f"{float(number):,.0f}"
        if text.startswith("about "):
            text = self("about {number}", number=text.removeprefix("about "))
        return self.digits(text)

    def digits(self, text: str) -> str:
        """A number that was formatted in English, with the language's marks."""
        return text.translate(str.maketrans(",.", ".,")) if self.language == "nl" else text

    def _filled(self, key: str, fields: Mapping[str, object]) -> str:
        return self(key, **{name: self.translate(str(part)) for name, part in fields.items()})


@cache
def pattern_of(template: str) -> re.Pattern[str]:
    """Matches whatever a template can give, with a group for each field."""
    pattern = ""
    for text, field, *_ in Formatter().parse(template):
        pattern += re.escape(text)
        if field is not None:
            is_new = field.isidentifier() and f"<{field}>" not in pattern
            pattern += f"(?P<{field}>.*?)" if is_new else ".*?"
    return re.compile(pattern, re.IGNORECASE)
