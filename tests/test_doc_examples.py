"""The examples in the pages on the command line, the Python API and stored formats, and in the teacher's guide."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import dani_tui.app  # noqa: F401 - it fills the table of actions
from dani_model.lessons.reader import read_lesson
from dani_model.storage.files import write_text
from dani_model.storage.taught import TaughtFile
from dani_tui.actions.registry import ACTIONS
from dani_tui.cli.root import dani as root
from dani_tui.exports.classwork import hand_in_html
from dani_tui.screens.lessons.handing_in import work_of
from dani_tui.screens.lessons.progress import Progress
from tests.command import dani
from tests.manual import DOCS, blocks


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_commands(page):
    examples = re.findall(r"^\$ dani (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert examples
    for line, shown in examples:
        outcome = dani(*shlex.split(line))
        assert outcome.status == 0 and shown in ("", outcome.out), (line, outcome)


def test_the_commands_succeed_and_print_what_is_shown():
    Path("faq.csv").write_text(*blocks("command-line.md", "csv"), encoding="utf-8")
    run_commands("command-line.md")


def test_the_teachers_commands_and_sample_lesson_work():
    Path("bot").mkdir()
    Path("bot/celula.csv").write_text(*blocks("profesorado.md", "csv"), encoding="utf-8")
    Path("celula.toml").write_text(*blocks("profesorado.md", "toml"), encoding="utf-8")
    work = work_of("Ana", [(read_lesson(Path("celula.toml")), Progress(1))])
    write_text(Path("entregas/ana.html"), hand_in_html(work, []))
    run_commands("profesorado.md")


def test_every_command_the_teacher_is_told_to_type_in_the_app_exists():
    typed = re.findall(r"`(/\w+)`", (DOCS / "profesorado.md").read_text("utf-8"))
    assert typed and set(typed) <= {f"/{each.commands[-1]}" for each in ACTIONS.values()}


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
