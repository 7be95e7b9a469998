"""Preferences in the chat: two replies are drawn, the user picks one, and the model learns from the choice."""

from collections.abc import Callable, Sequence
from random import Random

from dani_model.data.examples import Exchange
from dani_model.evaluation.stage_effects import PreferenceEffects, preference_effects
from dani_model.inference.generation import Reply, generate, score_reply
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError
from dani_model.storage.taught import preferable
from dani_model.text import clean
from dani_model.training.run import Run
from dani_tui.session.background import TaskQueue
from dani_tui.session.chat import ChatLog, Choice
from dani_tui.session.status import Status

MOST_DRAWS, PLAIN_DRAWS = 24, 8
WARMING = 0.1  # added to the temperature at each draw after those


class Choosing:
    def __init__(self, chat: ChatLog, tasks: TaskQueue) -> None:
        self._chat, self._tasks = chat, tasks
        self._measuring: Choice | None = None

    @property
    def pending(self) -> Choice | None:
        """The pair that waits to be chosen between, until something else is said or another model takes over."""
        said = (
            each
            for each in reversed(self._chat.with_this_model)
            if isinstance(each, Choice) or each in self._chat.turns
        )
        last = next(said, None)
        return last if isinstance(last, Choice) and last.preference is None else None

    def offer(self, run: Run, question: str, texts: Sequence[str] = ()) -> None:
        """Those two replies, or else two that are drawn."""
        require_choosable(run)
        model = self._chat.model

        def pair() -> Choice:
            given = [score_reply(run.snapshot, question, text) for text in texts]
            return Choice((given[0], given[1]) if given else _two_replies(run.snapshot, question))

        self._tasks.run(pair, lambda entry: self._chat.add(entry, model=model))

    def pick(self, run: Run, place: int, learn: Callable[[Exchange], None]) -> None:
        if not (entry := self.pending):
            raise DaniError("There are no two replies to choose between. Ask for a pair first.", remedy="choose")
        require_choosable(run)
        chosen, rejected = entry.replies[place], entry.replies[1 - place]
        entry.preference, entry.picked = preferable(chosen.question, chosen.text, rejected.text), place
        self._chat.latest = entry
        self._chat.version += 1
        learn(entry.preference)

    def follow(self, status: Status) -> None:
        """Once the newest choice has been learnt, measures what it did."""
        run = status.run
        entry = next(
            (each for each in reversed(self._chat.with_this_model) if isinstance(each, Choice) and each.preference),
            None,
        )
        if not (run and run.finished and entry) or entry is self._measuring:
            return
        if entry.preference in run.snapshot.corpus.taught:
            self._measuring = entry

            def show(effects: PreferenceEffects) -> None:
                entry.effects = effects
                self._chat.version += 1

            self._tasks.run(lambda: preference_effects(run), show)


def require_choosable(run: Run) -> None:
    if not run.snapshot.network.causal:
        raise DaniError("Only a GPT learns from choices. Switch to one.", remedy="model")
    if not run.finished:
        raise DaniError("Wait until training is over: a choice is learnt against the finished model.")
    if run.snapshot.continues:
        raise DaniError("This model continues text, so it has no replies to choose between. Fine-tune it first.")


def _two_replies(model: LanguageModel, question: str) -> tuple[Reply, Reply]:
    """Drawn until two differ: by the network's own probabilities, and then ever more freely if it is too sure."""
    found: dict[str, Reply] = {}
    for draw in range(MOST_DRAWS):
        reply = generate(model, question, Sampling(1 + WARMING * max(0, draw - PLAIN_DRAWS)), Random())
        if text := clean(reply.text):
            found.setdefault(text, reply)
        if len(found) == 2:
            first, second = found.values()
            return first, second
    raise DaniError(
        "It drew the same reply {count} times, so there is nothing to choose. Ask something else.", count=MOST_DRAWS
    )
