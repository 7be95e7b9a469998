import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from dani_tui.cli.root import dani as root
from tests.command import dani
from tests.pets import PETS

ROOT = Path(__file__).parents[3]


def process(*arguments, python=(), environment=None, **streams):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **(environment or {})}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    command = [sys.executable, *python, "-m", "dani_tui", *map(str, arguments)]
    return subprocess.run(command, env=environment, timeout=120, **streams)


@pytest.mark.parametrize("command", ["", *root.commands])
def test_every_command_has_help(command):
    outcome = dani(*command.split(), "--help")
    assert outcome.status == 0 and outcome.out.startswith(f"Usage: dani {command}")


def test_help_is_whole_in_spanish_with_the_settings_apart():
    text = process("--lang", "es", "train", "--help").stdout.decode()
    assert text.startswith("Uso: dani") and "Show this" not in text and "..." not in text
    assert text.index("--resume") < text.index("Ajustes del entrenamiento:") < text.index("--rate")


def test_the_first_help_leaves_the_settings_to_the_commands_that_use_them():
    text = dani("--help").out
    assert text.index("chat") < text.index("--lesson") and "--rate" not in text
    assert "Training settings" not in dani("ask", "--help").out


def test_data_shows_a_file_as_it_was_read(pets_file):
    assert dani("data", pets_file, "--json").lines == [exchange.as_json() for exchange in PETS]
    assert "Skipped" in dani("data", pets_file, "--max-words", 8).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "needs a terminal"),
        ("--neural-only", "needs a terminal"),
        ("frobnicate", "frobnicate"),
        ("ask --tempreature 1 hola", "--tempreature"),
        ("ask --data missing.csv hola", "no such file"),
        ("ask --data '~nobody-here/\x1b[2J\n.csv' hola", "no such file"),
        (f"ask --data {'x' * 300} hola", "Cannot read"),
        ("ask --load missing.npz hola", "Cannot open"),
        ("ask --load pets.jsonl hola", "not a Dani model"),
        ("ask --load a --data b hola", "--load"),
        ("ask --sheet 2 hola", "--data"),
        ("evaluate --test missing.csv", "no such file"),
        ("train --load a --test b", "--load"),
        ("train --epochs 0", "epochs"),
        ("train --rate nan", "rate"),
        ("train --heads 2", "transformer"),
        ("train --force", "--out"),
        ("train --out pets.jsonl/m.npz", "not a folder"),
        ("train --resume --seed 1", "--epochs"),
        ("train --resume --data pets.jsonl", "no run to resume"),
        ("teach ' ' hola", "question"),
        ("--epochs 3 ask hola", "--epochs"),
        ("--train --temperature 1", "--temperature"),
        ("--evaluate --out m.npz", "--out"),
        ("--json", "--json"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_gets_one_line_and_costs_no_training(line, message, pets_file, home):
    mistake = dani(*shlex.split(line)).mistake
    assert message in mistake and "\x1b" not in mistake
    assert not home.exists()


def test_a_home_that_cannot_be_written_still_answers_but_confirms_nothing(pets_file, home):
    home.write_text("a file where the folder should be")
    Path("one.csv").write_text("question,answer\nhola,Buenas.\n")
    asked = dani("ask", "--data", "one.csv", "hola")
    assert (asked.status, asked.out) == (0, "Buenas.\n") and "not a folder" in asked.err
    assert (
        dani("train", "--data", pets_file, "--epochs", 1)[:2]
        == dani("teach", "a", "b", "--data", "one.csv")[:2]
        == (1, "")
    )


def test_a_windows_pipe_loses_nothing_in_json_and_no_minus_sign_in_text(pets):
    windows = {"PYTHONIOENCODING": "cp1252"}
    asked = process("ask", *pets, "--json", "¿Qué? 😀", environment=windows)
    assert json.loads(asked.stdout.decode("ascii"))["question"] == "¿Qué? 😀"
    Path("sums.csv").write_text("question,answer\n¿2−3?,−1 € 😀\n", encoding="utf-8")
    assert process("data", "sums.csv", environment=windows).stdout.decode("cp1252").strip() == "¿2-3? -> -1 € ?"


def test_a_closed_pipe_ends_output_quietly_and_does_not_end_training(pets_file):
    reader, writer = os.pipe()
    os.close(reader)
    listed = process("data", pets_file, stdout=writer)
    trained = process("train", "--data", pets_file, "--epochs", 1, "--json", stderr=writer)
    os.close(writer)
    assert listed.returncode == 1 and b"Traceback" not in listed.stderr and b"Exception" not in listed.stderr
    assert trained.returncode == 0 and json.loads(trained.stdout)["epochs"] == 1


def test_help_and_ask_import_no_library_that_they_can_do_without(pets):
    def imported(*arguments):
        lines = process(*arguments, python=["-X", "importtime"]).stderr.decode().splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    slow = {"textual", "rich", "charset_normalizer", "filelock", "threadpoolctl"}
    assert imported("--help") & {*slow, "numpy", "click"} == {"click"}
    assert imported("ask", *pets, "hola") & {*slow, "numpy"} == {"numpy"}
