"""Showing the learner where to look."""

from dani_model.lessons.lesson import PANES, TABS
from dani_tui.screens.lab.actions import LAB
from dani_tui.widgets.page import Page
from dani_tui.widgets.pages import Pages


def point(pages: Pages, target: str | None, focus: bool = False) -> None:
    """Brings a pane, a tab of the inspector or a page forward, and frames it. None takes the frame away."""
    for framed in pages.query(".pointed"):
        framed.remove_class("pointed")
    if target is None:
        return
    if target in TABS and (lab := pages.find(LAB)):
        lab.inspector.show(target)
    name = "inspector" if target in TABS else target

    def frame(page: Page) -> None:
        pane = page.pane_named(name)
        page.reveal(pane, focus)
        pane.frame.add_class("pointed")

    pages.show_page(PANES.get(name, name), focus=False, then=frame)
