"""One sentence put to two models of very different sizes."""

from rich.style import Style

from dani_model.inference.model import Piece
from dani_model.messages import Note
from dani_model.pretrained.offers import WARNING
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, flow, line, note, pick, spread, wrap
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.published import Side
from dani_tui.screens.compare.replies_view import earlier_line
from dani_tui.screens.compare.results_view import badge
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name, name, shorten, token_name
from dani_tui.views.model_card import size_facts
from dani_tui.views.replies import reply_text
from dani_tui.views.support import support_lines
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.workspace import Workspace

GAP = 3


class PublishedPane(PromptedPane, can_focus=False):
    ID = "published"
    TITLE = Note("Ask both")
    ABOUT = Note(
        "Both are the same code with different weights. Each has its own tokens, learnt from its own data, so a "
        "language that it rarely saw is cut into more pieces. A base model only continues text: it takes tuning to "
        "make it answer. Replies are greedy, and stop at 60 tokens. Enter on an empty line tries another question."
    )

    def __init__(self, workspace: Workspace, comparer: Comparer) -> None:
        super().__init__(workspace)
        self._comparer = comparer

    def state(self) -> object:
        pair = self._comparer.published
        sides = [(side.model, side.problem, side.response.result) for side in pair.sides] if pair else None
        return sides, pair and pair.question, self.session.chat.exporting

    def draw(self, width: int, height: int) -> Drawing:
        self.entry.placeholder = t("Type a question for both")
        pair, caption = self._comparer.published, pick((t("new comparison"), ink.accent), "action", "comparisons")
        if pair is None or (pair.support and self.session.chat.exporting):
            return Drawing([], caption=caption)
        half = (width - GAP) // 2
        responses = [side.response.value for side in pair.sides]
        lines = earlier_line([each.reply for each in responses if each], width) if all(responses) else []
        lines += wrap(line((t("Both read: "), ink.muted), shorten(pair.question, 2 * width)), width)
        lines += support_lines(pair.support, width) if pair.support else []
        for row in zip(*(_blocks(side, place, half) for place, side in enumerate(pair.sides)), strict=True):
            if any(row):
                lines += [
                    line(),
                    *beside([[cell(each, half) for each in block or [line()]] for block in row], width, GAP),
                ]
        return Drawing(lines, footer=note(say(WARNING), width), caption=caption)

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("send"), lambda _: self._comparer.ask(self.take()))]


def _blocks(side: Side, place: int, width: int) -> tuple[Lines, Lines, Lines]:
    """Its size, its tokens and its reply, each to be level with the other's."""
    model, response = side.model, side.response.value
    if side.problem or model is None:
        waiting = wrap((say(side.problem), ink.warning), width) if side.problem else note(t("opening…"), width)
        return [badge(place), *waiting], [], []
    title, when = badge(place, name(model.name)), epoch_name(model.epoch)
    heading = spread(title, (when, ink.muted), width) if title.cell_len + len(when) < width else title
    weights, *facts = size_facts(model)
    sizes = [heading, line((weights, ink.strong)), *flow([(each, ink.muted) for each in facts], width)]
    if response is None:
        return sizes, [], []
    verb = t("Continues it:") if model.continues else t("Replies:")
    written = reply_text(response.reply, shown=len(response.reply.tokens) if side.response.busy else None, breaks=True)
    return sizes, _cut(response.pieces, width), [line((verb, ink.accent)), *wrap(written, width)]


def _cut(pieces: list[Piece], width: int) -> Lines:
    chips = [(token_name(each.text), Style(bgcolor=ink.colours.surface)) for each in pieces]
    return [line((t("Cuts it into {count} tokens:", count=len(pieces)), ink.accent)), *flow(chips, width, 1)[:4]]
