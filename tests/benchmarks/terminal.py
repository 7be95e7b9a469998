"""The app in a pseudo-terminal, seen only through the bytes that it writes. POSIX only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

DANI = str(Path(sys.executable).with_name("dani"))
F_KEYS = {2: "\x1bOQ", 3: "\x1bOR", 4: "\x1bOS", 5: "\x1b[15~", 6: "\x1b[17~", 7: "\x1b[18~"}
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")


def environment(home):
    return os.environ | {"DANI_HOME": str(home), "TERM": "xterm-256color", "COLORTERM": "truecolor"}


class Terminal:
    def __init__(self, home, *arguments, controlling=True):
        """A process gets no SIGHUP from a terminal that is not its controlling one."""
        self.line, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [DANI, "--lang", "en", *map(str, arguments)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment(home),
            start_new_session=True,
            preexec_fn=lambda: controlling and fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            os.close(self.line)

    def watch(self, seconds, text=None):
        """Reads for that long, or until the text is drawn. Says whether it was."""
        end, recent = time.perf_counter() + seconds, b""
        while select.select([self.line], [], [], max(0, end - time.perf_counter()))[0]:
            recent = recent[-200:] + os.read(self.line, 1 << 16)
            if text and text.encode() in recent:
                return True
            if time.perf_counter() > end:
                break
        return False

    def answer(self, keys, text, patience=60):
        """Seconds from the keys to the text."""
        began = time.perf_counter()
        os.write(self.line, keys.encode())
        assert self.watch(patience, text), f"{text!r} was not drawn after {keys!r}"
        return time.perf_counter() - began

    def send(self, keys, pause=0.3):
        os.write(self.line, keys.encode())
        self.watch(pause)

    def accept_reading(self):
        """For data that the app has not seen before."""
        assert self.watch(60, "How Dani reads")
        self.send("\r", 0)

    def quit(self, keys="\x11"):
        """Seconds until the process has gone."""
        began = time.perf_counter()
        with suppress(OSError):  # reading fails once it has
            self.send(keys, 30)
        assert self.process.wait(30) == 0
        return time.perf_counter() - began

    def processor_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, kind="VmRSS"):
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(kind)) / 1024
