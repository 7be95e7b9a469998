"""The lessons, and how far the learner has got in each."""

from dani_model.lessons.lesson import Lesson
from dani_model.messages import Note
from dani_tui.actions.registry import ACTIONS
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, pick, row, wrap
from dani_tui.screens.lessons.listing import lesson_row, part_heading
from dani_tui.screens.lessons.progress import Progress, known_lessons, progress_in
from dani_tui.screens.lessons.wording import plain
from dani_tui.strings import say, t
from dani_tui.widgets.page import Page
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace

WIDEST = 96
BELOW = ("hand_in", "open_lesson", "summarise_class")  # the actions that follow the lessons


class LessonList(Pane):
    ID = "lessons"
    TITLE = Note("Lessons")
    ABOUT = Note(
        "Each lesson asks you to predict something, has you try it on a real model, and explains what happened with "
        "that model's own figures. They go best in order. A teacher can write more, as TOML files: "
        "docs/lessons.md describes the format."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lessons: list[tuple[Lesson, Progress]] = []
        self._current = 0
        self._read_for: object = None

    def on_hide(self) -> None:
        self._read_for = None

    def update(self) -> None:
        if self._read_for is not self.session:  # progress changes only in a lesson, which has a session of its own
            self._read_for = self.session
            self._read()

    def state(self) -> object:
        return self._lessons, self._current

    def _read(self) -> None:
        self._lessons = [(lesson, progress_in(lesson)) for lesson in known_lessons()]
        self._current = next((i for i, (_, progress) in enumerate(self._lessons) if not progress.finished), 0)

    def draw(self, width: int, height: int) -> Drawing:
        width = min(width, WIDEST)
        roomy = height > 2 * len(self._lessons) + 8
        header = [*wrap(t("Predict, try it on a real model, and see why. No maths needed."), width), line()]
        lines: Lines = []
        follow = range(0)
        for place, (lesson, progress) in enumerate(self._lessons):
            current = place == self._current
            start = len(lines)
            lines += part_heading(lesson)
            item = [row(lesson_row(lesson, progress, width - 2), current, width)]
            item += wrap((plain(lesson.summary), ink.muted), width, " " * 8) if current or roomy else []
            follow = range(start, len(lines) + len(item)) if current else follow
            lines += [pick(each, "lesson", place) for each in item]
        lines.append(line())
        for place, name in enumerate(BELOW, len(self._lessons)):
            follow = range(len(lines), len(lines) + 1) if place == self._current else follow
            title = f"{say(ACTIONS[name].title)}…", ink.accent
            lines.append(pick(row(title, place == self._current, width), "action", name))
        finished = sum(progress.finished and not progress.skipped(lesson) for lesson, progress in self._lessons)
        (caption,) = note(t("{finished} of {count} finished", finished=finished, count=len(self._lessons)), WIDEST)
        return Drawing(lines, header, caption=caption, follow=follow)

    def shortcuts(self) -> list[Key]:
        return [
            Key("enter", "Enter", t("open"), lambda _: self._open("lesson")),
            Key("up down", "↑↓", t("choose"), self._move),
            Key("e", "e", t("hand in"), "hand_in"),
            Key("r", "r", t("from the start"), lambda _: self._open("restart_lesson")),
        ]

    def _move(self, key: str) -> None:
        self._current = (self._current + direction(key)) % (len(self._lessons) + len(BELOW))

    def _open(self, action: str) -> None:
        if self._current < len(self._lessons):
            self.do(action, str(self._lessons[self._current][0].file))
        else:
            self.do(BELOW[self._current - len(self._lessons)])

    def picked(self, *what: str | int) -> None:
        self._current = int(what[1])
        self._open("lesson")


class LessonsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [LessonList(workspace)])
