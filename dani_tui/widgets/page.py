"""What fills the space between the top and bottom lines."""

from collections.abc import Callable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from dani_tui.drawing.layout import tabs
from dani_tui.session.session import Session
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class Page(Widget):
    """On a small terminal it has the class "compact", and its `sharing` panes take turns in one place."""

    ROOMY = (80, 28)  # the least size that is not compact

    def __init__(self, workspace: Workspace, own: Sequence[Pane], sharing: Sequence[Pane] = ()) -> None:
        super().__init__()
        self.workspace, self.sharing = workspace, list(sharing)
        self._own = own
        self._front: Pane | None = None
        self._awaiting: list[Callable[[], None]] | None = []

    def compose(self) -> ComposeResult:
        yield from (pane.frame for pane in self.panes)

    @property
    def session(self) -> Session:
        return self.workspace.session

    @property
    def panes(self) -> list[Pane]:
        """In the order of the Tab key. The first gets the focus."""
        return [*self._own, *self.sharing]

    @property
    def compact(self) -> bool:
        return self.has_class("compact")

    @property
    def _takes_turns(self) -> bool:
        return self.compact

    @property
    def ready(self) -> bool:
        return self._awaiting is None

    def when_ready(self, work: Callable[[], None]) -> None:
        if self._awaiting is None:
            work()
        else:
            self._awaiting.append(work)

    def on_mount(self) -> None:
        awaiting, self._awaiting = self._awaiting or [], None
        for work in awaiting:
            if not self.workspace.closing:  # by then, its panes were never mounted
                self.workspace.attempt(work)

    def update(self) -> None:
        """Starts and stops work, after anything has happened. A page that is out of sight gets `rest` instead."""
        for pane in self.panes:
            if pane.display and not pane.lack:
                pane.update()

    def rest(self) -> None:
        pass

    def sync(self) -> None:
        titles = [(pane.ID, pane.short_title()) for pane in self.sharing] if self.compact else []
        for pane in self.panes:
            shares = titles and pane.showing and pane in self.sharing
            pane.shared_title = tabs(titles, pane.ID, self.size.width - 6, "pane") if shares else None
            pane.sync()

    def on_resize(self) -> None:
        self.set_class(self.size.width < self.ROOMY[0] or self.size.height < self.ROOMY[1], "compact")
        self.workspace.attempt(self._arrange)

    def _arrange(self) -> None:
        for pane in self.sharing:
            pane.display = not self._takes_turns or pane is (self._front or self.sharing[0])

    def pane_named(self, name: str | None) -> Pane:
        return next((pane for pane in self.panes if name == pane.ID), self.panes[0])

    def reveal(self, pane: Pane, focus: bool = False) -> None:
        """Brings the pane to the front. The focus follows if asked to, or if it was in the pane that gave way."""
        if pane in self.sharing:
            focus |= self.compact and any(each.active for each in self.sharing)
            self._front = pane
            self._arrange()
        if focus:
            self.screen.set_focus(pane.keys_to)

    def on_click(self, event: events.Click) -> None:
        match event.style.meta.get("pick"):
            case ("pane", name):
                self.reveal(self.pane_named(name), focus=True)

    def cancel(self) -> bool:
        """Esc: stops any long work, and says whether there was some."""
        return False

    def start_afresh(self) -> bool:
        """Begins a new conversation if the page holds one of its own, and says whether it does."""
        return False

    def close(self) -> None:
        """The app is ending: stop any thread, and save."""
