"""Every example in the manual runs, and every link in it leads somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.commands import run
from tests.sharing import PROVES_THE_LIBRARY, in_this_process

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


COMMANDS = {
    command: output
    for page in PAGES
    for block in blocks(page, "console")
    for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
}


@PROVES_THE_LIBRARY
@pages_with("pycon")
def test_python_session(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(session).failed == 0


@PROVES_THE_LIBRARY
@pytest.mark.parametrize("command", COMMANDS)
def test_command(command, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    program, *arguments = shlex.split(command)
    assert program == "banditproof"
    with in_this_process():
        _, out, err = run(capsys, *arguments)
    output = err + out
    assert doctest.OutputChecker().check_output(COMMANDS[command], output, FLAGS), output


@pages_with("python")
def test_excerpts_are_verbatim(page):
    files = [file for folder in ("examples", "proofs", "etc_sim") for file in (ROOT / folder).rglob("*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    assert [excerpt for excerpt in blocks(page, "python") if excerpt not in source] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
