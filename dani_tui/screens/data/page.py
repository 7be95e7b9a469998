"""The examples behind the model."""

from textual.app import ComposeResult

from dani_tui.screens.data.browser import Browser
from dani_tui.screens.data.corpus import CorpusPane
from dani_tui.screens.data.exchanges import ExchangePane, TablePane
from dani_tui.screens.data.taught import TaughtPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane


class DataPage(Page):
    DEFAULT_CSS = """
    DataPage { layout: grid; grid-size: 3 2; grid-columns: 4fr 3fr 3fr; grid-rows: 2fr 1fr; }
    DataPage #exchanges-frame { column-span: 3; }
    DataPage.compact { grid-size: 1 2; grid-columns: 1fr; grid-rows: 13fr 9fr; }
    DataPage.compact #exchanges-frame { column-span: 1; }
    """
    ROOMY = (104, 28)

    def __init__(self) -> None:
        super().__init__()
        self.browser = Browser(self.dani.post)
        self.table, self.tokens = TablePane(self.browser), ExchangePane(self.browser)
        self.corpus, self.taught = CorpusPane(), TaughtPane()

    def compose(self) -> ComposeResult:
        yield from (self.table.frame, *self.sharing)

    @property
    def panes(self) -> list[Pane]:
        return [self.table, *self.sharing]

    @property
    def sharing(self) -> list[Pane]:
        return [self.tokens, self.corpus, self.taught]

    def find(self, query: str) -> None:
        self.browser.narrow(self.browser.query, "all")
        self.table.entry.fill(query)

    def cancel(self) -> bool:
        interrupted = self.browser.interrupt()
        self.browser.stopped |= interrupted
        return interrupted

    def on_hide(self) -> None:
        self.call_after_refresh(self.browser.interrupt)  # once its panes have stopped asking

    def close(self) -> None:
        self.browser.interrupt()
