"""The panel beside the real panes."""

from rich.text import Text
from textual import events

from dani_model.lessons.lesson import Lesson
from dani_model.messages import Note
from dani_tui.actions.registry import ACTIONS
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import line, pick, spread
from dani_tui.screens.lab.chat import ChatPane
from dani_tui.screens.lessons.guide import Guide
from dani_tui.screens.lessons.listing import numbered_title
from dani_tui.screens.lessons.pointing import bring_into_view
from dani_tui.screens.lessons.progress import Progress
from dani_tui.screens.lessons.step_view import call_lines, forward_name, step_lines, waiting_line, would_skip
from dani_tui.screens.lessons.wording import said
from dani_tui.screens.lessons.writing import Writing
from dani_tui.strings import t
from dani_tui.widgets.pages import Pages
from dani_tui.widgets.pane import Pane


class LessonPanel(Pane):
    DEFAULT_CSS = "LessonPanel { min-width: 32; max-width: 54; }"
    ID = "lesson"
    REPLACED = True
    TITLE = Note("Lesson")
    ABOUT = Note(
        "A lesson trains a small model of its own, so yours stays as it was. Every coloured figure was measured on it "
        "just now. The double frame shows where to look. F8 continues from anywhere, or does a task for you. "
        "F12 leaves, and the lesson will resume where you left it."
    )

    def __init__(self, pages: Pages, lesson: Lesson, progress: Progress) -> None:
        super().__init__(pages.workspace)
        self._pages = pages
        self.guide = Guide(pages, lesson, progress, self._attend)
        self._place: object = None
        self._drafts: dict[int, str] = {}  # by step
        self._writing: Writing | None = None
        self._brought: object = None
        self.styles.width = "30%"  # inline, to outrank the width of every framed pane

    def _attend(self) -> None:
        """Takes the keys once the page is ready, and never from someone who is in the middle of a message."""
        pages, pane = self._pages, self._pages.pane
        if not (isinstance(pane, ChatPane) and pane.entry.value):
            pages.show_page(pages.page_name, focus=False, then=lambda _: pages.screen.set_focus(pages.side))

    def title(self) -> str:
        return numbered_title(self.guide.lesson)

    def update(self) -> None:
        self.guide.update()
        if (place := (self.guide.place, self.guide.place in self.guide.notebook.choices)) != self._place:
            self._place = place
            self.rewind()

    def sync(self) -> None:
        """The pane pointed at scrolls to what the text is about, each time that it is drawn anew."""
        super().sync()
        guide = self.guide
        pane = next((each for each in self._pages.page.panes if each.frame.has_class("pointed")), None)
        if pane and guide.place >= 0 and not pane.active and self._brought != (now := (guide.place, id(pane.drawing))):
            self._brought = now
            bring_into_view(pane, [said(each, guide.lesson, guide.values) for each in guide.step.shows])

    def state(self) -> object:
        guide = self.guide
        status = guide.phase in ("waiting", "strayed") and (guide.sandbox.session.status, guide.sandbox.error)
        return guide.place, guide.phase, guide.cursor, guide.notebook.progress, status, self.active

    def draw(self, width: int, height: int) -> Drawing:
        guide = self.guide
        text, call, button = step_lines(guide, width), call_lines(guide, width), self._button(width)
        call = [line(), *call] if call else []
        count = f"{max(1, guide.place + 1)}/{len(guide.lesson.steps)} · "
        leave = line((ACTIONS["leave_lesson"].cap, ink.key), (f" {t('leave')}", ink.muted))
        caption = line((count, ink.muted), pick(leave, "action", "leave_lesson"))
        if len(text) + len(call) < height:
            return Drawing([*text, *call], footer=[button], caption=caption)
        return Drawing(text, footer=[*call[-max(1, height - 4) :], button], caption=caption)

    def _button(self, width: int) -> Text:
        guide, name = self.guide, forward_name(self.guide)
        if not name:
            return waiting_line(guide, width)
        cap = ACTIONS["continue_lesson"].cap
        if would_skip(guide):  # quietly, as doing it oneself is better
            button = line((cap, ink.key), (f" {name}", ink.muted))
        else:
            button = line((f" {'Enter' if self.active else cap} {name} ", ink.selected))
        button = pick(button, "action", "continue_lesson")
        if self.active and guide.phase == "choosing" and guide.cursor is None:
            button = line((f" ↑↓ {t('choose')} ", ink.selected), "  ", button)
        back = pick((f"‹ {t('back')}", ink.muted), "action", "lesson_back")
        return spread(button, back, width) if guide.place > 0 and button.cell_len + back.cell_len < width else button

    def forward(self) -> None:
        """Text that is out of sight is shown before the lesson moves on."""
        if self.guide.phase == "reading" and self._top + self._room < len(self.drawing.lines):
            self.turn_page(1)
        elif self.guide.at_end:
            self.do("leave_lesson")
            self.do("lessons")
        else:
            self.guide.forward()

    def shortcuts(self) -> list[Key]:
        guide, name = self.guide, forward_name(self.guide)
        numbers = "1 2 3 4 5"[: 2 * len(guide.lesson.steps[guide.place].choices)]
        choosing = [
            Key("up down", "↑↓", t("choose"), self._move),
            Key(numbers, "", "", lambda key: self._choose(int(key) - 1)),
        ]
        enter = Key("enter", "Enter" if name else "", name, "continue_lesson")
        if would_skip(guide):  # which takes a key of its own, so that nobody skips by habit
            enter = Key("enter", "Enter", t("write"), lambda _: self._write())
            enter = enter if guide.phase == "writing" else Key("enter", "", "", bool)
        return [
            *choosing * (guide.phase == "choosing"),
            enter,
            Key("backspace", "⌫", t("back"), "lesson_back"),
            Key("left right", "←→", t("token"), lambda key: self.session.move(direction(key)), minor=True),
        ]

    def _move(self, key: str) -> None:
        cursor, count = self.guide.cursor, len(self.guide.lesson.steps[self.guide.place].choices)
        self._choose(0 if cursor is None else (cursor + direction(key)) % count)

    def _choose(self, place: int) -> None:
        if self.guide.phase == "choosing":
            self.guide.cursor = place

    def _write(self, typed: str = "") -> None:
        guide, index = self.guide, self.guide.place
        if self._writing:  # a key that was already on its way here
            self._writing.paragraph.insert(typed, self._writing.paragraph.document.end)
            return

        def keep(text: str) -> None:
            put_aside(text)
            guide.write(index, text)

        def put_aside(draft: str) -> None:
            self._drafts[index], self._writing = draft, None

        answer = guide.notebook.answer(index)
        text = self._drafts.get(index, answer.given if answer else "")
        self._writing = Writing(said(guide.step.text, guide.lesson, guide.values), text + typed, keep, put_aside)
        self.workspace.open(self._writing)

    def picked(self, *what: str | int) -> None:
        """A click picks a choice out, and a second click confirms it."""
        if what[0] == "write":
            self._write()
            return
        if self.guide.phase == "choosing" and self.guide.cursor == what[1]:
            self.guide.forward()
        self._choose(int(what[1]))

    def on_key(self, event: events.Key) -> None:
        """The panel has no letter keys: whoever starts to type is taken to their answer, or to a line to type in."""
        pages, character = self._pages, event.character or ""
        begins = character.isalpha() or character in ("¿", "¡", "/")
        answering = self.guide.place >= 0 and self.guide.step.kind == "writing" and character != "/"
        if event.is_printable and (answering or self._writing):
            event.stop()
            event.prevent_default()
            self._write(character)
        elif event.is_printable and (begins or pages.pane is not self):  # keys that were already on their way here
            event.stop()
            event.prevent_default()
            pages.start_typing(character)
