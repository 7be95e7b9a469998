"""The table of exchanges, and the chosen one."""

from collections.abc import Sequence

from rich.text import Text

from dani_model.data.examples import history_of, question_of
from dani_model.messages import DaniError, Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, note, pick, wrap
from dani_tui.drawing.marks import probability_legend, progress_bar
from dani_tui.drawing.rows import Rows, moved
from dani_tui.screens.data.browser import Browser, Table
from dani_tui.screens.data.exchanges_view import (
    EXPLAINED,
    exchange_view,
    filter_tabs,
    offered_filters,
    table_heading,
    table_row,
)
from dani_tui.session import conversation
from dani_tui.session.needs import CORPUS
from dani_tui.strings import say, t
from dani_tui.strings.names import epoch_name
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.sheet import look
from dani_tui.widgets.workspace import Workspace


class TablePane(PromptedPane, can_focus=False):
    ID = "exchanges"
    NEEDS = (CORPUS,)
    TITLE = Note("Exchanges")
    ABOUT = Note(
        "Every example, with its loss: how surprised the network is by its reply, per token. The hardest come first, "
        "and that is where mistakes in the data tend to show. Only the training split is learnt from; validation and "
        "test examples are held out. = marks a duplicate, ≠ a question with conflicting answers, and ↔ one that is "
        "both trained on and held out. The search ignores capitals and accents."
    )

    def __init__(self, workspace: Workspace, browser: Browser) -> None:
        super().__init__(workspace)
        self._browser = browser
        self._plain: tuple[object, Sequence[Text]] = None, ()  # kept, so that moving the cursor makes one line, not all

    @property
    def table(self) -> Table | None:
        return self._browser.table

    def edited(self) -> None:
        if self.typed != self._browser.query:
            self._browser.narrow(self.typed, self._browser.filter)
        super().edited()

    def state(self) -> object:
        browser, table, status = self._browser, self.table, self.session.status
        return table, table and browser.place(table), browser.filter, browser.progress, status.training

    def draw(self, width: int, height: int) -> Drawing:
        browser, table = self._browser, self.table
        self.entry.placeholder = t("Type to search")
        if table is None:
            return Drawing(note(t("Getting the data ready…"), width))
        rows, place = browser.rows(table), browser.place(table)
        about = Note("The examples that it finds hardest come first.")
        about = EXPLAINED.get(
            browser.filter, about if table.losses else Note("The examples, in the order of their file.")
        )
        header = [filter_tabs(table, browser.filter, width), *wrap(say(about), width)]
        if not len(rows):
            nothing = t("Nothing matches. Try fewer words, or another list.") if table.query else t("There are none.")
            return Drawing(note(nothing, width), header, caption=self._caption(table))
        if self._plain[0] != (drawn := (table, browser.filter, width, look())):
            self._plain = drawn, Rows(len(rows), lambda i: table_row(table, int(rows[i]), False, width))
        plain = self._plain[1]
        lines = Rows(len(rows), lambda i: table_row(table, int(rows[i]), True, width) if i == place else plain[i])
        header.append(table_heading(table.listing.corpus, width))
        return Drawing(lines, header, caption=self._caption(table), follow=range(place, place + 1))

    def _caption(self, table: Table) -> Text:
        if (progress := self._browser.progress) is not None:
            return line(progress_bar(progress, 10), (" " + t("measuring the loss · Esc stops"), ink.muted))
        again = pick((t("measure the loss"), ink.accent), "action", "measure")
        if table.losses is None:
            return again
        when = line((t("loss at {epoch}", epoch=epoch_name(table.losses.snapshot.epoch)), ink.muted))
        return line(when, " · ", again) if self.session.status.training else when

    def shortcuts(self) -> list[Key]:
        return [
            Key("pageup pagedown up down", "↑↓", t("exchange"), self.move),
            *[Key("left right", "←→", t("list"), self._turn)] * (not self.entry.value),
            Key("enter", "Enter", t("score in the Lab"), "score_exchange"),
        ]

    def move(self, key: str) -> None:
        if (table := self.table) and len(rows := self._browser.rows(table)):
            place = moved(self._browser.place(table), len(rows), key, max(1, self.size.height - 4))
            self._browser.choose(table, int(rows[place]))

    def _turn(self, key: str) -> None:
        if table := self.table:
            offered = offered_filters(table, self._browser.filter)
            self.picked("filter", offered[(offered.index(self._browser.filter) + direction(key)) % len(offered)])

    def picked(self, *what: str | int) -> None:
        match what:
            case ("filter", str(name)):
                self._browser.narrow(self._browser.query, name)
            case ("row", int(row)) if self.table:
                self._browser.choose(self.table, row)

    def score(self) -> None:
        table = self.table
        if table is None or (row := self._browser.row(table)) is None:
            raise DaniError("Pick an exchange in the list first.")
        example = table.listing.examples[row]
        conversation.begin(self.session, history_of(example))
        self.session.score(question_of(example), example.text)
        self.workspace.send(ShowPage("lab", "next"))


class ExchangePane(Pane):
    ID = "tokens"
    NEEDS = (CORPUS,)
    TITLE = Note("Tokens")
    ABOUT = Note(
        "The chosen exchange as the network sees it. The question is cut into tokens, and ? marks an unknown one. Only "
        "a GPT keeps its capitals, accents and punctuation, or reads the turns before it (↳ in the list). "
        "Each token of the reply is shaded by the probability that the "
        "network gives it after the ones before. A token that it cannot say has none, and stays out of the loss."
    )

    def __init__(self, workspace: Workspace, browser: Browser) -> None:
        super().__init__(workspace)
        self._browser = browser
        self._row: int | None = None

    def update(self) -> None:
        self._browser.score(self.session)

    def state(self) -> object:
        return self._browser.scored

    def draw(self, width: int, height: int) -> Drawing:
        table, scored = self._browser.table, self._browser.scored
        if table is None or scored is None:
            return Drawing(note(t("Pick an exchange to see its tokens."), width))
        if self._row != scored[0]:
            self._row = scored[0]
            self.rewind()
        caption = line((t("probability") + " ", ink.muted), probability_legend())
        return Drawing(exchange_view(table.listing, *scored, width), caption=caption)

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("score in the Lab"), "score_exchange")]
