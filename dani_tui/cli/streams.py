"""The standard streams, which may be closed, full, or in an encoding that lacks most characters."""

import codecs
import io
import os
import sys
from functools import cache
from typing import TextIO

from dani_model.messages import Note
from dani_tui.strings import say, t

# A question mark in place of a minus sign would change what a figure says.
_PLAIN = {
    "−": "-",
    "→": "->",
    "←": "<-",
    "≈": "~",
    "─": "-",
    "━": "=",
    "│": "|",
    "▸": ">",
    "\u202f": " ",
    "␣": "_",
    "↵": r"\n",
}
_PLAIN |= dict.fromkeys(map(chr, range(ord("▀"), ord("▟"))), "#")


def prepare_streams() -> None:
    codecs.register_error("plain", _plain)
    # Windows gives pipes and files its old code page, though the programs at their other end write UTF-8.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name) or open(os.devnull, mode)  # noqa: PTH123, SIM115 - it lasts as long as the process
        setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="plain", line_buffering=True)


@cache  # once is enough
def _warn_of_encoding() -> None:
    remark(t("Some text was not UTF-8, and was read as Windows-1252. If its accents look wrong, send it as UTF-8."))


def _plain(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError):
        _warn_of_encoding()
        return error.object[error.start : error.end].decode("cp1252", "replace"), error.end
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(character, "?") for character in error.object[error.start : error.end]), error.end


def remark(message: Note | str) -> None:
    """To stderr. Work goes on even if nobody is listening any more."""
    try:
        print(say(message) if isinstance(message, Note) else message, file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def abandon(stream: TextIO) -> None:
    """Drops what a broken stream still holds, or Python would try it again on exit, and complain."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
