"""The two themes, made from the same colours that the drawings use."""

from textual.theme import Theme

from dani_tui.drawing.ink import DARK, LIGHT, Colours

COLOURS = {"dark": DARK, "light": LIGHT}


def theme_of(name: str) -> Theme:
    colours: Colours = COLOURS[name]
    return Theme(
        name=name,
        dark=colours is DARK,
        primary=colours.accent,
        accent=colours.accent,
        warning=colours.warning,
        error=colours.bad,
        success=colours.good,
        foreground=colours.text,
        background=colours.background,
        surface=colours.surface,
        panel=colours.surface,
        variables={"border-blurred": colours.faint, "text-muted": colours.muted, "text-disabled": colours.muted},
    )
