"""A folder of hand-ins as a class: who did what, and which questions most got wrong."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path

from dani_model.data.folders import files_in
from dani_model.lessons.answers import Answer
from dani_model.lessons.hand_in import HandIn, LessonWork, read_hand_in
from dani_model.messages import DaniError, Note
from dani_model.storage.files import full_path, shown
from dani_model.text import fold


@dataclass(eq=False)
class Student:
    work: HandIn  # their latest
    file: str  # from the folder
    label: str  # their name, numbered if another has it too
    earlier: list[str] = field(default_factory=list)  # the files that this one supersedes
    shares_with: list[str] = field(default_factory=list)  # who else handed in from the same progress

    def in_lesson(self, key: str) -> LessonWork | None:
        return next((lesson for lesson in self.work.lessons if lesson.key == key), None)


@dataclass(frozen=True)
class Question:
    """One step, and what each student who reached it did."""

    lesson: LessonWork
    number: int
    kind: str
    answers: dict[str, Answer]  # by the student's label

    @property
    def asked(self) -> str:
        return _commonest(each.asked for each in self.answers.values())

    @property
    def truth(self) -> str:
        return _commonest(each.truth for each in self.answers.values())

    @property
    def marked(self) -> list[Answer]:
        return [each for each in self.answers.values() if each.counts]

    @property
    def wrong(self) -> list[Answer]:
        return [each for each in self.marked if not each.right]

    @property
    def skipped(self) -> int:
        return sum(each.skipped or each.late for each in self.answers.values())

    @property
    def usual_mistake(self) -> tuple[str, int]:
        """The wrong choice that most made, in whichever language, and how many did."""
        for choice, count in Counter(each.choice for each in self.wrong).most_common(1):
            return _commonest(each.given for each in self.wrong if each.choice == choice), count
        return "", 0


@dataclass(frozen=True)
class Classroom:
    name: str
    students: list[Student]
    passed_over: list[tuple[str, Note]]  # each file, and why

    @cached_property
    def lessons(self) -> list[LessonWork]:
        """One student's copy of each that anyone began, in the order of the course."""
        begun = {lesson.key: lesson for student in self.students for lesson in student.work.lessons}
        return sorted(begun.values(), key=lambda lesson: (lesson.number is None, lesson.number, lesson.key))

    def questions(self, kind: str) -> list[Question]:
        """Those that most students got wrong come first; the rest keep the order of the course."""
        found: dict[tuple[str, str], Question] = {}
        for student in self.students:
            for lesson in student.work.lessons:
                for step in (step for step in lesson.steps if step.answer.kind == kind):
                    question = found.setdefault((lesson.key, step.name), Question(lesson, step.number, kind, {}))
                    question.answers[student.label] = step.answer
        order = {lesson.key: place for place, lesson in enumerate(self.lessons)}
        return sorted(found.values(), key=lambda each: (-len(each.wrong), order[each.lesson.key], each.number))


def _commonest(texts: Iterable[str]) -> str:
    return next((text for text, _ in Counter(filter(None, texts)).most_common(1)), "")


def read_class(folder: Path, ignoring: Collection[Path] = ()) -> Classroom:
    """Folders within it count too, as a school's platform gives each student one."""
    read, passed_over, ignored = [], [], set(map(full_path, ignoring))
    for file in (file for file in files_in(folder) if full_path(file) not in ignored):
        name = shown(file.relative_to(folder))
        try:
            read.append((read_hand_in(file), name))
        except DaniError as error:
            passed_over.append((name, error.note))
    return Classroom(shown(Path(full_path(folder).name)), _students(read), passed_over)


def _students(read: list[tuple[HandIn, str]]) -> list[Student]:
    """A hand-in gives way only to a later one that has the same name and carries on its work."""
    named: defaultdict[str, list[Student]] = defaultdict(list)
    for work, file in sorted(read, key=lambda each: each[0].made, reverse=True):
        namesakes = named[fold(work.name)]
        if later := next((each for each in namesakes if each.work.continues(work)), None):
            later.earlier.append(file)
        else:
            namesakes.append(Student(work, file, work.name))
    students: list[Student] = []
    for name in sorted(named, key=lambda name: name.replace("ñ", "n~")):  # where the Spanish alphabet has it
        namesakes = sorted(named[name], key=lambda each: each.file)
        for number, student in enumerate(namesakes, 1):
            student.label += f" ({number})" * (len(namesakes) > 1)
        students += namesakes
    for one, other in combinations(students, 2):
        if one.work.continues(other.work) or other.work.continues(one.work):
            one.shares_with.append(other.label)
            other.shares_with.append(one.label)
    return students
