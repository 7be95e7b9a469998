"""The support reply, as every screen and command shows it."""

from dani_model.inference.support import Support
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, wrap
from dani_tui.strings.names import support_label


def support_lines(support: Support, width: int) -> Lines:
    """A rule down its side sets it apart from anything that a network wrote."""
    text = [row for paragraph in support.text.splitlines() for row in wrap(paragraph, width - 2)]
    label = wrap((support_label(support), ink.muted), width - 2)
    return [line(("┃ ", ink.accent), row) for row in text + label]
