"""The examples behind the model."""

from dani_tui.screens.data.browser import Browser
from dani_tui.screens.data.corpus import CorpusPane
from dani_tui.screens.data.exchanges import ExchangePane, TablePane
from dani_tui.screens.data.taught import TaughtPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.workspace import Workspace


class DataPage(Page):
    DEFAULT_CSS = """
    DataPage { layout: grid; grid-size: 3 2; grid-columns: 4fr 3fr 3fr; grid-rows: 2fr 1fr; }
    DataPage #exchanges-frame { column-span: 3; }
    DataPage.compact { grid-size: 1 2; grid-columns: 1fr; grid-rows: 13fr 9fr; }
    DataPage.compact #exchanges-frame { column-span: 1; }
    """
    ROOMY = (104, 28)

    def __init__(self, workspace: Workspace) -> None:
        self.browser = Browser(workspace.post)
        self.table, self.tokens = TablePane(workspace, self.browser), ExchangePane(workspace, self.browser)
        self.corpus, self.taught = CorpusPane(workspace), TaughtPane(workspace)
        super().__init__(workspace, [self.table], [self.tokens, self.corpus, self.taught])

    def update(self) -> None:
        if not self.table.lack:
            self.browser.update(self.session)
        super().update()

    def find(self, query: str) -> None:
        self.browser.narrow(self.browser.query, "all")
        self.table.entry.fill(query)

    def cancel(self) -> bool:
        interrupted = self.browser.interrupt()
        self.browser.stopped |= interrupted
        return interrupted

    def rest(self) -> None:
        self.browser.interrupt()

    def close(self) -> None:
        self.browser.interrupt()
