"""Every colour, and what it means: one scale for probability, one for signed values, and a few roles."""

from dataclasses import dataclass, replace
from functools import lru_cache

from rich.color import Color, blend_rgb, parse_rgb_hex
from rich.color_triplet import ColorTriplet
from rich.style import Style


@dataclass(frozen=True)
class Colours:
    background: str
    surface: str
    text: str
    muted: str
    faint: str
    accent: str
    warning: str
    good: str
    bad: str
    second: str  # the other curve, or the other model
    negative: str
    positive: str
    probability: tuple[str, str, str]  # at 0, one half and 1; it also changes in lightness, for those who see no hue


DARK = Colours(
    background="#12151c", surface="#1e2330", text="#dfe3ec", muted="#939cb0", faint="#475066", accent="#a9b8ff",
    warning="#f2c55c", good="#6fdc9c", bad="#ff8088", second="#f59ad0", negative="#4aa3ff", positive="#ff9a4d",
    probability=("#8a4fc0", "#3c9fb0", "#6fe3a0"),
)  # fmt: skip
LIGHT = Colours(
    background="#fbfaf7", surface="#ecebe6", text="#20242e", muted="#5c6475", faint="#b4b8c2", accent="#4152c4",
    warning="#8f5f00", good="#14753f", bad="#bd2533", second="#b5307f", negative="#1769cf", positive="#d45d00",
    probability=("#c49ae8", "#3c9fb0", "#0d7d45"),
)  # fmt: skip
TERMINAL = replace(  # for printing on a background of unknown colour
    DARK, muted="#8089a0", faint="#70788c", accent="#6b7fe8", warning="#b8860b", good="#2e9e5b", bad="#e0505a",
    negative="#3388e8", positive="#e5731a", probability=("#8a4fc0", "#3c9fb0", "#3bb273"),
)  # fmt: skip


def _rgb(colour: str) -> ColorTriplet:
    return parse_rgb_hex(colour[1:])


def probability_colour(colours: Colours, probability: float) -> ColorTriplet:
    low, middle, high = map(_rgb, colours.probability)
    return (
        blend_rgb(low, middle, 2 * probability) if probability < 0.5 else blend_rgb(middle, high, 2 * probability - 1)
    )


def probability_wash(colours: Colours, probability: float) -> ColorTriplet:
    """The same scale, faint enough to write on."""
    return blend_rgb(_rgb(colours.background), probability_colour(colours, probability), 0.34)


class Ink:
    """The styles of the current theme."""

    def __init__(self) -> None:
        self.use(DARK)

    def use(self, colours: Colours) -> None:
        self.colours = colours
        self.strong = Style(bold=True)
        self.muted, self.faint = Style(color=colours.muted), Style(color=colours.faint)
        self.accent, self.second = Style(color=colours.accent), Style(color=colours.second)
        self.warning, self.good, self.bad = (Style(color=each) for each in (colours.warning, colours.good, colours.bad))
        self.negative, self.positive = Style(color=colours.negative), Style(color=colours.positive)
        self.key = Style(color=colours.accent, bold=True)
        self.cursor = Style(bgcolor=colours.surface, bold=True)  # the current row of a list
        self.selected = Style(color=colours.background, bgcolor=colours.accent, bold=True)

    def probability(self, probability: float) -> Style:
        return _probability(self.colours, round(probability * 32), False)

    def shade(self, probability: float) -> Style:
        """For text with a probability. Below one half it is underlined too."""
        return _probability(self.colours, int(probability * 32), True)

    def glow(self, share: float, strongest: bool) -> Style:
        """For text that has a share of attention: the less it has, the more it fades into the page."""
        return _glow(self.colours, round(share**0.5 * 16), strongest)

    def heat(self, value: float) -> Style:
        """For a cell whose value, from −1 to 1, is its background."""
        return _heat(self.colours, round(max(-1, min(1, value)) * 12))

    def signed(self, value: float) -> Style:
        return self.negative if value < 0 else self.positive


@lru_cache(maxsize=256)
def _probability(colours: Colours, level: int, behind: bool) -> Style:
    if behind:
        wash = Color.from_triplet(probability_wash(colours, level / 32))
        return Style(color=colours.text, bgcolor=wash, underline=level < 16)
    return Style(color=Color.from_triplet(probability_colour(colours, level / 32)))


@lru_cache(maxsize=128)
def _glow(colours: Colours, level: int, strongest: bool) -> Style:
    fill = blend_rgb(
        _rgb(colours.background), probability_colour(colours, (level / 16) ** 2), 0.55 * min(1, level / 11)
    )
    text = colours.text if level > 3 else colours.muted
    return Style(color=text, bgcolor=Color.from_triplet(fill), bold=strongest, underline=strongest)


@lru_cache(maxsize=128)
def _heat(colours: Colours, level: int) -> Style:
    strength = abs(level) / 12
    fill = blend_rgb(_rgb(colours.surface), _rgb(colours.negative if level < 0 else colours.positive), strength)
    sign = blend_rgb(fill, _rgb(colours.background if strength > 0.5 else colours.text), 0.6)
    return Style(color=Color.from_triplet(sign), bgcolor=Color.from_triplet(fill))


ink = Ink()
