"""Showing the learner where to look."""

from collections.abc import Sequence

from dani_model.lessons.lesson import PANES, TABS
from dani_tui.screens.lab.actions import LAB
from dani_tui.widgets.page import Page
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.pane import Pane

MOST_LINES = 300  # of a pane, to search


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


def bring_into_view(pane: Pane, texts: Sequence[str]) -> None:
    """Scrolls to where those texts last appear, unless all of them are in sight."""
    if all(text in pane.text for text in texts):
        return
    lines = [each.plain for each in pane.drawing.lines[:MOST_LINES]]
    places = [max((place for place, each in enumerate(lines) if text in each), default=None) for text in texts]
    if found := [place for place in places if place is not None]:
        pane.bring(range(min(found), max(found) + 1))
