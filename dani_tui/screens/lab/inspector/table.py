"""Every tab of the inspector, in order. Lesson files call them by these names."""

from dani_model.messages import DaniError
from dani_model.text import fold
from dani_tui.screens.lab.inspector import (
    attention,
    copying,
    features,
    history,
    layers,
    learning_step,
    matrix,
    patching,
    removal,
    sources,
    sums,
    tokens,
    units,
)
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.strings import say

TABS: dict[str, type[Tab]] = {
    "features": features.FeaturesTab,
    "arithmetic": sums.SumsTab,
    "removal": removal.RemovalTab,
    "units": units.UnitsTab,
    "sources": sources.SourcesTab,
    "history": history.HistoryTab,
    "learning": learning_step.LearningTab,
    "attention": attention.AttentionTab,
    "matrix": matrix.MatrixTab,
    "layers": layers.LayersTab,
    "copying": copying.CopyingTab,
    "patching": patching.PatchingTab,
    "tokens": tokens.TokensTab,
}


def tab_named(typed: str) -> str:
    """From its name here, or the beginning of its title."""
    titles = {name: say(tab.TITLE) for name, tab in TABS.items()}
    for name, title in titles.items():
        if typed == name or fold(title).startswith(fold(typed)):
            return name
    raise DaniError("{name} must be one of: {words}.", name=typed[:30], words=", ".join(titles.values()))
