"""Everything that a user can do. Importing each module below adds its actions, in the order that lists show them."""

from dani_tui.actions import moving, talking, training, inspecting, pages, files  # noqa: F401, I001
from dani_tui.screens.report import actions as _report  # noqa: F401
from dani_tui.screens.lessons import actions as _lessons  # noqa: F401
from dani_tui.actions.registry import ACTIONS, completions, resolve

__all__ = ["ACTIONS", "completions", "resolve"]
