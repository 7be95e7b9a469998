"""The main screen: chat, loss, bars and inspector, all driven by one selected token."""

from textual import events

from dani_model.text import clean
from dani_tui.screens.lab.chat import ChatPane
from dani_tui.screens.lab.inspector.pane import InspectorPane
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.loss import LossPane
from dani_tui.screens.lab.next_token import NextTokenPane
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace


class Lab(Page):
    DEFAULT_CSS = """
    Lab { layout: grid; grid-size: 2 3; grid-rows: 12fr 8fr 14fr; }
    Lab #chat-frame { row-span: 2; }
    Lab #inspector { column-span: 2; }
    Lab.skilled { grid-rows: 14fr 7fr 13fr; }
    Lab.compact { grid-size: 1 2; grid-rows: 10fr 12fr; }
    Lab.compact.inspecting { grid-rows: 8fr 14fr; }
    Lab.compact #chat-frame { row-span: 1; }
    Lab.compact #inspector { column-span: 1; }
    Lab.enlarged { grid-size: 1 2; grid-rows: 7 1fr; }
    Lab.enlarged.compact.inspecting { grid-rows: 4 1fr; }
    Lab.enlarged #chat-frame { row-span: 1; }
    Lab.enlarged #inspector { column-span: 1; }
    """
    ROOMY = (80, 30)

    def __init__(self, workspace: Workspace) -> None:
        self.chat, self.loss = ChatPane(workspace), LossPane(workspace)
        self.next_token, self.inspector = NextTokenPane(workspace, self.chat), InspectorPane(workspace)
        super().__init__(workspace, [self.chat], [self.loss, self.next_token, self.inspector])

    def show_tab(self, name: str) -> Tab:
        self.inspector.show(name)
        self.reveal(self.inspector, focus=True)
        return self.inspector.tab

    def reveal(self, pane: Pane, focus: bool = False) -> None:
        if pane in self.sharing and pane is not self.inspector:
            self.remove_class("enlarged")
        super().reveal(pane, focus)
        if pane in self.sharing:
            self.set_class(pane is self.inspector, "inspecting")

    @property
    def enlarged(self) -> bool:
        return self.has_class("enlarged")

    def enlarge(self, wanted: bool) -> None:
        """The inspector takes all but a strip of the chat."""
        self.set_class(wanted, "enlarged")
        self.reveal(self.inspector, focus=True)

    @property
    def _takes_turns(self) -> bool:
        return self.compact or self.enlarged

    def on_key(self, event: events.Key) -> None:
        """Typing over the bars or the inspector goes to the chat."""
        if event.is_printable and event.character and not self.loss.has_focus:
            event.stop()
            self.reveal(self.chat, focus=True)
            self.chat.entry.insert_text_at_cursor(clean(event.character))

    def on_chat_pane_walked(self) -> None:
        self.attend_to_tokens()

    def attend_to_tokens(self) -> None:
        """On a small terminal, the loss gives way to the bars once the user turns to a reply."""
        if self.compact and self.loss.display and not self.loss.has_focus:
            self.reveal(self.next_token)

    def update(self) -> None:
        self.set_class(self.loss.has_skills, "skilled")
        self.rest()
        super().update()

    def rest(self) -> None:
        self.inspector.follow_session()

    def cancel(self) -> bool:
        return self.workspace.session.streaming.stop() or self.inspector.cancel()
