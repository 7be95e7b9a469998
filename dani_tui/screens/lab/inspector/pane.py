"""Why the selected token was written, in as many tabs as there are ways to ask."""

from typing import Any

from dani_model.messages import Note
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, tabs
from dani_tui.screens.lab.inspector.history import HistoryTab
from dani_tui.screens.lab.inspector.learning_step import LearningTab
from dani_tui.screens.lab.inspector.scores import FeaturesTab, RemovalTab, SumsTab
from dani_tui.screens.lab.inspector.sources import SourcesTab
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.units import AttentionTab, UnitsTab
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name, quoted
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key, direction

TABS: dict[str, type[Tab]] = {
    "features": FeaturesTab,
    "arithmetic": SumsTab,
    "removal": RemovalTab,
    "units": UnitsTab,
    "sources": SourcesTab,
    "history": HistoryTab,
    "learning": LearningTab,
    "attention": AttentionTab,
}


class InspectorPane(Pane):
    TITLE = Note("Inspector")

    def __init__(self) -> None:
        super().__init__("inspector")
        self.tabs = {name: kind(self) for name, kind in TABS.items()}
        self._wanted = "features"

    @property
    def offered(self) -> list[str]:
        seen = self.session.selection.seen
        return [name for name, tab in self.tabs.items() if tab.applies(None if isinstance(seen, Note) else seen)]

    @property
    def tab_name(self) -> str:
        return self._wanted if self._wanted in self.offered else "features"

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    def show(self, name: str) -> None:
        self._wanted = name
        self.rewind()

    def help(self) -> str:
        return say(self.tab.ABOUT)

    def state(self) -> object:
        seen = self.session.selection.seen
        return seen, self.tab_name, None if isinstance(seen, Note) else self.tab.state(seen)

    def draw(self, width: int, height: int) -> Drawing:
        seen = self.session.selection.seen
        titles = [(name, say(self.tabs[name].TITLE)) for name in self.offered]
        header = [tabs(titles, self.tab_name, width, "tab")]
        if isinstance(seen, Note):
            return Drawing([line(), *note(say(seen), width), line(), *note(self.help(), min(width, 100))], header)
        prediction, reply = seen.prediction, seen.prediction.reply
        written = quoted(reply.tokens[prediction.index].text)
        if prediction.stand_in:
            header += note(t("Dani cannot say {token}, so this explains its favourite instead.", token=written), width)
        elif prediction.model.epoch == 0:
            header += note(t("This model is untrained: these numbers come from random weights."), width)
        drawn = self.tab.draw(seen, width, height - len(header))
        place = t(
            "{token}, token {number} of {count}", token=written, number=prediction.index + 1, count=len(reply.tokens)
        )
        caption = line(place, (f" · {epoch_name(reply.epoch)}", ink.muted))
        return Drawing(drawn.lines, header, caption=caption, follow=drawn.follow)

    def shortcuts(self) -> list[Key]:
        offered = self.offered
        numbers = " ".join(str(number + 1) for number in range(len(offered)))
        return [
            Key(numbers, f"1-{len(offered)}", t("tab"), lambda key: self.show(offered[int(key) - 1])),
            *([] if isinstance(self.session.selection.seen, Note) else self.tab.shortcuts()),
            Key("left right", "←→", t("token"), lambda key: self.session.move(direction(key))),
        ]

    def picked(self, kind: str, *what: Any) -> None:
        if kind == "tab":
            self.show(what[0])
        elif kind == "candidate":
            self.session.selection.rival = what[0]
        else:
            if kind == "unit":
                self.show("units")
            self.tab.choose(what[0])
