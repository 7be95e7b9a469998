"""Starting, following and leaving lessons."""

from dataclasses import replace
from typing import TYPE_CHECKING

from dani_model.messages import DaniError, Note
from dani_tui.actions.registry import action, actions_of, frame_action
from dani_tui.dialogs.files import file_picker
from dani_tui.strings import t
from dani_tui.widgets.pages import PageEntry, Pages
from dani_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from dani_tui.screens.lessons.page import LessonsPage
    from dani_tui.screens.lessons.panel import LessonPanel


def _page(workspace: Workspace) -> "LessonsPage":
    from dani_tui.screens.lessons.page import LessonsPage

    return LessonsPage(workspace)


LESSONS = PageEntry("lessons", Note("Lessons"), _page)
actions_of(LESSONS, "lessons lecciones", "f7")


def _panel(pages: Pages) -> "LessonPanel":
    from dani_tui.screens.lessons.panel import LessonPanel

    if not isinstance(pages.side, LessonPanel):
        raise DaniError("No lesson is under way. F7 lists them.")
    return pages.side


def _start(pages: Pages, name: str, resume: bool) -> None:
    from dani_model.lessons.course import find_lesson
    from dani_tui.screens.lessons.panel import LessonPanel
    from dani_tui.screens.lessons.progress import first_unfinished, progress_in

    lesson = find_lesson(name) if name else first_unfinished()
    progress = progress_in(lesson)
    if pages.workspace.in_lesson:
        leave(pages, "")
    pages.show_page("lab")
    pages.set_side(LessonPanel(pages, lesson, progress if resume else replace(progress, step=0)))


@frame_action("lesson", Note("Start or resume a lesson"), "lesson lección")
def lesson(pages: Pages, name: str) -> None:
    """By its number or its file; with neither, the first that is not finished."""
    _start(pages, name, resume=True)


@frame_action("restart_lesson", Note("Start the lesson again"), "restart reiniciar")
def restart(pages: Pages, name: str) -> None:
    _start(pages, name or str(_panel(pages).guide.lesson.file), resume=False)


@frame_action("open_lesson", Note("Open a lesson from a file"), "load cargar")
def open_lesson(pages: Pages, _: str) -> None:
    pages.workspace.open(
        file_picker(lambda file: pages.workspace.do("lesson", str(file)), (".toml",), t("Open a lesson from a file"))
    )


@frame_action("continue_lesson", Note("Continue the lesson, or have its task done"), "continue seguir", "f8")
def continue_lesson(pages: Pages, _: str) -> None:
    _panel(pages).forward()


@frame_action("lesson_back", Note("Go back one step in the lesson"), "previous anterior")
def back(pages: Pages, _: str) -> None:
    _panel(pages).guide.back()


@frame_action("leave_lesson", Note("Leave the lesson"), "leave dejar", "f12")
def leave(pages: Pages, _: str) -> None:
    from dani_tui.screens.lessons.pointing import point

    _panel(pages).guide.sandbox.close()
    point(pages, None)
    pages.set_side(None)


@action("hand_in", Note("Hand in your work"), "hand-in entregar")
def hand_in(workspace: Workspace, name: str) -> None:
    from dani_tui.screens.lessons.handing_in import ask_to_hand_in

    ask_to_hand_in(workspace, name)


@action("summarise_class", Note("Summarise a class's hand-ins"), "class clase")
def summarise_class(workspace: Workspace, folder: str) -> None:
    from dani_tui.screens.lessons.handing_in import ask_to_summarise

    ask_to_summarise(workspace, folder)
