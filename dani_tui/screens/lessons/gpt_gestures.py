"""The tasks that only a GPT can be given."""

from dani_model.lessons.lesson import Step, Task
from dani_model.lessons.measures.conversations import copier
from dani_model.text import fold
from dani_model.tokenizers.words import question_key
from dani_tui.actions.registry import ACTIONS
from dani_tui.screens.lab.inspector.copying import CopyingTab
from dani_tui.screens.lab.inspector.tokens import TokensTab
from dani_tui.screens.lessons.gestures import Change, Gesture
from dani_tui.session.chat import Choice
from dani_tui.widgets.pages import Pages


class New(Gesture):
    def typed(self) -> str:
        return f"/{ACTIONS['new'].command}"

    def done(self) -> bool:
        return not (self.session.converses and self.session.chat.conversation)


class Strike(Gesture):
    def __init__(self, pages: Pages, task: Task, step: Step) -> None:
        super().__init__(pages, task, step)
        self._asked = step.question.messages[task.value - 1]

    def _turn(self) -> int:
        """The learner may have said other things before it."""
        asked = [question_key(turn.reply.question) for turn in self.session.chat.conversation]
        return asked.index(key) + 1 if (key := question_key(self._asked)) in asked else self.value

    def typed(self) -> str:
        return f"/{ACTIONS['strike'].command} {self._turn()}"

    def done(self) -> bool:
        return any(turn.struck for turn in self.session.chat.conversation[self._turn() - 1 : self._turn()])


class Cut(Gesture):
    def typed(self) -> str:
        return f"/{ACTIONS['tokens'].command} {self.value}"

    def done(self) -> bool:
        tab, sent = self.inspector.tabs[self.inspector.tab_name], not self.session.chat.draft
        return sent and isinstance(tab, TokensTab) and fold(tab.text) == fold(self.value)


class Copier(Gesture):
    """Puts the cursor of the tabs of attention on the head that copies most."""

    def done(self) -> bool:
        return False

    def perform(self) -> None:
        model, selection = self.session.model, self.session.selection

        def choose(name: str) -> None:
            selection.head = model.network.unit_named(name)

        self.session.tasks.run(lambda: copier(model), choose)


class Copying(Gesture):
    def typed(self) -> str:
        return f"/{ACTIONS['copying'].command}"

    def done(self) -> bool:
        tab = self.inspector.tabs["copying"]
        found = tab.found.value if isinstance(tab, CopyingTab) else None
        return found is not None and set(self.session.selection.silenced_names()) == set(found.heads)


class FineTune(Change):
    def typed(self) -> str:
        return f"/{ACTIONS['fine_tune'].command}"


class Prefer(Change):
    """The pair is the lesson's own, as two that were drawn might differ in something else."""

    def typed(self) -> str:
        return "2"

    def set_out(self) -> None:
        session, run = self.session, self.session.status.run
        picked = any(isinstance(each, Choice) and each.preference for each in session.chat.with_this_model)
        ready = run and run.finished and self.step.before.made(run) and not session.tasks.pending
        if run and ready and not (picked or session.choosing.pending):
            session.choosing.offer(run, self.value.question, (self.value.rejected, self.value.answer))


class Pretrained(Change):
    def typed(self) -> str:
        return f"/{ACTIONS['pretrained'].command} {self.value}"
