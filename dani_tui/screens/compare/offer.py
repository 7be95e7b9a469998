"""The comparisons on offer. Nothing trains until one is chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dani_model.messages import Note
from dani_model.pretrained import offers
from dani_model.registry import NETWORKS
from dani_model.storage.twins import Change
from dani_model.training.run import Run
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import cell, line, pick, row, wrap
from dani_tui.drawing.rows import moved
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.results_view import setting_text
from dani_tui.session.needs import MODEL
from dani_tui.strings import say, t
from dani_tui.strings.names import name
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace

WIDEST = 90
DIGITS = "1234567890"  # the keys, in the keyboard's order


@dataclass(frozen=True)
class Offer:
    title: str
    detail: str
    take: Callable[[], object]


class OfferPane(Pane):
    ID = "offer"
    NEEDS = (MODEL,)
    TITLE = Note("Compare")
    ABOUT = Note(
        "An experiment is fair when only one thing differs. A twin has the same seed, data and settings as your model "
        "but for one, so whatever differs in its loss and its replies is due to that one. A twin is never saved. The "
        "other network is trained once and kept, and Ctrl+N brings it into the Lab."
    )

    def __init__(self, workspace: Workspace, comparer: Comparer) -> None:
        super().__init__(workspace)
        self.comparer = comparer
        self._place = 0

    def _offers(self) -> list[Offer]:
        status, start = self.session.status, self.comparer.start_published
        stages = Offer(
            t("One model after each of its stages"),
            t("Pre-trained, fine-tuned, and after preferences."),
            self.comparer.start_stages,
        )
        return [
            *[stages] * bool(status.run and len(status.run.snapshot.phases) > 1),
            *(self._trained_here(status.run) if status.run else []),
            Offer(
                t("Dani's GPT against {model}", model=status.bare.name if status.bare else offers.title(offers.TUNED)),
                t("The same code, with published weights: replies, tokens and sizes."),
                partial(start, base=False),
            ),
            Offer(
                t("A base model against the tuned one"),
                t("{first} against {second}", first=offers.title(offers.BASE), second=offers.title(offers.TUNED)),
                partial(start, base=True),
            ),
        ]

    def _trained_here(self, run: Run) -> list[Offer]:
        comparer, settings = self.comparer, run.snapshot.settings

        def network(other: str) -> Offer:
            own = name(settings.model)
            title = t("{first} against {second}", first=own[0].upper() + own[1:], second=name(other))
            return Offer(
                title, t("The other network is trained the first time, and kept."), partial(comparer.start, other)
            )

        def twin(title: str, change: Change) -> Offer:
            values = getattr(settings, change.setting), change.value
            first, second = (setting_text(change.setting, value) for value in values)
            return Offer(
                title, t("{first} against {second}", first=first, second=second), partial(comparer.start, change)
            )

        if "hidden" in settings.as_choices():
            smaller = Change("hidden", settings.hidden // 4 or 4)
        else:
            smaller = Change("width", max(2, settings.width // settings.heads // 4) * settings.heads)
        return [
            *(network(each) for each in NETWORKS if each != settings.model),
            twin(t("A twin that learns more slowly"), Change("rate", settings.rate / 10)),
            twin(t("A twin of another size"), smaller),
            Offer(
                t("A twin with half the data"),
                t("Both are scored on the same held-out examples."),
                partial(comparer.start, Change("data", "half")),
            ),
            Offer(
                t("A twin with another optimizer…"),
                t("SGD, AdamW or Muon."),
                partial(comparer.ask_change, "optimizer"),
            ),
            Offer(
                t("A twin of your own…"),
                t("Any one setting, or another data file."),
                partial(comparer.ask_change, "rate"),
            ),
        ]

    def state(self) -> object:
        status = self.session.status
        return (
            status.bare,
            status.run and (status.run.snapshot.settings, len(status.run.snapshot.phases)),
            self._place,
            self.comparer.comparison,
            self.comparer.news,
        )

    def draw(self, width: int, height: int) -> Drawing:
        news = self.comparer.news
        width, gap = min(width, WIDEST), [line()] * (height >= 24)
        lines = [*gap, *wrap(t("Put two models side by side, to see what one difference does."), width)]
        lines += wrap((say(news), ink.warning), width) if news else []
        lines += [line()]
        follow = range(0)
        for place, offer in enumerate(self._offers()):
            key = cell((DIGITS[place : place + 1], ink.key), 3)
            title = row(line(key, offer.title), place == self._place, width)
            drawn = [pick(each, "offer", place) for each in (title, *wrap((offer.detail, ink.muted), width, " " * 5))]
            if place == self._place:
                follow = range(len(lines) if place else 0, len(lines) + len(drawn))
            lines += drawn + gap
        caption = t("Enter starts · Esc goes back") if self.comparer.comparison else t("Enter starts")
        return Drawing(lines, caption=line((caption, ink.muted)), follow=follow)

    def shortcuts(self) -> list[Key]:
        count = len(self._offers()) if self.session.status.model else 0
        return [
            Key("enter", "Enter", t("start"), lambda _: self.picked("offer", self._place)),
            Key("up down", "↑↓", t("choose"), lambda key: setattr(self, "_place", moved(self._place, count, key, 1))),
            *(Key(digit, "", "", lambda key: self.picked("offer", DIGITS.index(key))) for digit in DIGITS[:count]),
        ]

    def picked(self, *what: str | int) -> None:
        self._place = int(what[1])
        for offer in self._offers()[self._place :][:1]:
            offer.take()
