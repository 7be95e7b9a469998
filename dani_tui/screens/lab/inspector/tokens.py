"""Any text as its tokens, and the merges that made them, one at a time."""

from dani_model.explain.tokenization import Cut, cut
from dani_model.inference.support import is_private
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, pick, row, window, wrap
from dani_tui.screens.lab.inspector.tab import ModelTab
from dani_tui.session.background import Background
from dani_tui.session.session import Session
from dani_tui.strings import t
from dani_tui.strings.names import quoted
from dani_tui.views.tokens import chips, cut_remarks, cut_sentence, merge_line
from dani_tui.views.waiting import waiting

EXAMPLE = "Me llamo Ximena y tengo 12 años."
MOST_CHIPS = 300
MERGES = 30  # columns


class TokensTab(ModelTab):
    TITLE = Note("Tokens")
    SUMMARY = Note("Any text in pieces, and the merges that made them")
    ABOUT = Note(
        "A network reads only the ids of tokens. Type in the chat, without sending, to see any text cut. A GPT uses "
        "byte-pair encoding (BPE): it starts from single bytes, and joins neighbours by a list of merges, in the order "
        "in which they were learnt, commonest first. So a common word is one token, a new name is several, and "
        "nothing is unknown. ␣ is a space."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._given: tuple[str, object] = "", None  # a text, and the turn that was selected when it was given
        self._cut: Background[Cut] = Background(session.post)
        self._step: tuple[str, int] | None = None  # for that text, how many merges have been made

    def give(self, text: str) -> None:
        self._given = text, self.session.chat.turn

    @property
    def text(self) -> str:
        chat, (given, turn) = self.session.chat, self._given
        return chat.draft or given * (turn is chat.turn) or (chat.turn.reply.question if chat.turn else EXAMPLE)

    @property
    def step(self) -> int:
        """All of them, until the user goes back."""
        found = self._cut.value
        count = len(found.merges) if found else 0
        return min(count, self._step[1]) if found and self._step and self._step[0] == found.text else count

    def update_alone(self) -> None:
        model, text = self.model, self.text
        self._cut.want((model.vocabulary, text), lambda _: cut(model, text), keep=True)

    def state_alone(self) -> object:
        return self._cut.result, self._step, self.session.chat.exporting

    def draw_alone(self, width: int, height: int) -> Drawing:
        found, step = self._cut.value, self.step
        if found is None:
            return Drawing(waiting(self._cut.result, width))
        if self.session.chat.exporting and is_private(found.text):
            return Drawing([])
        stepping = bool(found.merges) and self._step is not None and self._step[0] == found.text
        merge = found.merges[step - 1] if stepping and step else None
        pieces = merge.after if merge else found.start if stepping else found.pieces
        opening = wrap(self._sentence(found, stepping), width)
        room = width - MERGES - 3 if found.merges and width > 60 else width
        left = chips(pieces[:MOST_CHIPS], room, merge.made if merge else None, found.unknown)
        if len(pieces) > MOST_CHIPS:
            left += note(t("and {count:,} more", count=len(pieces) - MOST_CHIPS), room)
        left += [line(), *note(" ".join(cut_remarks(found)), room)]
        columns = [[cell(each, room) for each in left], _merges(found, step, height - len(opening))]
        caption = line((t("type in the chat to cut any text"), ink.muted))
        return Drawing(opening + beside(columns, width), caption=caption)

    def _sentence(self, found: Cut, stepping: bool) -> str:
        if not stepping:
            return cut_sentence(found)
        if not self.step:
            return t("Before any merge, each byte is a piece: {count:,} in all.", count=len(found.start))
        merge = found.merges[self.step - 1]
        return t(
            "Merge {number:,} joins {left} and {right}. Pieces left: {count:,}.",
            number=merge.number,
            left=quoted(merge.halves[0]),
            right=quoted(merge.halves[1]),
            count=len(merge.after),
        )

    def choose(self, item: int) -> None:
        if found := self._cut.value:
            self._step = found.text, item % (len(found.merges) + 1)

    def shortcuts(self) -> list[Key]:
        stepping = Key("up down left right", "↑↓", t("merge"), lambda key: self.choose(self.step + direction(key)))
        return [stepping] * bool(self._cut.value and self._cut.value.merges)


def _merges(found: Cut, step: int, height: int) -> Lines:
    if not found.merges:
        return []
    rows = [line((" " * 8 + t("single bytes"), ink.muted)), *map(merge_line, found.merges)]
    heading = line((t("Merges: {step} of {count} made", step=step, count=len(found.merges)), ink.accent))
    shown = window(len(rows), step, max(3, height - 1))
    return [heading, *(pick(row(rows[each], each == step, MERGES), "merge", each) for each in shown)]
