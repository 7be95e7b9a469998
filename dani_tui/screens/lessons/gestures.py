"""Each kind of task, as it is done in the app: how to ask for it, how to notice it, and how to do it for someone."""

from contextlib import suppress

from dani_model.lessons.asking import index_of
from dani_model.lessons.lesson import Step, Task
from dani_model.messages import DaniError
from dani_model.text import fold
from dani_model.tokenizers.roles import Role
from dani_model.tokenizers.words import question_key
from dani_tui.actions.registry import ACTIONS
from dani_tui.actions.talking import TEMPERATURES
from dani_tui.screens.lab.actions import LAB
from dani_tui.screens.lab.inspector.pane import MOST_NUMBERED, InspectorPane
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.screens.words.actions import WORDS
from dani_tui.session import conversation
from dani_tui.session.chat import ReplyEntry
from dani_tui.session.selection import Inspection
from dani_tui.strings import number, say, t
from dani_tui.strings.names import name
from dani_tui.widgets.messages import Command
from dani_tui.widgets.pages import Pages


class Gesture:
    """Made as its step begins."""

    place: str | None = "chat"  # the pane that gets the keys meanwhile

    def __init__(self, pages: Pages, task: Task, step: Step) -> None:
        self.pages, self.session, self.value, self.step = pages, pages.workspace.session, task.value, step
        self._earlier = set(self.session.chat.turns)

    @property
    def inspector(self) -> InspectorPane:
        lab = self.pages.find(LAB)
        assert lab is not None
        return lab.inspector

    def instruction(self) -> str:
        return t("Send this in the chat:")

    def typed(self) -> str:
        """What to send, if that is how it is done."""
        return ""

    def set_out(self) -> None:
        """Puts what the learner needs before them. It is called for as long as the task waits."""

    def done(self) -> bool:
        raise NotImplementedError

    def perform(self) -> None:
        self.pages.workspace.send(Command(self.typed()))


class Ask(Gesture):
    def typed(self) -> str:
        return str(self.value)

    def done(self) -> bool:
        turn = self.session.chat.turn
        new = turn is not None and turn.kind == "reply" and turn not in self._earlier
        return new and turn is not None and question_key(turn.reply.question) == question_key(self.value)

    def perform(self) -> None:
        self.session.ask(self.value)


class Token(Gesture):
    """Of the reply that the lesson is talking about, whatever else the learner has asked since."""

    def instruction(self) -> str:
        if isinstance(self.value, str):
            return t("Press ← or → until the token after “{text}” is lit.", text=self.value)
        return t("Press ← or → until token {number} of the reply is lit.", number=self.value)

    def _is_meant(self, turn: ReplyEntry | None) -> bool:
        if turn is None or turn.kind != "reply" or not turn.reply.sampling.greedy:
            return False
        if turn.reply.model is not self.session.status.model:
            return False
        meant = self.step.question
        if not self.session.model.network.causal:
            return question_key(turn.reply.question) == question_key(meant.text)
        # To a GPT, another capital or another turn before it makes another question.
        earlier = tuple(each.text for each in turn.reply.history if each.role == Role.USER)
        return turn.reply.question == meant.text and (earlier == meant.earlier or not self.session.converses)

    def done(self) -> bool:
        turn = self.session.chat.turn
        return turn is not None and self._is_meant(turn) and self.session.selection.index == self._index(turn)

    def _index(self, turn: ReplyEntry) -> int:
        """The last, if the reply has no such token."""
        last = len(turn.reply.tokens) - 1
        with suppress(DaniError):
            return min(index_of(self.value, turn.reply), last)
        return last

    def _select(self) -> bool:
        if turn := next(filter(self._is_meant, reversed(self.session.chat.turns)), None):
            self.session.selection.select(turn, self._index(turn))
        return turn is not None

    def perform(self) -> None:
        session, meant = self.session, self.step.question
        if not self._select():
            conversation.begin(session)
            for message in meant.messages if session.converses else (meant.text,):
                session.ask(message, 0)
            session.replies.then(self._select)


class Tab(Gesture):
    place = "inspector"

    def instruction(self) -> str:
        tab, numbered = self.inspector.tabs[self.value], self.inspector.offered[:MOST_NUMBERED]
        key = numbered.index(self.value) + 1 if self.value in numbered else 0
        return t("Press {key} to open the tab “{tab}”.", key=key, tab=say(tab.TITLE))

    def done(self) -> bool:
        return self.inspector.display and self.inspector.tab_name == self.value

    def perform(self) -> None:
        self.pages.workspace.do("tab", self.value)


class Page(Gesture):
    place = None

    def instruction(self) -> str:
        return t(
            "Press {key} to go to “{page}”.",
            key=ACTIONS[self.value].cap,
            page=say(self.pages.entries[self.value].title),
        )

    def done(self) -> bool:
        return bool(self.pages.page_name == self.value)

    def perform(self) -> None:
        self.pages.show_page(self.value, focus=False)


class Search(Gesture):
    place = "words"

    def instruction(self) -> str:
        return t("Type “{word}” in the search line.", word=self.value)

    def done(self) -> bool:
        page = self.pages.find(WORDS)
        return page is not None and fold(page.search.query) == fold(self.value)

    def perform(self) -> None:
        self.pages.visit(WORDS, lambda page: page.vocabulary.entry.fill(self.value), focus=False)


class Replay(Gesture):
    place = "map"

    def instruction(self) -> str:
        return t("Press Space to replay the training.")

    def done(self) -> bool:
        page = self.pages.find(WORDS)
        return page is not None and page.search.replaying

    def perform(self) -> None:
        self.pages.workspace.do("replay")


class Temperature(Gesture):
    def __init__(self, pages: Pages, task: Task, step: Step) -> None:
        super().__init__(pages, task, step)
        self._by_keys = self.value in TEMPERATURES
        self.place = "next" if self._by_keys else "chat"

    def instruction(self) -> str:
        by_keys = t("Press + or − until the temperature, T, is {value:g}.", value=self.value)
        return by_keys if self._by_keys else super().instruction()

    def typed(self) -> str:
        return "" if self._by_keys else f"/{ACTIONS['sampling'].command} {number(self.value, '.15g')}"

    def done(self) -> bool:
        return bool(self.session.sampling.temperature == self.value)

    def perform(self) -> None:
        self.pages.workspace.do("sampling", str(self.value))


class Rival(Gesture):
    def typed(self) -> str:
        return f"/{ACTIONS['rival'].command} {self.value}"

    def done(self) -> bool:
        seen, rival = self.session.selection.seen, self.session.selection.rival
        named = seen.source.vocabulary.output_text(rival) if isinstance(seen, Inspection) and rival is not None else ""
        return fold(named) == fold(self.value)


class Branch(Gesture):
    def typed(self) -> str:
        return f"/{ACTIONS['branch'].command} {self.value}"

    def done(self) -> bool:
        branches = (turn for turn in self.session.chat.turns if turn.kind == "branch" and turn not in self._earlier)
        return any(
            each.given and fold(each.text) == fold(self.value) for turn in branches for each in turn.reply.tokens
        )


class Silence(Gesture):
    """The first unit of the tab that lists them; with false, none."""

    def __init__(self, pages: Pages, task: Task, step: Step) -> None:
        super().__init__(pages, task, step)
        seen = self.session.selection.seen
        self._unit, self._name = 0, ""
        self.place = "attention" if self.session.run.snapshot.network.heads else "units"
        tab = self.inspector.tabs[self.place]
        if self.value and isinstance(seen, Inspection) and isinstance(tab, UnitListTab) and not tab.lack:
            self._unit = tab.order(seen)[0]
            self._name = seen.source.network.units[self._unit]
            tab.choose(self._unit)

    def instruction(self) -> str:
        if self.value:
            return t("Press Enter to silence {unit}.", unit=self._name)
        return t("Press Esc to undo the experiment.")

    def done(self) -> bool:
        return self.session.selection.silenced == ({self._unit} if self.value else set())

    def perform(self) -> None:
        self.session.selection.reset()
        if self.value:
            self.session.selection.silence(self.session.run.snapshot, self._unit)


class Change(Gesture):
    """A change to the model. To do it for someone, the lesson's stage follows the step's recipe."""

    def done(self) -> bool:
        return self.step.after.made(self.session.status.run or self.session.status.bare)


class Train(Change):
    place = "loss"

    def instruction(self) -> str:
        changes = ", ".join(
            f"{name(setting)} = {name(value) if isinstance(value, str) else number(value, '.15g')}"
            for setting, value in self.value.items()
        )
        return t("Press Ctrl+R, move with ↑↓ to set {changes}, and press Enter.", changes=changes)


class Teach(Change):
    def typed(self) -> str:
        return f"/{ACTIONS['teach'].command} {self.value.question} = {self.value.answer}"


class Undo(Change):
    def typed(self) -> str:
        return f"/{ACTIONS['undo'].command}"
