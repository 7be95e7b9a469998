"""The examples in the pages on the command line, the Python API and stored formats."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from dani_model.storage.taught import TaughtFile
from dani_tui.cli.root import dani as root
from tests.command import dani

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_commands_succeed_and_print_what_is_shown():
    Path("faq.csv").write_text(*blocks("command-line.md", "csv"), encoding="utf-8")
    examples = re.findall(
        r"^\$ dani (.*)\n((?:[^$].*\n)*)", "".join(blocks("command-line.md", "console")), re.MULTILINE
    )
    assert examples
    for line, shown in examples:
        outcome = dani(*shlex.split(line))
        assert outcome.status == 0 and shown in ("", outcome.out), (line, outcome)


def test_every_command_is_listed():
    page = (DOCS / "command-line.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z]+)", page, re.MULTILINE)) >= root.commands.keys()


def test_the_python_examples_give_what_is_shown():
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("python.md", "python")), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_taught_file_shown_is_the_one_that_dani_writes():
    file = TaughtFile(Path("taught.jsonl"))
    file.path.write_text(shown := blocks("stored-formats.md", "json")[0], encoding="utf-8")
    assert file.add() == () and len(file.read()) == 1 and file.path.read_text("utf-8") == shown
