"""The app's screens. Each is imported when it is first shown, so that the Lab opens at once."""

from dataclasses import dataclass

from dani_model.messages import Note


@dataclass(frozen=True)
class PageEntry:
    title: Note
    key: str
    commands: str  # its slash commands: the English, then the Spanish
    page: str  # the class, in the module of the same name as the entry


PAGES = {
    "lab": PageEntry(Note("Lab"), "f2", "lab laboratorio", "Lab"),
    "compare": PageEntry(Note("Compare"), "f3", "compare comparar", "ComparePage"),
    "words": PageEntry(Note("Words"), "f4", "words palabras", "WordsPage"),
    "data": PageEntry(Note("Data"), "f5", "data datos", "DataPage"),
    "report": PageEntry(Note("Report"), "f6", "report informe", "ReportPage"),
    "lessons": PageEntry(Note("Lessons"), "f7", "lessons lecciones", "LessonsPage"),
}
