"""A word's card, and the map of the vocabulary."""

import numpy as np
from rich.style import Style
from rich.text import Text

from dani_model.explain.embeddings import WordCard
from dani_model.tokenizers.vocabulary import Vocabulary
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, flow, line, note, pick, row, spread, wrap
from dani_tui.drawing.marks import heat, heat_legend, progress_bar, signed
from dani_tui.drawing.scatter import Mark, scatter
from dani_tui.screens.words.search import WordsResult
from dani_tui.strings import t
from dani_tui.strings.names import quoted, shorten, token_name

CELLS_PER_WORD, CELLS_PER_LABEL = 13, 24  # any denser, and the map reads as a paragraph
MOST_ROWS = 4  # of a vector, so that its neighbours stay in sight
MOST_FIGURES = 16  # a vector this short is written out under its colours


def _word(vocabulary: Vocabulary, id_: int, most: int = 40) -> str:
    return shorten(token_name(vocabulary.text(id_)), most)


def match_row(vocabulary: Vocabulary, id_: int, current: bool, width: int) -> Text:
    return pick(row(spread(_word(vocabulary, id_), (f"#{id_}", ink.muted), width - 2), current, width), "word", id_)


def unknown_word(found: WordsResult, width: int) -> Lines:
    text = t("Dani does not know {word}: it is not in its vocabulary.", word=quoted(found.query))
    offers = [pick((each, ink.accent), "action", "word", each) for each in found.alike[:6]]
    return wrap((text, ink.warning), width) + (flow([(t("Try:"), ink.muted), *offers], width, 1) if offers else [])


def card_view(vocabulary: Vocabulary, card: WordCard, width: int, neighbour: int | None) -> Lines:
    sentence = t("To the network, {word} is these {count} numbers.", word=quoted(card.text), count=len(card.vector))
    lines = [*wrap(sentence, width), *_vector(card, width)]
    if card.in_questions is not None:
        uses = t("Used {asked:,}× in questions, {said:,}× in replies.", asked=card.in_questions, said=card.in_replies)
        lines += note(uses, width)
    if card.neighbours:
        lines += [line(), spread((t("Nearest words"), ink.accent), (t("cosine"), ink.muted), width)]
    for place, (id_, cosine) in enumerate(card.neighbours.items()):
        likeness = line(progress_bar(cosine, width - 22), signed(cosine, 6))
        text = line(cell(_word(vocabulary, id_), 13), " ", likeness)
        lines.append(pick(row(text, place == neighbour, width), "word", id_))
    return lines


def _vector(card: WordCard, width: int) -> Lines:
    values, scale = card.vector[: MOST_ROWS * width].tolist(), float(np.abs(card.vector).max())
    size = 6 if len(values) <= MOST_FIGURES else 2 if len(values) <= 2 * width else 1
    across, lines = max(1, width // size), []
    for first in range(0, len(values), across):
        some = values[first : first + across]
        lines.append(heat(some, scale, size))
        if len(values) <= MOST_FIGURES:
            lines.append(line(*(signed(each, size, "+.2f" if abs(each) < 10 else "+.0f") for each in some)))
    rest = "  " + t("{count} more", count=len(card.vector) - len(values)) if len(values) < len(card.vector) else ""
    return lines if len(values) <= MOST_FIGURES else [*lines, line(heat_legend(scale), (rest, ink.muted))]


def map_view(found: WordsResult, width: int, height: int) -> Lines:
    vocabulary, card = found.model.vocabulary, found.card
    marks: dict[int, Mark] = {}

    def label(id_: int, style: Style, sign: str = "") -> Text:
        return pick((sign + _word(vocabulary, id_, 14), style), "word", id_)

    if card:
        marks[card.id] = Mark(label(card.id, ink.selected, "●"))
        marks |= {id_: Mark(label(id_, ink.accent + ink.strong, "◆")) for id_ in card.neighbours}
    for id_ in found.map.landmarks[: width * height // CELLS_PER_WORD]:
        marks.setdefault(id_, Mark(label(id_, ink.muted), pick(("·", ink.faint), "word", id_)))
    return scatter(found.map.points, marks, width, height, width * height // CELLS_PER_LABEL)


def map_legend() -> Text:
    return line(
        ("●", ink.accent),
        (f" {t('chosen')}  ", ink.muted),
        ("◆", ink.accent),
        (f" {t('nearest')}", ink.muted),
    )
