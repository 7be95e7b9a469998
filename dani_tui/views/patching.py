"""Patching as two maps, with the layers running from left to right."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from dani_model.explain.patching import Patch, Patching
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, wrap
from dani_tui.strings import number, t
from dani_tui.strings.names import quoted, token_name

FAINT = 0.1  # of the way: less shows as a dot
LABEL, UNIT_LABEL, GAP = 14, 4, 3

type Row = tuple[Text, Sequence[float | None]]  # its label, and each layer's share; None is still to come


def patching_view(found: Patching, width: int) -> Lines:
    layers = range(found.layers)
    tokens = _token_rows(found)
    units: list[Row] = [
        *(
            (line(f"H{head + 1}"), [found.moved.get(Patch("heads", n, head)) for n in layers])
            for head in range(found.heads)
        ),
        (line("FF"), [found.moved.get(Patch("neurons", n)) for n in layers]),
    ]
    shared = (width - LABEL - UNIT_LABEL - GAP) // found.layers  # columns for each layer, in two maps side by side
    sizes = (shared - shared // 2, shared // 2) if shared >= 2 else ((width - LABEL) // found.layers,) * 2
    maps = [
        _map(t("into layer"), tokens, LABEL, min(6, max(1, sizes[0])), width),
        _map(
            "" if shared >= 2 else t("in layer"),
            units,
            UNIT_LABEL if shared >= 2 else LABEL,
            min(6, max(1, sizes[1])),
            width,
        ),
    ]
    return wrap(_headline(found), width) + beside(maps, width, GAP)


def legend(found: Patching) -> str:
    other = quoted(found.other.strip() or found.other)
    return t("Towards {other}: · none, 5 half, ● all the way.", other=other)


def printed_patching(found: Patching, width: int) -> Lines:
    return [*patching_view(found, width), *note(legend(found), width)]


def _headline(found: Patching) -> str:
    token, other = (quoted(each.strip() or each) for each in (found.token, found.other))
    sentence = t("With the word changed, {token} becomes {other}.", token=token, other=other)
    last = [Patch("stream", layer, max(found.columns)) for layer in range(found.layers)]
    if Patch("heads", 0) not in found.moved:
        return sentence
    arrival = 1 + max((each.layer for each in last if not found.flips(each)), default=-1)
    if arrival:
        sentence += " " + t("The change reaches the last token in layer {layer}.", layer=arrival)
    head = max((each for each in found.moved if each.site == "heads"), key=found.moved.__getitem__)
    unit = f"L{head.layer + 1}.H{head.which + 1}"
    return f"{sentence} " + t("The head that carries most is {unit}: {share:.0%}.", unit=unit, share=found.moved[head])


def _token_rows(found: Patching) -> list[Row]:
    """Tokens at which nothing happens share one row, which shows the largest of them."""
    rows: list[Row] = []
    quiet = []
    for at, (own, other) in found.columns.items():
        shares = [found.moved.get(Patch("stream", layer, at)) for layer in range(found.layers)]
        if own != other:
            rows.append((line((f"{own.strip()}→{other.strip()}", ink.accent)), shares))
        elif at == max(found.columns) or any(abs(each or 0) >= FAINT for each in shares):
            rows.append((line(token_name(own)), shares))
        else:
            quiet.append(shares)
    if quiet:
        largest = [max(each, key=lambda share: abs(share or 0)) for each in zip(*quiet, strict=True)]
        rows.insert(-1, (line((t("{count} more", count=len(quiet)), ink.muted)), largest))
    return rows


def _map(title: str, rows: list[Row], label: int, size: int, width: int) -> Lines:
    count, ruler = len(rows[0][1]), ""
    for layer in range(1, count + 1):
        if size > 2 or layer == 1 or layer % 5 == 0:
            ruler = ruler.ljust((layer - 1) * size + (size - 1) // 2 - (layer == count > 9 and size == 1)) + str(layer)
    heading = line(cell((title, ink.accent), label), (ruler, ink.muted))
    drawn = [line(cell(name, label - 1), " ", *(_cell(each, size) for each in shares)) for name, shares in rows]
    return [cell(each, min(width, label + count * size)) for each in (heading, *drawn)]


def _cell(share: float | None, size: int) -> Text:
    if share is None:
        return line(" " * size)
    if abs(share) < FAINT:
        return line((f"{'·':^{size}}", ink.heat(share)))
    mark = "−" if share < 0 else "●" if share >= 0.95 else number(round(10 * share))
    return line(
        (
            f"{mark:^{size}}",
            ink.heat(share) + Style(color=ink.colours.background if abs(share) > 0.5 else ink.colours.text),
        )
    )
