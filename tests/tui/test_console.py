import ctypes
from types import SimpleNamespace

import numpy as np
import pytest
from rich.style import Style

from dani_tui.cli import main
from dani_tui.console import before_closing, has_braille
from dani_tui.drawing.chart import Curve, chart


@pytest.mark.parametrize(("named", "expected"), [((), False), (("WT_SESSION",), True), (("TERM_PROGRAM",), True)])
def test_only_the_old_console_of_windows_lacks_braille(monkeypatch, named, expected):
    monkeypatch.setattr("dani_tui.console.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("dani_tui.console.os", SimpleNamespace(environ=dict.fromkeys(named, "1")))
    assert has_braille() == expected


def test_without_braille_a_curve_takes_the_same_cells(monkeypatch):
    def drawn(braille):
        monkeypatch.setenv("DANI_BRAILLE", braille)
        curve = Curve(np.arange(50), np.linspace(5, 0.1, 50), Style())
        return "".join(each.plain for each in chart([curve], 40, 8, 49, str))

    changed = [(dots, block) for dots, block in zip(drawn("1"), drawn("0"), strict=True) if dots != block]
    assert len(changed) >= 34 and {block for _, block in changed} == set("▀▄█")
    assert not any("⠀" <= each <= "⣿" for each in drawn("0"))


def test_closing_the_console_of_windows_saves_and_ctrl_c_does_not(monkeypatch):
    handlers, saved = {}, []
    kernel = SimpleNamespace(SetConsoleCtrlHandler=handlers.__setitem__)
    monkeypatch.setattr("dani_tui.console.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", lambda *_: lambda handler: handler, raising=False)
    with before_closing(lambda: saved.append(True)):
        (handler,) = handlers
        handler(0)
        assert not saved
        handler(2)
    assert saved and handlers == {handler: False}


def test_an_argument_that_is_not_utf8_is_refused_by_name(capsys):
    assert main(["ask", b"Ma\xf1ana".decode("utf-8", "surrogateescape")]) == 1
    assert "“Ma\ufffdana” has letters that are not UTF-8" in capsys.readouterr().err
