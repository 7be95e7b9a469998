import string
import tomllib
from collections import Counter

import pytest

from dani_model.messages import Note
from dani_tui.strings import number, percent, say, set_language, spanish, system_language, t
from tests.tui.templates import ROOT, templates


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}


def test_the_spanish_has_every_template_and_no_other():
    assert templates().keys() == spanish().keys()


def test_each_template_is_translated_once():
    files = (ROOT / "dani_tui/strings/es").glob("*.toml")
    counts = Counter(english for file in files for english in tomllib.loads(file.read_text("utf-8")))
    assert [english for english, count in counts.items() if count > 1] == []


def test_a_translation_has_the_placeholders_of_its_template():
    assert [english for english, text in spanish().items() if placeholders(english) != placeholders(text)] == []


def test_numbers_follow_the_language():
    assert (number(-1234.5, ",.2f"), percent(0.812)) == ("−1,234.50", "81.2%")
    set_language("es")
    assert (number(-1234.5, ",.2f"), percent(0.812)) == ("−1 234,50", "81,2 %")


def test_a_probability_is_never_rounded_to_a_certainty():
    assert [percent(p) for p in (0, 1e-9, 0.99999, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_a_users_braces_stay_text_and_nested_notes_are_translated():
    set_language("es")
    assert t("Saved {file}.", file="{0} {x}") == "Guardado en {0} {x}."
    assert say(Note("Go to {page}", page=Note("Lab"))) == "Ir a Laboratorio"


@pytest.mark.parametrize(
    ("locale", "expected"), [("es_MX.UTF-8", "es"), ("Spanish_Spain", "es"), ("Estonian_Estonia", "en")]
)
def test_the_locale_chooses_the_language(monkeypatch, locale, expected):
    monkeypatch.setenv("LC_ALL", locale)
    assert system_language() == expected
