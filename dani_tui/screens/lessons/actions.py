"""Starting, following and leaving lessons."""

from dataclasses import replace
from typing import TYPE_CHECKING

from dani_model.messages import DaniError, Note
from dani_tui.actions.registry import action
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp
    from dani_tui.screens.lessons.panel import LessonPanel


def _panel(app: "DaniApp") -> "LessonPanel":
    from dani_tui.screens.lessons.panel import LessonPanel

    if not isinstance(app.main.side, LessonPanel):
        raise DaniError("No lesson is under way. F7 lists them.")
    return app.main.side


def _start(app: "DaniApp", name: str, resume: bool) -> None:
    from dani_model.lessons.course import find_lesson
    from dani_tui.screens.lessons.panel import LessonPanel
    from dani_tui.screens.lessons.progress import first_unfinished, progress_in

    lesson = find_lesson(name) if name else first_unfinished()
    progress = progress_in(lesson)
    if app.in_lesson:
        leave(app, "")
    app.main.show_page("lab")
    app.main.set_side(LessonPanel(app, lesson, progress if resume else replace(progress, step=0, predictions=())))


@action("lesson", Note("Start or resume a lesson"), commands="lesson lección")
def lesson(app: "DaniApp", name: str) -> None:
    """By its number or its file; with neither, the first that is not finished."""
    _start(app, name, resume=True)


@action("restart_lesson", Note("Start the lesson again"))
def restart(app: "DaniApp", name: str) -> None:
    _start(app, name or str(_panel(app).guide.lesson.file), resume=False)


@action("open_lesson", Note("Open a lesson from a file"))
def open_lesson(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.files import file_picker

    app.push_screen(file_picker(lambda file: app.do("lesson", str(file)), (".toml",), t("Open a lesson from a file")))


@action("continue_lesson", Note("Continue the lesson, or have its task done"), "f8")
def continue_lesson(app: "DaniApp", _: str) -> None:
    _panel(app).forward()


@action("lesson_back", Note("Go back one step in the lesson"))
def back(app: "DaniApp", _: str) -> None:
    _panel(app).guide.back()


@action("leave_lesson", Note("Leave the lesson"), "f12", "leave dejar")
def leave(app: "DaniApp", _: str) -> None:
    from dani_tui.screens.lessons.pointing import point

    _panel(app).guide.stage.close()
    point(app, None)
    app.main.set_side(None)
