"""The comparisons on offer. Nothing trains until one is chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from dani_model.messages import Note
from dani_model.storage.twins import Change
from dani_model.training.run import Run
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, pick, row, wrap
from dani_tui.drawing.rows import moved
from dani_tui.screens.compare.results_view import setting_text
from dani_tui.strings import say, t
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key

if TYPE_CHECKING:
    from dani_tui.screens.compare.page import ComparePage

WIDEST = 90


@dataclass(frozen=True)
class Offer:
    title: str
    detail: str
    take: Callable[[], object]


class OfferPane(Pane):
    TITLE = Note("Compare")
    ABOUT = Note(
        "An experiment is fair when only one thing differs. A twin has the same seed, data and settings as your model "
        "but for one, so whatever differs in its loss and its replies is due to that one. A twin is never saved. The "
        "other network is trained once and kept, and Ctrl+N brings it into the Lab."
    )
    page: "ComparePage"

    def __init__(self) -> None:
        super().__init__("offer")
        self._place = 0

    def _offers(self, run: Run) -> list[Offer]:
        page, settings = self.page, run.snapshot.settings

        def twin(title: str, change: Change) -> Offer:
            values = getattr(settings, change.setting), change.value
            first, second = (setting_text(change.setting, value) for value in values)
            return Offer(title, t("{first} against {second}", first=first, second=second), partial(page.start, change))

        if settings.model == "classic":
            smaller = Change("hidden", settings.hidden // 4 or 4)
        else:
            smaller = Change("width", max(2, settings.width // settings.heads // 4) * settings.heads)
        return [
            Offer(
                t("Classic against transformer"),
                t("The other network is trained the first time, and kept."),
                partial(page.start, None),
            ),
            twin(t("A twin that learns more slowly"), Change("rate", settings.rate / 10)),
            twin(t("A twin of another size"), smaller),
            Offer(
                t("A twin with half the data"),
                t("Both are scored on the same held-out examples."),
                partial(page.start, Change("data", "half")),
            ),
            Offer(
                t("A twin with the other optimizer…"), t("SGD against AdamW."), partial(page.ask_change, "optimizer")
            ),
            Offer(
                t("A twin of your own…"),
                t("Any one setting, or another data file."),
                partial(page.ask_change, "rate"),
            ),
        ]

    def state(self) -> object:
        status = self.session.status
        return (
            status.run and status.run.snapshot.settings,
            status.opening,
            self._place,
            self.page.comparison,
            self.page.news,
        )

    def draw(self, width: int, height: int) -> Drawing:
        status, news = self.session.status, self.page.news
        if status.run is None:
            return Drawing(
                note(t("Getting the data ready…") if status.opening else t("No model. Ctrl+O opens a file."), width)
            )
        width, gap = min(width, WIDEST), [line()] * (height >= 24)
        lines = [*gap, *wrap(t("Put two models side by side, to see what one difference does."), width)]
        lines += wrap((say(news), ink.warning), width) if news else []
        lines += [line()]
        follow = range(0)
        for place, offer in enumerate(self._offers(status.run)):
            title = row(line((f"{place + 1}  ", ink.key), offer.title), place == self._place, width)
            drawn = [pick(each, "offer", place) for each in (title, *wrap((offer.detail, ink.muted), width, " " * 5))]
            if place == self._place:
                follow = range(len(lines) if place else 0, len(lines) + len(drawn))
            lines += drawn + gap
        caption = t("Enter starts · Esc goes back") if self.page.comparison else t("Enter starts")
        return Drawing(lines, caption=line((caption, ink.muted)), follow=follow)

    def shortcuts(self) -> list[Key]:
        count = len(self._offers(run)) if (run := self.session.status.run) else 0
        return [
            Key("enter", "Enter", t("start"), lambda _: self.picked("offer", self._place)),
            Key("up down", "↑↓", t("choose"), lambda key: setattr(self, "_place", moved(self._place, count, key, 1))),
            *(Key(str(place + 1), "", "", lambda key: self.picked("offer", int(key) - 1)) for place in range(count)),
        ]

    def picked(self, kind: str, *what: int) -> None:
        self._place = what[0]
        self._offers(self.session.run)[self._place].take()
