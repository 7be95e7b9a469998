"""Interface text. The source holds the English; es/*.toml maps each English template to its Spanish."""

import locale
import os
import re
import string
from functools import cache
from numbers import Real
from pathlib import Path, PurePath
from typing import Any

from dani_model.messages import Note
from dani_tui.strings.remedies import control_for

LANGUAGES = ("en", "es")
_SPANISH_NUMBERS = str.maketrans({".": ",", ",": " ", "%": " %"})
_language = "en"
_folders_hidden = False


def language() -> str:
    return _language


def folders_hidden() -> bool:
    return _folders_hidden


def hide_folders(hidden: bool) -> None:
    """While a picture of the screen is taken: a whole path holds the user's name."""
    global _folders_hidden
    _folders_hidden = hidden


def path_name(path: str) -> str:
    return PurePath(path).name if _folders_hidden else path


def set_language(code: str) -> None:
    global _language
    _language = code


def system_language() -> str:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "es" if re.match(r"(?i)(es|spanish)(?![a-z])", name) else "en"


@cache
def spanish() -> dict[str, str]:
    import tomllib

    files = sorted((Path(__file__).parent / "es").glob("*.toml"))
    return {english: text for file in files for english, text in tomllib.loads(file.read_text("utf-8")).items()}


def number(value: Any, spec: str = ",") -> str:
    """A number as the language writes it, with a true minus sign."""
    text = format(value + 0, spec).replace("-", "−")  # adding 0 turns −0.0 into 0.0
    return text.translate(_SPANISH_NUMBERS) if _language == "es" else text


def percent(probability: float) -> str:
    """Never rounds to an impossibility or a certainty that is not one."""
    if 0 < probability < 0.0005:
        return "<" + number(0.001, ".1%")
    if 0.9995 <= probability < 1:
        return ">" + number(0.999, ".1%")
    return number(probability, ".1%")


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Note):
            return say(value)
        return number(value, format_spec) if isinstance(value, Real) else format(value, format_spec)


def t(template: str, /, **details: object) -> str:
    """The text in the current language. The template must be a literal, so that a test can find it."""
    if _folders_hidden:
        details |= {key: path_name(str(details[key])) for key in details.keys() & {"file", "folder", "path"}}
    return _Formatter().vformat(spanish().get(template, template) if _language == "es" else template, (), details)


def say(note: Note) -> str:
    text, control = t(note.template, **note.details), control_for(str(note.details.get("remedy", "")))
    if not control:
        return text
    return f"{text.removesuffix('.')} ({say(control) if isinstance(control, Note) else control})."
