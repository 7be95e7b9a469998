"""Why the selected token was written, in as many tabs as there are ways to ask."""

from dataclasses import replace

from rich.text import Text

from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, pick, spread, tabs
from dani_tui.screens.lab.inspector.matrix import MatrixTab
from dani_tui.screens.lab.inspector.tab import ModelTab, Tab
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.session.selection import Inspection
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name, quoted
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace

MOST_NUMBERED = 9


class InspectorPane(Pane):
    ID = "inspector"
    TITLE = Note("Inspector")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tabs = {name: kind(self.session) for name, kind in TABS.items()}
        self.tab_name = next(iter(TABS))

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    @property
    def offered(self) -> list[str]:
        """Those in the row at the top. The list of tabs has the others too, and says why they cannot be shown."""
        return [name for name, tab in self.tabs.items() if name == self.tab_name or not tab.lack]

    def show(self, name: str) -> None:
        self.tab_name = name
        self.rewind()

    def follow_session(self) -> None:
        if self.tab.session is not self.session:
            self.cancel()
            self.tabs = {name: kind(self.session) for name, kind in TABS.items()}

    def cancel(self) -> bool:
        return any([tab.cancel() for tab in self.tabs.values()])  # noqa: C419 - every tab, not just the first

    def help(self) -> str:
        return say(self.tab.ABOUT)

    @property
    def _seen(self) -> Inspection | Note:
        return self.tab.lack or self.session.selection.seen

    @property
    def _alone(self) -> ModelTab | None:
        return self.tab if isinstance(self.tab, ModelTab) and not self.tab.lack else None

    def update(self) -> None:
        if alone := self._alone:
            alone.update_alone()
        elif not isinstance(seen := self._seen, Note):
            self.tab.update(seen)

    def state(self) -> object:
        if alone := self._alone:
            return self.tab_name, self.offered, alone.state_alone()
        seen = self._seen
        return self.tab_name, self.offered, seen.template if isinstance(seen, Note) else (seen, self.tab.state(seen))

    def _titles(self, width: int) -> Text:
        titles = [(name, say(self.tabs[name].TITLE)) for name in self.offered]
        whole = tabs(titles, self.tab_name, width, "tab", close_up=False)
        if not {"‹", "›"} & set(whole.plain):
            return whole
        listing = pick(line(("0 ", ink.key), (t("see all"), ink.muted)), "action", "tabs")
        some = tabs(titles, self.tab_name, width - listing.cell_len - 2, "tab", close_up=False)
        return spread(some, listing, width)

    def draw(self, width: int, height: int) -> Drawing:
        seen, header = self._seen, [self._titles(width)]
        if alone := self._alone:
            drawn = alone.draw_alone(width, height - 1)
            return replace(drawn, header=[*header, *drawn.header])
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
        return Drawing(drawn.lines, [*header, *drawn.header], drawn.footer, caption=caption, follow=drawn.follow)

    def shortcuts(self) -> list[Key]:
        offered = self.offered[:MOST_NUMBERED]
        numbers = " ".join(str(number + 1) for number in range(len(offered)))
        own = self.tab.shortcuts() if self._alone or not isinstance(self._seen, Note) else []
        walking = Key("left right", "←→", t("token"), lambda key: self.session.move(direction(key)))
        return [
            Key(numbers, f"1-{len(offered)}", t("tab"), lambda key: self.show(offered[int(key) - 1])),
            *own,
            *[walking] * all("left" not in key.names.split() for key in own),
            Key("plus", "+", t("enlarge"), "enlarge"),
            Key("0", "0", t("all tabs"), "tabs", minor=True),
        ]

    def picked(self, *what: str | int) -> None:
        match what:
            case ("tab", str(name)):
                self.show(name)
            case ("candidate", int(column)):
                self.session.selection.rival = column
            case ("cell", int(row), int(column)) if isinstance(self.tab, MatrixTab):
                self.tab.point(row, column)
            case (kind, int(item)):
                if kind == "unit":
                    self.show("units")
                self.tab.choose(item)
