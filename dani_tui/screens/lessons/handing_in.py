"""The forms that write a student's hand-in and a class's summary."""

import os
import re
import secrets
from datetime import datetime
from pathlib import Path

from dani_model.inference.support import support_for
from dani_model.lessons.classroom import Classroom
from dani_model.lessons.course import number_of
from dani_model.lessons.hand_in import MOST_NAME, HandIn, LessonWork, steps_to_hand_in
from dani_model.lessons.lesson import Lesson
from dani_model.messages import DaniError, Note
from dani_model.storage.files import require_writable, shown, typed_path, write_text
from dani_model.text import clean, fold
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.saving import if_it_exists
from dani_tui.exports.classwork import (
    hand_in_html,
    no_hand_ins,
    passed_over,
    require_page,
    summary_files,
    write_summary,
)
from dani_tui.exports.transcript import transcript
from dani_tui.preferences import preference, remember
from dani_tui.screens.lessons.progress import Progress, known_lessons, progress_in
from dani_tui.screens.lessons.wording import plain
from dani_tui.session.background import TaskQueue
from dani_tui.strings import t
from dani_tui.widgets.workspace import Workspace

MOST_TOLD = 3  # of the files passed over; the page names them all

type Begun = list[tuple[Lesson, Progress]]


def begun() -> Begun:
    return [(lesson, progress) for lesson in known_lessons() if (progress := progress_in(lesson)) != Progress()]


def work_of(name: str, lessons: Begun) -> HandIn:
    if not (learner := preference("learner", str)):
        remember(learner=(learner := secrets.token_hex(8)))
    works = (
        LessonWork(
            lesson.file.stem,
            number_of(lesson.file),
            plain(lesson.title),
            progress.finished,
            progress.step + 1,
            len(lesson.steps),
            steps_to_hand_in(lesson, progress.answers),
        )
        for lesson, progress in lessons
    )
    return HandIn(name, learner, datetime.now().astimezone(), tuple(works))


def _here() -> str:
    return t("You are in {folder}.", folder=shown(Path.cwd()))


def ask_to_hand_in(workspace: Workspace, name: str) -> None:
    session, lessons = workspace.session, begun()
    if not lessons:
        raise DaniError("There is nothing to hand in yet. F7 lists the lessons.")

    def submit(values: Values) -> None:
        name, replace = clean(values["name"]), values["existing"] == "replace"
        if support := support_for(name):
            raise DaniError("{text}", text=support.text)
        if not 1 <= len(name) <= MOST_NAME:
            raise DaniError("Type your name, in up to {most} characters.", most=MOST_NAME)
        suggestion = t("hand-in-{name}.html", name="-".join(re.findall(r"\w+", fold(name))))
        path = typed_path(values["file"] or suggestion).absolute()
        path = require_page(path / suggestion if os.path.isdir(path) else path)  # noqa: PTH112 - Path's own may raise
        require_writable(path, replace)
        chat = transcript(session.chat.entries) if values["chat"] else []
        TaskQueue(session.post, session.complain).run(
            lambda: write_text(path, hand_in_html(work_of(name, lessons), chat), replace=replace),
            lambda _: session.tell(Note("Saved {file}. Give that file to your teacher.", file=shown(path))),
        )

    chat = t("Everything that is in the chat now. Your teacher will be able to read it.")
    fields = [
        Field("name", t("your name"), name, meaning=t("As your teacher knows you, with your surname.")),
        Field("chat", t("the chat"), meaning=chat, options=[("", t("leave it out")), ("yes", t("include it"))]),
        Field("file", t("file"), "", t("named after you, in this folder"), _here()),
        if_it_exists(),
    ]
    intro = t("One small page with your predictions, your answers and what you skipped. Nothing is sent anywhere.")
    workspace.open(Form(t("Hand in your work"), intro, fields, submit))


def ask_to_summarise(workspace: Workspace, typed: str) -> None:
    session = workspace.session

    def submit(values: Values) -> None:
        folder, page = (typed_path(values[name]).absolute() for name in ("folder", "file"))
        replace = values["existing"] == "replace"
        summary_files(folder, page, replace)

        def tell(written: tuple[Classroom, list[Path]]) -> None:
            room, files = written
            for note in passed_over(room)[:MOST_TOLD]:
                session.tell(note, "warning")
            if not files:
                raise no_hand_ins(folder)
            counts = {"count": len(room.students), "passed": len(room.passed_over)}
            session.tell(
                Note(
                    "Saved {file}, and two spreadsheets beside it. Students: {count}. Files passed over: {passed}.",
                    file=shown(page),
                    **counts,
                )
            )

        TaskQueue(session.post, session.complain).run(lambda: write_summary(folder, page, replace), tell)

    fields = [
        Field("folder", t("folder of hand-ins"), typed, t("Type its path, or drag it here"), _here()),
        Field("file", t("file"), t("dani-class.html")),
        if_it_exists(),
    ]
    intro = t("Who did what, and which predictions most got wrong, as a page and as spreadsheets.")
    workspace.open(Form(t("Class summary"), intro, fields, submit))
