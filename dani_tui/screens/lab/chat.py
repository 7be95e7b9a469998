"""The conversation, and the line to type in."""

from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, Label

from dani_model.inference.chat import suggestions
from dani_model.messages import Note
from dani_model.text import clean
from dani_tui.actions import completions
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, joined, line, note, pick
from dani_tui.drawing.marks import probability_legend
from dani_tui.screens.lab.chat_view import notice_lines, teaching_lines, turn_lines, variant_lines
from dani_tui.session.chat import Entry as ChatEntry
from dani_tui.session.chat import Notice, ReplyEntry, Taught
from dani_tui.strings import say, t
from dani_tui.widgets.entry import Entry
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.sheet import Drawing, Key, Part, direction

MOST_HISTORY = 200
REVEAL_EVERY = 0.045
PREVIEW_AFTER = 0.12  # a pause in typing


class ChatPane(Pane, can_focus=False):
    TITLE = Note("Chat")
    ABOUT = Note(
        "Dani writes its reply one token at a time, and each token is shaded by the probability that it had. "
        "It keeps no history: every message is read on its own. Underlined words in your question are unknown to it. "
        "Pick a token with the arrows or a click, and the other panes explain it."
    )

    def __init__(self) -> None:
        super().__init__("chat")
        self.remove_class("framed")
        self.entry = Entry(pane=self, id="prompt")
        self._history: list[str] = []
        self._recalled = 0  # how far back in the history the line is
        self._cache: dict[ChatEntry, tuple[object, Lines]] = {}
        self._revealing: Timer | None = None

    @property
    def frame(self) -> Widget:
        assert isinstance(self.parent, Widget)
        return self.parent

    def state(self) -> object:
        chat, focus, typed = self.session.chat, self.session.selection, self.entry.value
        command = typed if typed.startswith("/") else None
        return chat.version, chat.latest, chat.turn, focus.index, focus.variant, focus.moment, self.suggestion, command

    @property
    def suggestion(self) -> str:
        run = self.session.status.run
        if self.session.suggestion:
            return self.session.suggestion
        ideas = suggestions(run.snapshot.corpus) if run else [""]
        asked = {turn.reply.question for turn in self.session.chat.turns}
        return next((idea for idea in ideas if idea not in asked), ideas[len(self._history) % len(ideas)])

    def draw(self, width: int, height: int) -> Drawing:
        chat, cache = self.session.chat, {}
        lines = note(t("Dani keeps no history between messages."), width)
        follow = range(0)
        for entry in chat.entries:
            signature = self._signature(entry), width, self.dani.look
            cached = self._cache.get(entry)
            cache[entry] = cached if cached and cached[0] == signature else (signature, self._draw(entry, width))
            attached = isinstance(entry, Notice) or (isinstance(entry, ReplyEntry) and entry.kind == "branch")
            lines += [line()] * (not attached)
            start = len(lines)
            lines += cache[entry][1]
            if entry is chat.latest:
                follow = _around_selection(cache[entry][1], start, height - (height > 8))
        self._cache = cache
        hint = line(self._hint())
        roomy = height > 8 or self.entry.value.startswith("/")  # else the hint goes in the line itself
        self.entry.placeholder = t("Type a message, or / for commands") if roomy or not hint else hint.plain
        if self._revealing is None and any(turn.shown is not None for turn in chat.turns):
            self._revealing = self.set_timer(REVEAL_EVERY, self._reveal)
        caption = line((t("probability") + " ", ink.muted), probability_legend()) if chat.turns else ""
        return Drawing(lines, footer=[cell(hint, width)] * roomy, caption=caption, follow=follow)

    def _signature(self, entry: ChatEntry) -> object:
        focus = self.session.selection
        if isinstance(entry, ReplyEntry):
            chosen = entry is self.session.chat.turn and (focus.index, focus.variant, focus.reply)
            return entry.reply, entry.shown, chosen
        return entry.teaching if isinstance(entry, Taught) else None

    def _draw(self, entry: ChatEntry, width: int) -> Lines:
        if not isinstance(entry, ReplyEntry):
            return notice_lines(entry, width) if isinstance(entry, Notice) else teaching_lines(entry.teaching, width)
        focus = self.session.selection
        if entry is not self.session.chat.turn:
            return turn_lines(entry, None, width)
        lines = turn_lines(entry, focus.index if focus.reply is entry.reply else None, width)
        if variant := focus.variant:
            lines += variant_lines(variant, focus.index if focus.reply is variant.reply else None, width)
        return lines

    def _hint(self) -> Text | str:
        typed = self.entry.value
        if typed.startswith("/"):
            found = completions(typed)
            if len(found) == 1:
                return line((f"/{found[0][0]} ", ink.key), (say(found[0][1].title), ink.muted))
            return joined([pick((f"/{word}", ink.accent), "action", action.name) for word, action in found], " ")
        idea = self.suggestion
        return pick(line((t("Try (Enter): "), ink.muted), (idea, ink.accent)), "ask", idea) if idea else ""

    def _reveal(self) -> None:
        self._revealing = None
        self.session.chat.reveal()
        self.sync()

    def shortcuts(self) -> list[Key]:
        empty = not self.entry.value
        return [
            Key("enter", "Enter", t("send"), lambda _: self.send(), minor=True),
            *[Key("left right", "←→", t("token"), self._walk)] * empty,
            Key("up down", "↑↓", t("history"), self._recall, minor=True),
        ]

    def _walk(self, key: str) -> None:
        self.session.move(direction(key))
        if self.session.chat.turn:
            self.dani.main.lab.attend_to_tokens()

    def _recall(self, key: str) -> None:
        self._recalled = max(0, min(len(self._history), self._recalled - direction(key)))
        if self._history:
            self.entry.fill(self._history[-self._recalled] if self._recalled else "")

    def send(self) -> None:
        text = clean(self.entry.value) or self.suggestion
        self.entry.fill("")
        self.session.draft, self._recalled = "", 0
        self._history = [*(each for each in self._history if each != text), text][-MOST_HISTORY:]
        if text.startswith("/"):
            self.dani.command(text)
        else:
            self.dani.do("ask", text)

    def picked(self, kind: str, *what: Any) -> None:
        if kind == "ask":
            self.dani.do("ask", what[0])
        elif turn := next((turn for turn in self.session.chat.turns if id(turn) == what[0]), None):
            self.session.selection.select(turn, what[1])


def _around_selection(lines: Lines, start: int, room: int) -> range:
    """All of an entry if it fits; else the part with its selected token, or its end."""
    marked = (y for y, text in enumerate(lines) if any(span.style is ink.selected for span in text.spans))
    middle = len(lines) if len(lines) <= room else next(marked, len(lines))
    stop = min(len(lines), middle + 1 + room // 2)
    return range(start + max(0, stop - room), start + stop)


class Chat(Part):
    """One frame around the conversation and its line."""

    def __init__(self) -> None:
        super().__init__(id="chat-frame", classes="framed")
        self.pane = ChatPane()
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.pane
        with Horizontal(id="prompt-line"):
            yield Label("›")
            yield self.pane.entry

    def on_click(self) -> None:
        if self.pane.is_on_screen and self.screen is self.app.screen:
            self.pane.entry.focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PREVIEW_AFTER, self._preview)
        if event.value.startswith("/"):
            self.pane.sync()

    def _preview(self) -> None:
        typed = self.pane.entry.value
        self.session.draft = "" if typed.startswith("/") else typed
        self.dani.sync()
