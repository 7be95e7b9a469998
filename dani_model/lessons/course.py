"""The lessons that come with Dani, and finding the one that a user names."""

from functools import cache
from pathlib import Path

from dani_model.data.resources import DATA
from dani_model.lessons.lesson import Lesson
from dani_model.lessons.reader import read_lesson
from dani_model.messages import DaniError, Note
from dani_model.storage.files import typed_path

FOLDER = DATA / "lessons"
PARTS = {1: Note("Inside a small network"), 11: Note("How a chat assistant works")}  # by their first lesson


@cache
def course() -> tuple[Lesson, ...]:
    return tuple(map(read_lesson, sorted(FOLDER.glob("*.toml"))))


def find_lesson(name: str) -> Lesson:
    """By its number in the course, or by its file."""
    if not name.isdecimal():
        return read_lesson(typed_path(name).absolute())
    if len(name) > 9 or not 1 <= int(name) <= len(course()):
        raise DaniError("The lessons go from 1 to {count}. Give one of those numbers, or a file.", count=len(course()))
    return course()[int(name) - 1]


def number_of(file: Path) -> int | None:
    """None for a teacher's own lesson."""
    return next((number for number, lesson in enumerate(course(), 1) if lesson.file == file), None)
