"""A text as its tokens, each over its id, and the merges that made them."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from dani_model.explain.tokenization import MOST_STEPPED, Cut, Merge
from dani_model.inference.model import Piece
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, wrap
from dani_tui.strings import number, t
from dani_tui.strings.names import shorten, token_name


def cut_sentence(cut: Cut) -> str:
    return t(
        "Characters: {characters:,} · bytes: {size:,} · tokens: {count:,}",
        characters=len(cut.text),
        size=len(cut.text.encode()),
        count=len(cut.pieces),
    )


def chips(pieces: list[Piece], width: int, new: Piece | None = None, unknown: frozenset[str] = frozenset()) -> Lines:
    plain, columns = Style(bgcolor=ink.colours.surface, bold=True), []
    for piece in pieces:
        text, lacking = shorten(token_name(piece.text), width), piece.text in unknown
        id_ = ("?", ink.warning) if lacking else (str(piece.id), ink.muted)
        style = ink.selected if piece == new else plain + ink.warning if lacking else plain
        columns.append([line((text + " " * (len(id_[0]) - cell_len(text)), style)), line(id_)])
    return beside(columns, width, 1, between_rows=0)


def merge_line(merge: Merge) -> Text:
    left, right = map(token_name, merge.halves)
    numbered = cell((number(merge.number), ink.muted), 6, right=True)
    return line(numbered, "  ", left, (" + ", ink.muted), right, (" → ", ink.muted), token_name(merge.made.text))


def cut_remarks(cut: Cut) -> list[str]:
    remarks = [t("? marks a word that its vocabulary lacks.")] * bool(cut.unknown)
    if any(each.text.lstrip().startswith("\\x") and each.text.strip() not in cut.text for each in cut.pieces):
        remarks.append(t("A piece such as \\xc3 is one byte of a longer character."))
    if len(cut.text) > MOST_STEPPED:
        return [*remarks, t("Merges are shown for up to {count} characters.", count=MOST_STEPPED)]
    return remarks + [t("There are no merges to show. The GPT's tokenizer has them.")] * (
        bool(cut.text) and not cut.start
    )


def printed_cut(cut: Cut, width: int, merges: bool) -> Lines:
    lines = [*chips(cut.pieces, width, unknown=cut.unknown), line(), *wrap(cut_sentence(cut), width)]
    if merges:
        lines += [line(), *map(merge_line, cut.merges), *note(" ".join(cut_remarks(cut)), width)]
    return lines
