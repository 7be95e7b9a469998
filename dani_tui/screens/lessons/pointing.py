"""Showing the learner where to look."""

from typing import TYPE_CHECKING

from dani_model.lessons.lesson import PANES, TABS
from dani_tui.widgets.page import Page

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def point(app: "DaniApp", target: str | None, focus: bool = False) -> None:
    """Brings a pane, a tab of the inspector or a page forward, and frames it. None takes the frame away."""
    for framed in app.main.query(".pointed"):
        framed.remove_class("pointed")
    if target is None:
        return
    if target in TABS:
        app.main.lab.inspector.show(target)
    name = "inspector" if target in TABS else target

    def frame(page: Page) -> None:
        pane = next((each for each in page.panes if each.id == name), page.panes[0])
        page.reveal(pane, focus)
        pane.frame.add_class("pointed")

    app.main.show_page(PANES.get(name, name), focus=False, then=frame)
