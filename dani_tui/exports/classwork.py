"""A student's hand-in as a page, and a class's as a page and two spreadsheets."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from dani_model.inference.support import is_private
from dani_model.lessons.classroom import Classroom, Question, Student, read_class
from dani_model.lessons.hand_in import MARK, MOST_BYTES, HandIn, LessonWork, read_hand_in
from dani_model.messages import DaniError, Note
from dani_model.storage.files import require_writable, shown, write_text
from dani_tui.exports.render import render
from dani_tui.exports.spreadsheet import Cell, csv_text
from dani_tui.exports.transcript import Said
from dani_tui.strings import t

MOST_TURNS = 100  # of the chat, so that the page stays small


def hand_in_html(work: HandIn, chat: Sequence[Said]) -> str:
    turns = [said for said in chat[-MOST_TURNS:] if not is_private(said.question or "", said.text)]
    page = render("hand_in.html", work=work, mark=MARK, chat=turns, cut=len(chat) > MOST_TURNS, **_WORDS)
    if len(page.encode()) > MOST_BYTES:
        raise DaniError("That would be too large to hand in. Leave the chat out.")
    return page


def summary_files(folder: Path, page: Path, replace: bool) -> list[Path]:
    """The page and the spreadsheets beside it. Whatever can be refused without reading the folder is refused here."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path's own raises for a name that is too long
        raise DaniError("{folder} is not a folder. Put the hand-ins in one, and name it.", folder=shown(folder))
    files = [require_page(page), page.with_suffix(".csv"), page.with_name(t("{stem}-questions.csv", stem=page.stem))]
    for file in files:
        require_writable(file, replace)
    try:
        read_hand_in(page)
    except DaniError:
        return files
    raise DaniError("{file} is a student's hand-in. Choose another name.", file=shown(page))


def write_summary(folder: Path, page: Path, replace: bool) -> tuple[Classroom, list[Path]]:
    """And the files written: none, if no hand-in can be read."""
    files = summary_files(folder, page, replace)
    room = read_class(folder, ignoring=files)
    if not room.students:
        return room, []
    page_text = render("class.html", room=room, remarks=remarks, **_WORDS)
    for file, text in zip(files, (page_text, csv_text(_students(room)), csv_text(_questions(room))), strict=True):
        write_text(file, text, replace=replace)
    return room, files


def require_page(path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise DaniError("It is a web page. End its name in .html.")
    return path


def passed_over(room: Classroom) -> list[Note]:
    return [Note("Passed over {file}. {why}", file=file, why=why) for file, why in room.passed_over]


def no_hand_ins(folder: Path) -> DaniError:
    return DaniError("{folder} holds no hand-in that can be read.", folder=shown(folder))


def heading(lesson: LessonWork) -> str:
    return f"{lesson.number}. {lesson.title}" if lesson.number else lesson.title


def standing(lesson: LessonWork) -> str:
    reached = (
        t("finished") if lesson.finished else t("step {number} of {count}", number=lesson.step, count=lesson.length)
    )
    return " · ".join([reached] + [t("skipped: {count}", count=lesson.skipped)] * bool(lesson.skipped))


def kind_name(kind: str) -> str:
    names = {"prediction": t("Prediction"), "quiz": t("Quiz"), "writing": t("Written answer")}
    return names.get(kind, t("Task"))


def remarks(student: Student) -> list[str]:
    found = []
    if student.label != student.work.name:
        found.append(t("Another hand-in has this name: a namesake, or the same student on another computer."))
    if student.earlier:
        found.append(t("It replaces: {files}.", files=", ".join(student.earlier)))
    if student.shares_with:
        found.append(t("Handed in from the same saved progress as: {names}.", names=", ".join(student.shares_with)))
    return found


_WORDS = {each.__name__: each for each in (heading, standing, kind_name)}


def _place(question: Question) -> str:
    return f"{heading(question.lesson)}, {t('step {number}', number=question.number)}"


def _students(room: Classroom) -> Iterator[list[Cell]]:
    written = room.questions("writing")
    yield [
        *(t("Name"), t("File"), t("Handed in"), t("Lessons complete"), t("Steps skipped")),
        *(t("Predictions right"), t("Predictions made"), t("Quizzes right"), t("Quizzes answered")),
        *map(heading, room.lessons),
        *(f"{_place(question)}: {question.asked}" for question in written),
        t("Remarks"),
    ]
    for student in room.students:
        work, lessons = student.work, (student.in_lesson(each.key) for each in room.lessons)
        answers = (question.answers.get(student.label) for question in written)
        yield [
            *(student.label, student.file, f"{work.made:%Y-%m-%d %H:%M}"),
            *(sum(each.complete for each in work.lessons), sum(each.skipped for each in work.lessons)),
            *work.score("prediction"),
            *work.score("quiz"),
            *(standing(lesson) if lesson else None for lesson in lessons),
            *(answer.given if answer else None for answer in answers),
            " ".join(remarks(student)),
        ]


def _questions(room: Classroom) -> Iterator[list[Cell]]:
    yield [
        *(t("Kind"), t("Lesson"), t("Step"), t("Question"), t("Wrong"), t("Answered"), t("Steps skipped")),
        *(t("Right answer"), t("Commonest mistake"), t("Times made")),
    ]
    for each in (*room.questions("prediction"), *room.questions("quiz")):
        counts = len(each.wrong), len(each.marked), each.skipped
        yield [
            kind_name(each.kind),
            heading(each.lesson),
            each.number,
            each.asked,
            *counts,
            each.truth,
            *each.usual_mistake,
        ]
