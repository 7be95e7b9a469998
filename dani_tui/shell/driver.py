"""Reading the keys on macOS and Linux."""

import os
import select
import signal
from codecs import getincrementaldecoder

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver


class PosixDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        """Textual's own crashes on a byte that is not UTF-8, and spins once the terminal has gone."""
        parser, decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.1)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:
                    return os.kill(os.getpid(), signal.SIGHUP)
                if text := decoder.decode(data):
                    for event in parser.feed(text):
                        self.process_message(event)
            for event in parser.tick():
                self.process_message(event)
        return None
