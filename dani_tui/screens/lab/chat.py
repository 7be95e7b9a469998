"""The conversation, and the line to type in."""

from rich.text import Text
from textual.message import Message
from textual.timer import Timer

from dani_model.inference.chat import suggestions
from dani_model.inference.context import Window, window
from dani_model.messages import Note
from dani_model.pretrained.offers import SUGGESTIONS
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, pick, rule
from dani_tui.drawing.marks import probability_legend
from dani_tui.screens.lab.chat_view import (
    notice_lines,
    support_entry_lines,
    teaching_lines,
    turn_lines,
    variant_lines,
    writing_lines,
)
from dani_tui.screens.lab.choice_view import choice_lines
from dani_tui.screens.lab.context_view import (
    Place,
    context_meter,
    fresh_lines,
    opening_lines,
    readiness,
    seen_mark,
    turn_controls,
    with_margin,
)
from dani_tui.session.background import Background
from dani_tui.session.chat import Choice, Entry, Fresh, Notice, ReplyEntry, SupportEntry, Taught
from dani_tui.strings import say, t
from dani_tui.views.support import support_lines
from dani_tui.widgets.messages import Command
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.sheet import look
from dani_tui.widgets.workspace import Workspace

MOST_HISTORY = 200
REVEAL_EVERY = 0.045
PREVIEW_AFTER = 0.12  # a pause in typing


class ChatPane(PromptedPane, can_focus=False):
    ID = "chat"
    LINE_BELOW = True
    TITLE = Note("Chat")
    ABOUT = Note(
        "Dani writes its reply one token at a time, and each token is shaded by the probability that it had. "
        "Underlined words in your question are unknown to it. Pick a token with the arrows or a click, and the other "
        "panes explain it. A GPT has no memory but its context window: it reads the marked turns again for every "
        "token, and the oldest drop out when it is full. A quarter of it is kept for the reply. Strike out or rewrite "
        "a turn, and the later ones are answered again. The other networks read each message on its own."
    )

    class Walked(Message):
        """The user has moved along the tokens of a reply."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._window: Background[Window] = Background(workspace.post)
        self._pause: Timer | None = None
        self._was_commanding = False
        self._history: list[str] = []
        self._recalled = 0  # how far back in the history the line is
        self._cache: dict[Entry, tuple[object, Lines]] = {}
        self._revealing: Timer | None = None

    @property
    def commanding(self) -> bool:
        return self.entry.value.startswith("/")

    def edited(self) -> None:
        """Only a command is looked at key by key."""
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PREVIEW_AFTER, lambda: self.attempt(self._keep_draft))
        if self.commanding or self._was_commanding:
            self._was_commanding = self.commanding
            self.attempt()

    def _keep_draft(self) -> None:
        self.session.chat.draft = "" if self.commanding else self.entry.value.strip()

    def update(self) -> None:
        if self._revealing is None and any(turn.shown is not None for turn in self.session.chat.turns):
            self._revealing = self.set_timer(REVEAL_EVERY, lambda: self.attempt(self._reveal))
        if self.session.converses:
            model, history, draft = self.session.model, self.session.history, self.session.chat.draft
            key = self.session.status.serial, model.vocabulary, history, draft
            self._window.want(key, lambda _: window(model, history, draft), keep=True)
        else:
            self._window.cancel()

    def title(self) -> Text:
        seen = self._window.value
        return line(say(self.TITLE), context_meter(seen, self.size.width - 12) if seen else "")

    def state(self) -> object:
        chat, selection = self.session.chat, self.session.selection
        return (
            chat.version,
            chat.exporting,
            chat.left_out,
            chat.latest,
            chat.turn,
            selection.index,
            selection.variant,
            selection.moment,
            self._offered,
            self._in_sight,
            self._readiness,
        )

    @property
    def _offered(self) -> str:
        """Nothing while Enter is the lesson's."""
        return self.suggestion if self.active or not self.workspace.in_lesson else ""

    @property
    def _readiness(self) -> Text | None:
        return None if self.workspace.in_lesson else readiness(self.session.status, self._in_sight)

    @property
    def _in_sight(self) -> list[ReplyEntry] | None:
        """The turns that the next reply will read; None for a model that reads none."""
        if (seen := self._window.value) is None:
            return None
        return [turn for turn in self.session.chat.conversation if not turn.struck][seen.dropped :]

    @property
    def suggestion(self) -> str:
        run, bare = self.session.status.run, self.session.status.bare
        if isinstance(self.session.chat.latest, SupportEntry):
            return ""  # a playful question has no place under it
        if self.session.suggestion:
            return self.session.suggestion
        ideas = suggestions(run.snapshot.corpus) if run else SUGGESTIONS[bare.continues] if bare else [""]
        chat = self.session.chat
        turns = chat.conversation if self.session.converses else chat.turns  # a new conversation starts them again
        asked = {turn.reply.question for turn in turns if turn.model == chat.model}
        asked |= set(self._history[-self.session.replies.pending :] if self.session.replies.pending else ())
        return next((idea for idea in ideas if idea not in asked), ideas[len(self._history) % len(ideas)])

    def draw(self, width: int, height: int) -> Drawing:
        chat, cache = self.session.chat, {}
        lines = [] if self.workspace.in_lesson else opening_lines(self.session.status.model, width)
        in_sight, warning = self._in_sight, self._readiness
        roomy = height > 8  # else the hint goes in the line itself
        warnings = [cell(warning, width)] if warning and height > 2 else []
        numbers = {turn: place + 1 for place, turn in enumerate(chat.conversation)} if in_sight is not None else {}
        follow = range(0)
        for entry in chat.exportable if chat.exporting else chat.entries:
            place = None
            if in_sight is not None and isinstance(entry, ReplyEntry):
                place = Place(numbers.get(entry), entry in in_sight)
            signature = self._signature(entry), place, width, look()
            cached = self._cache.get(entry)
            cache[entry] = cached if cached and cached[0] == signature else (signature, self._draw(entry, place, width))
            attached = isinstance(entry, Notice) or (isinstance(entry, ReplyEntry) and entry.kind == "branch")
            if in_sight and entry is in_sight[0] and (seen := self._window.value) and seen.dropped:
                lines.append(rule(t("out of its context ↑"), width, ink.warning))
            elif lines and not attached:
                lines.append(line(seen_mark() if in_sight and entry in in_sight[1:] else ""))
            start = len(lines)
            lines += cache[entry][1]
            if entry is chat.latest:
                follow = _around_selection(cache[entry][1], start, height - roomy - len(warnings))
        if chat.writing and not chat.exporting:
            lines += [line(), *writing_lines(chat.writing, width)]
            follow = range(len(lines) - 1, len(lines))
        self._cache = cache
        idea = self._offered
        hint = pick(line((t("Try (Enter): "), ink.muted), (idea, ink.accent)), "ask", idea) if idea else line()
        self.entry.placeholder = t("Type a message, or / for commands") if roomy or not hint else hint.plain
        caption = line((t("probability") + " ", ink.muted), probability_legend()) if chat.turns else ""
        return Drawing(lines, footer=warnings + [cell(hint, width)] * roomy, caption=caption, follow=follow)

    def _signature(self, entry: Entry) -> object:
        selection = self.session.selection
        if isinstance(entry, ReplyEntry):
            chosen = entry is self.session.chat.turn and (selection.index, selection.variant, selection.reply)
            return entry.reply, entry.shown, entry.struck, entry.was, chosen
        if isinstance(entry, Choice):
            return entry.picked, entry.effects
        return entry.teaching if isinstance(entry, Taught) else None

    def _draw(self, entry: Entry, place: Place | None, width: int) -> Lines:
        if isinstance(entry, Fresh):
            return fresh_lines(entry, width)
        if isinstance(entry, Notice):
            return notice_lines(entry, width)
        if isinstance(entry, Choice):
            return choice_lines(entry, width)
        if isinstance(entry, SupportEntry):
            return support_entry_lines(entry, width)
        if isinstance(entry, Taught):
            lines = teaching_lines(entry.teaching, width)
        elif place:
            lines = with_margin(self._draw_turn(entry, width - 1, place.number), place)
        else:
            lines = self._draw_turn(entry, width)
        return lines + (support_lines(entry.support, width) if entry.support else [])

    def _draw_turn(self, entry: ReplyEntry, width: int, number: int | None = None) -> Lines:
        selection = self.session.selection
        if entry is not self.session.chat.turn:
            return turn_lines(entry, None, width, labelled=self._window.value is None)  # a conversation reads on
        controls = turn_controls(entry, number) if number else None
        lines = turn_lines(entry, selection.index if selection.reply is entry.reply else None, width, controls=controls)
        if variant := selection.variant:
            lines += variant_lines(variant, selection.index if selection.reply is variant.reply else None, width)
        return lines

    def _reveal(self) -> None:
        self._revealing = None
        self.session.chat.reveal()

    def shortcuts(self) -> list[Key]:
        empty = not self.entry.value
        revisable = empty and self._window.value is not None and self.session.chat.turn is not None
        return [
            Key("enter", "Enter", t("send"), lambda _: self._send(), minor=True),
            *[Key("left right", "←→", t("token"), self._walk)] * empty,
            *[Key("delete ctrl+x", "^X", t("strike out"), "strike")] * revisable,
            *[Key("ctrl+e", "^E", t("rewrite"), "rewrite", minor=True)] * revisable,
            *[Key("shift+up shift+down", "⇧↑↓", t("turn"), self._step, minor=True)] * revisable,
            Key("up down", "↑↓", t("history"), self._recall, minor=True),
        ]

    def _step(self, key: str) -> None:
        if turn := self.session.chat.neighbour(direction(key.removeprefix("shift+"))):
            self.session.selection.select(turn, 0)

    def _walk(self, key: str) -> None:
        self.session.move(direction(key))
        if self.session.chat.turn:
            self.post_message(self.Walked())

    def _recall(self, key: str) -> None:
        self._recalled = max(0, min(len(self._history), self._recalled - direction(key)))
        if self._history:
            self.entry.fill(self._history[-self._recalled] if self._recalled else "")

    def take(self) -> str:
        text = super().take() or self.suggestion
        self.session.chat.draft, self._recalled = "", 0
        self._history = [*(each for each in self._history if each != text), text][-MOST_HISTORY:]
        return text

    def _send(self) -> None:
        text = self.take()
        text = f"/pick {text}" if text in ("1", "2") and self.session.choosing.pending else text
        self.workspace.send(Command(text)) if text.startswith("/") else self.do("ask", text)

    def picked(self, *what: str | int) -> None:
        match what:
            case ("ask", str(question)):
                self.do("ask", question)
            case ("choice", place):
                self.do("pick", str(place))
            case ("token", entry, int(index)):
                for turn in self.session.chat.turns:
                    if id(turn) == entry:
                        self.session.selection.select(turn, index)


def _around_selection(lines: Lines, start: int, room: int) -> range:
    """All of an entry if it fits; else the part with its selected token, or its end."""
    marked = (y for y, text in enumerate(lines) if any(span.style is ink.selected for span in text.spans))
    middle = len(lines) if len(lines) <= room else next(marked, len(lines))
    stop = min(len(lines), middle + 1 + room // 2)
    return range(start + max(0, stop - room), start + stop)
