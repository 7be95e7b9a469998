import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dani_model.text import clean
from dani_tui.drawing.chart import Curve, chart, thinned
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import beside, cell, line, tabs, wrap
from dani_tui.drawing.marks import bar, heat, signed, signed_bar

texts = st.text(st.sampled_from("ab ñ[/]界🙂"), max_size=60).map(clean)


@given(texts, st.integers(0, 40), st.booleans())
def test_a_cell_is_exactly_as_wide_as_asked(text, width, right):
    assert cell(text, width, right).cell_len == width


@given(texts, st.integers(8, 40))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrap(text, width, "> ")
    assert "".join(each.plain[2:] for each in lines).replace(" ", "") == text.replace(" ", "")
    assert all(line(each.plain.rstrip()).cell_len <= width for each in lines)


def test_columns_that_do_not_fit_go_below():
    columns = [[line("aaaa"), line("a")], [line("bbbb")]]
    assert [each.plain.rstrip() for each in beside(columns, 11)] == ["aaaa   bbbb", "a"]
    assert [each.plain.rstrip() for each in beside(columns, 10)] == ["aaaa", "a", "", "bbbb"]


@given(st.integers(12, 60), st.integers(0, 7))
def test_the_current_tab_is_always_in_sight(width, current):
    drawn = tabs([(str(i), f"tab {i}") for i in range(8)], str(current), width, "tab")
    assert f"tab {current}" in drawn.plain
    assert drawn.cell_len <= width


@given(st.integers(12, 60), st.integers(0, 7), st.booleans())
def test_no_title_touches_the_highlight_of_another(width, current, close_up):
    drawn = tabs([(str(i), f"tab{i}") for i in range(8)], str(current), width, "tab", close_up)
    (marked,) = (span for span in drawn.spans if span.style is ink.selected)
    assert not drawn.plain[marked.start - 1 : marked.start].isalnum() and not drawn.plain[marked.end :][:1].isalnum()


def test_a_curve_that_has_barely_fallen_has_a_scale():
    curve = Curve(np.arange(3), np.array([7.8, 7.5, 7.0]), ink.accent)
    assert sum("┤" in each.plain for each in chart([curve], 40, 8, 2, str, log=True)) > 2


def test_what_rounds_to_zero_is_not_shown_as_negative():
    assert [signed(value).plain.strip() for value in (-0.001, -0.01)] == ["+0.00", "−0.01"]


def test_bars_and_heat_show_size_and_sign_without_colour():
    assert bar(0.5625, 4, ink.accent).plain == "██▎ "
    assert [signed_bar(value, 1, 5).plain for value in (-1, 0, 0.5)] == ["██│  ", "  │  ", "  │█ "]
    assert heat([-1, 0, 1], 1).plain == "−·+"


@given(st.integers(0, 99_999))
def test_thinning_keeps_a_spike_wherever_it_is(place):
    losses = np.ones(100_000, np.float32)
    losses[place] = 50
    _, highest = thinned(np.arange(len(losses)), losses, 80, len(losses))
    assert np.nanmax(highest) == 50
    assert abs(np.nanargmax(highest) - place * 79 / len(losses)) <= 1


@given(st.lists(st.floats(0, 1e30), max_size=50), st.integers(20, 90), st.integers(3, 20), st.booleans())
def test_a_chart_fills_its_space_whatever_the_losses(losses, width, height, log):
    curve = Curve(np.arange(len(losses)), np.array(losses), ink.accent)
    lines = chart([curve], width, height, 50, lambda x: f"{x:.0f}", log=log, cursor=50)
    assert [each.cell_len for each in lines] == [width] * height


def test_a_value_is_drawn_on_the_row_of_its_label():
    curves = [
        Curve(np.array([0, 1]), np.array([9.0, 0.02]), ink.accent),
        Curve(np.array([8, 10]), np.ones(2), ink.accent),
    ]
    lines = [each.plain for each in chart(curves, 46, 12, 10, str, log=True)[:-1]]
    assert [text[:6].strip() for text in lines if text[-3:].strip()] == ["1┤"]


def test_a_spanish_number_is_not_split_between_lines():
    assert [each.plain.strip() for each in wrap("acierta 85,9 % de 4 049", 12)] == ["acierta", "85,9 % de", "4 049"]
