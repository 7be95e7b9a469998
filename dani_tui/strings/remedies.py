"""How each interface lets the user do what a note's `remedy` asks for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields

from dani_model.data.readers import ReadOptions
from dani_model.messages import Note
from dani_model.settings import RULES

type Controls = Callable[[str], Note | str | None]

_READING = ("columns", *(option.name for option in fields(ReadOptions)))
_IN_APP: dict[str, Note | str] = {
    **dict.fromkeys(RULES, "Ctrl+R"),
    **dict.fromkeys(_READING, Note("/columns")),
    "model": "Ctrl+N",
    "max_tokens": "Ctrl+G",
    "data": "Ctrl+O",
    "load": "Ctrl+O",
    "test": Note("/evaluate FILE"),
    "attach": Note("/attach"),
    "restore": Note("/removed"),
    "conflicts": Note("/conflicts"),
    "from": Note("/fine-tune"),
    "stages": Note("/stages"),
    "choose": "Ctrl+Y",
}
_ON_COMMAND_LINE = {
    **{name: f"--{name.replace('_', '-')}" for name in (*RULES, *_READING, "data", "load", "validation", "test")},
    "columns": "--question-column, --answer-column",
    "language": "--data-language",
    "max_tokens": "--max-tokens",
    "replace": "--force",
    "temperature": "--temperature",
    "from": "dani train --from",
    "stage": "--from, --data, --preferences",
    "resume": "dani train --resume",
    "attach": "dani taught attach",
    "restore": "dani taught restore",
    "conflicts": "dani conflicts",
}
in_app: Controls = _IN_APP.get
on_command_line: Controls = _ON_COMMAND_LINE.get
_controls = in_app


def control_for(remedy: str) -> Note | str | None:
    """The key, command or option, if the interface in use has one."""
    return _controls(remedy)


@contextmanager
def advising(controls: Controls) -> Iterator[None]:
    global _controls
    before, _controls = _controls, controls
    try:
        yield
    finally:
        _controls = before
