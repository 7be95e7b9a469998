import io
import sys

import pytest

from dani_tui.cli.streams import prepare_streams
from tests.command import dani


def test_a_latin_1_argument_is_refused_and_not_taught_without_its_letters(pets):
    assert "not UTF-8" in dani("teach", *pets, "cuando", "Ma\udcf1ana").mistake
    assert not dani("taught", *pets).out


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_pipe_on_windows_keeps_its_letters_in_either_encoding(monkeypatch, encoding):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    for name, held in (("stdin", "¿Mañana?".encode(encoding)), ("stdout", b""), ("stderr", b"")):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(held), "cp1252"))
    prepare_streams()
    print(sys.stdin.read(), end="", flush=True)
    assert sys.stdout.buffer.getvalue().decode() == "¿Mañana?"
