"""How far the learner has got in each lesson, kept with their preferences."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dani_model.lessons.course import FOLDER, course
from dani_model.lessons.lesson import Lesson
from dani_tui.preferences import read_preferences, remember


@dataclass(frozen=True)
class Progress:
    step: int = 0  # where to resume, from 0
    finished: bool = False  # at least once
    predictions: tuple[int, ...] = ()  # the choices made so far, in order


def _records() -> dict[str, Any]:
    records = read_preferences().get("lessons")
    return records if isinstance(records, dict) else {}


def _key(file: Path) -> str:
    return file.stem if file.parent == FOLDER else str(file)


def progress_in(lesson: Lesson) -> Progress:
    """A record that does not fit the lesson as it is now, which may have been edited, means starting again."""
    match _records().get(_key(lesson.file)):
        case {"step": int(step), "finished": bool(finished), "predictions": list(made)}:
            asked = [range(len(each.choices)) for each in lesson.steps[:step] if each.choices]
            fits = len(made) == len(asked) and all(
                type(i) is int and i in each for i, each in zip(made, asked, strict=True)
            )
            return (
                Progress(step, finished, tuple(made))
                if fits and 0 <= step < len(lesson.steps)
                else Progress(0, finished)
            )
    return Progress()


def keep_progress(lesson: Lesson, progress: Progress) -> None:
    remember(lessons={**_records(), _key(lesson.file): asdict(progress)})


def first_unfinished() -> Lesson:
    return next((lesson for lesson in course() if not progress_in(lesson).finished), course()[0])


def own_files() -> list[Path]:
    """The teachers' lessons that have been opened."""
    return [Path(key) for key in _records() if Path(key).is_absolute()]
