"""The real program, in a real pseudo-terminal, ended in every way that a user might end it."""

import os
import signal
import sys

import pytest

from dani_model.storage.library import library_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.mark.parametrize("ending", ["quit", "terminate", "close", "close without a signal"])
def test_however_it_is_ended_the_unfinished_run_is_kept(home, pets_file, ending):
    from tests.benchmarks.terminal import Terminal

    with Terminal(
        home, "--data", pets_file, "--epochs", 1_000_000, controlling=ending != "close without a signal"
    ) as terminal:
        terminal.accept_reading()
        assert terminal.watch(60, "tok/s")
        if ending == "quit":
            terminal.quit()
        elif ending == "terminate":
            terminal.process.send_signal(signal.SIGTERM)
            terminal.quit(keys="")
        else:
            os.close(terminal.line)
            terminal.line = -1
            terminal.process.wait(30)
    run = library_for(pets_file).current(unfinished=True).run
    assert 0 < run.snapshot.step == len(run.history.train)
    assert run.choices["epochs"] == 1_000_000


def test_a_key_that_is_not_utf8_is_marked_and_typing_goes_on(home, kept, classic_run, pets_file):
    from tests.benchmarks.terminal import Terminal

    kept(classic_run)
    with Terminal(home, "--data", pets_file) as terminal:
        assert terminal.watch(60, "trained in")
        os.write(terminal.line, b"ma\xf1")
        terminal.answer("ana", "ma\ufffdana", patience=20)
        terminal.quit(keys="\x1b[18~\x11")  # F7, and at once Ctrl+Q
