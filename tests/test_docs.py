"""The manual is true: its examples run, its pictures are current and its links lead somewhere.

A `console` block shows `$ ss ...` commands, each followed by its standard output, or by its notes
and then its output. `...` stands for any text. An SVG file that it writes is in `docs/pictures`.
A `python` block after "Save this as `NAME`:" is a file that the examples of its page may use.
"""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PICTURES = ROOT / "docs/pictures"
SAVED = re.compile(r"^Save this as `(\S+)`:\n\n```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text("utf-8")) if kind == language]


def each_page(language=None):
    pages = [page for page in PAGES if language is None or blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands(page):
    """Each command, with the output that the page shows for it."""
    for block in blocks(page, "console"):
        before, *entries = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert not before, f"a console block in {page.name} does not start with a command"
        for entry in entries:
            command, _, shown = entry.partition("\n")
            yield command, shown


def pictures_made(command):
    return [word for word in shlex.split(command) if word.endswith(".svg")]


def words_in(svg):
    """What a picture says. Where it says it depends on the fonts at hand."""
    return sorted(text.text or "" for text in ElementTree.parse(svg).iterfind(".//{*}text"))


def fits(shown, printed):
    pattern = ".*".join(map(re.escape, shown.strip().split("...")))
    return re.fullmatch(pattern, printed.strip(), re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    targets = re.findall(r'(?:\]\(|(?:src|href)=")([^)"\s]+)', text)
    return [target for target in targets if ":" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture
def checkout(page, tmp_path, monkeypatch):
    """Work in a folder that has the examples, and the files that the page tells you to save."""
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    saved = dict(SAVED.findall(page.read_text("utf-8")))
    for name, text in saved.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name in saved:
        sys.modules.pop(Path(name).stem, None)


@each_page("console")
def test_commands_print_and_draw_what_is_shown(page, ss, checkout):
    for command, shown in commands(page):
        assert command.startswith("ss "), f"only ss can be run: {command}"
        status, out, err = ss(command.removeprefix("ss "))
        assert fits(shown, out) or fits(shown, err + out), f"$ {command}\n{err}{out}"
        fails = re.search(r"^(Error|Stopped|\d+ faults?):", shown, re.MULTILINE)
        assert bool(status) == bool(fails), command
        for picture in pictures_made(command):
            is_current = words_in(PICTURES / picture) == words_in(checkout / picture)
            assert is_current, f"run this again, and move its picture to docs/pictures: {command}"


@each_page("pycon")
def test_python_gives_what_is_shown(page, checkout):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


@each_page()
def test_links_and_images_exist(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_picture_has_its_command():
    shown = [command for page in PAGES for command, _ in commands(page)]
    made = {PICTURES / picture for command in shown for picture in pictures_made(command)}
    assert made == set(PICTURES.glob("*.svg"))  # the rest are screenshots


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert set(others) <= {ROOT / link for link in links(readme)}
