"""One learning step, from the forward pass to the changed weights."""

import math
import re

from dani_model.explain.gradient_step import LearningStep, WeightChange, learning_step
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, wrap
from dani_tui.drawing.marks import bar, signed
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.session.background import Background
from dani_tui.session.needs import TIMELINE
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, shorten, token_name
from dani_tui.views.waiting import waiting

MOST_ARRAYS = 24  # more than these are listed by block


class LearningTab(Tab):
    TITLE = Note("Learning")
    SUMMARY = Note("One step of gradient descent")
    NEEDS = (TIMELINE,)
    ABOUT = Note(
        "One real step of gradient descent, on a copy of the model. The error flows backwards and gives each weight a "
        "gradient: how the loss would change if that weight grew. Only then does every weight move a little the other "
        "way. Nudging one weight and watching the loss gives its gradient again, as a check."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._step: Background[LearningStep] = Background(session.post)

    def update(self, seen: Inspection) -> None:
        target = self.session.selection.rival
        self._step.want((seen, target), lambda _: learning_step(seen.unsilenced, target))

    def state(self, seen: Inspection) -> object:
        return self._step.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        result = self._step.result
        return Drawing(learning_view(result.value, width) if result.value else waiting(result, width))

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("learn another token"), "rival")]


def learning_view(step: LearningStep, width: int) -> Lines:
    sentence = t(
        "One step at rate {rate:.2g}, on a copy, takes {token} from {before} to {after}.",
        rate=step.rate,
        token=quoted(step.target),
        before=percent(step.before),
        after=percent(step.after),
    )
    forward = [
        line((t("1 · Forward"), ink.accent)),
        line(cell(t("probability"), 13), cell(percent(step.before), 8, right=True)),
        line(cell(t("loss = −ln p"), 13), cell(number(step.loss, ".3g"), 8, right=True)),
        line((t("2 · Error: p − wanted"), ink.accent)),
        *(line(cell(token_name(text), 12), signed(error, 9, "+.2g")) for text, error in step.errors),
    ]
    sizes = _by_block(step.gradient_sizes) if len(step.gradient_sizes) > MOST_ARRAYS else step.gradient_sizes
    largest, names = max(sizes.values()) or 1, max(map(len, sizes)) + 1
    gradients = [
        line(cell(name, names), cell(number(size, ".2g"), 8, right=True), " ", bar(size / largest, 8, ink.muted))
        for name, size in sizes.items()
    ]
    backward = [line((t("3 · Gradient, going back"), ink.accent)), *gradients]
    return wrap(sentence, width) + beside([forward, backward, _changes(step, min(width, 52))], width)


def _by_block(sizes: dict[str, float]) -> dict[str, float]:
    """The length of the gradient of each layer's attention, and of its feed-forward block."""
    blocks: dict[str, float] = {}
    for name, size in sizes.items():
        if found := re.fullmatch(r"layer(\d+)_(?:(feed_forward|gate|expand|contract)|.).*", name):
            name = f"L{found[1]}.FF" if found[2] else f"L{found[1]} {t('attention')}"
        blocks[name] = math.hypot(blocks.get(name, 0), size)
    return blocks


def _weight_name(change: WeightChange) -> str:
    place = f"{change.name}[{','.join(map(str, change.place))}]"
    return f"{place} {shorten(token_name(change.token), 10)}" if change.token else place


def _changes(step: LearningStep, width: int) -> Lines:
    titles = (cell((title, ink.accent), size, right=True) for title, size in ((t("before"), 8), (t("change"), 10)))
    lines = [line(cell((t("4 · Largest changes"), ink.accent), width - 18), *titles)]
    for each in step.changes:
        before = cell(number(each.before, "+.3f"), 8, right=True)
        lines.append(line(cell(_weight_name(each), width - 18), before, signed(each.after - each.before, 10, "+.2g")))
    checks = (
        (t("by backpropagation"), step.changes[0].gradient),
        (t("by nudging the weight"), step.measured_gradient),
    )
    lines.append(line((t("5 · The first one's gradient, twice"), ink.accent)))
    return lines + [
        line(cell(label, width - 18), cell(number(value, "+.5g"), 18, right=True)) for label, value in checks
    ]
