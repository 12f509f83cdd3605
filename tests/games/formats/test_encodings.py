"""Bytes become the text that was saved, however little it looks like prose."""

import pytest

from statespace import InputError, Source

TEXTS = ["D?O\n", "J~~~~mvn~z?\n", "% é\n", "×,ü\n", "“a”,“b”\n", "Zoë Zoë\r\n", "", "1\n\x1a"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, name) for text in TEXTS for name in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]]
    + [(text, name) for text in ["a → b", "甲,乙", "┌─┐"] for name in ["utf-8", "utf-32"]],
)
def test_a_file_gives_back_its_text(tmp_path, text, encoding):
    (path := tmp_path / "f").write_bytes(text.encode(encoding))
    assert Source.read(path).text == text


@pytest.mark.parametrize("raw", [b"PK\3\4\0\0", b"\x89PNG\x81", "0 1".encode("utf-16-le")])
def test_other_bytes_are_refused(tmp_path, raw):
    (path := tmp_path / "f").write_bytes(raw)
    with pytest.raises(InputError, match=r"not a text file.*UTF-8"):
        Source.read(path)
