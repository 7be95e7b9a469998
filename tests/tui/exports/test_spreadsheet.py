import csv
import io
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_tui.exports.loss import loss_csv
from dani_tui.exports.recipe import quoted
from dani_tui.exports.spreadsheet import csv_text
from dani_tui.strings import set_language


def test_the_loss_history_in_spanish_has_semicolons_and_decimal_commas(classic_run):
    english = loss_csv(classic_run)
    set_language("es")
    assert "." in english and loss_csv(classic_run) == english.replace(",", ";").replace(".", ",")


def test_text_becomes_neither_a_formula_nor_a_number_and_keeps_its_accents():
    text = csv_text([["=1+1", "-año", "@a", "007", "1/2", "8 patas", -0.5, 12345678, None]])
    assert text.startswith("\ufeff")
    cells = next(csv.reader(io.StringIO(text[1:])))
    assert cells == ["'=1+1", "'-año", "'@a", "\t007", "\t1/2", "8 patas", "-0.5", "12345678", ""]


@given(st.text("añ '\"$`\\%!&;,*"))
def test_a_quoted_word_is_one_word_to_a_posix_shell(word):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dani_tui.exports.recipe.WINDOWS", False)
        assert shlex.split(quoted(word)) == [word]


def test_windows_gets_quotes_that_its_shells_know(monkeypatch):
    monkeypatch.setattr("dani_tui.exports.recipe.WINDOWS", True)
    words = ["año.csv", "mis preguntas, 2.csv", "l'examen.csv", "$l'a.csv"]
    assert list(map(quoted, words)) == ["año.csv", '"mis preguntas, 2.csv"', '"l\'examen.csv"', "'$l''a.csv'"]
