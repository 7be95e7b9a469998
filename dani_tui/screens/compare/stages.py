"""One question put to the Lab's model as each of its stages left it."""

from dani_model.evaluation.stage_effects import PreferenceEffects, StageScore, overdone, preference_effects, stage_score
from dani_model.inference.chat import suggestions
from dani_model.inference.generation import Reply, generate
from dani_model.inference.support import support_for
from dani_model.messages import DaniError
from dani_model.text import clean
from dani_model.training.snapshots import Phase, Snapshot
from dani_model.training.stages import last_part, phase_ends
from dani_tui.session.background import Background, Progress
from dani_tui.session.session import Session

CONTINUED = 36  # tokens, from a model that may go on for ever


class StageComparison:
    def __init__(self, session: Session) -> None:
        if len(session.run.snapshot.phases) < 2:
            raise DaniError("This model has had only one stage. Build one that has three.", remedy="stages")
        self.session = session
        self.replies: Background[list[Reply]] = Background(session.post)
        self.scores: Background[list[StageScore]] = Background(session.post)
        self.effects: Background[PreferenceEffects] = Background(session.post)
        self.overdone: Background[tuple[Snapshot, PreferenceEffects]] = Background(session.post)
        self._overdoing = False
        self._ideas = -1
        self.ask("")

    @property
    def holds(self) -> bool:
        run = self.session.status.run
        return run is not None and len(run.snapshot.phases) > 1

    @property
    def stages(self) -> list[tuple[Phase, Snapshot | None]]:
        """Every phase, with its last weights once it is over."""
        run = self.session.run
        ends = {phase.opening.start: end for phase, end in phase_ends(run) if phase.stop <= run.snapshot.step}
        return [(phase, ends.get(phase.opening.start)) for phase in run.snapshot.phases]

    @property
    def models(self) -> tuple[Snapshot, ...]:
        ends = tuple(end for _, end in self.stages if end)
        return (*ends, self.overdone.value[0]) if self.overdone.value else ends

    def ask(self, question: str) -> None:
        """With none, the next suggestion."""
        ideas = suggestions(last_part(self.session.run.snapshot))
        self._ideas += not question
        self.question = clean(question) or ideas[self._ideas % len(ideas)]
        self.support = support_for(self.question)

    def overdo(self) -> None:
        if not any(phase.kind == "prefer" and end for phase, end in self.stages):
            raise DaniError(
                "This model has learnt no preferences yet. Choose between two replies first.", remedy="choose"
            )
        self._overdoing = True

    def update(self) -> None:
        run, question, stages = self.session.run, self.question, self.stages
        ends, whole = tuple(end for _, end in stages if end), last_part(run.snapshot)

        def overdo(progress: Progress[tuple[Snapshot, PreferenceEffects]]) -> tuple[Snapshot, PreferenceEffects]:
            copy = overdone(run, progress)
            return copy, preference_effects(run, copy)

        self.scores.want(ends, lambda _: [stage_score(end, whole) for end in ends])
        if last := next((end for phase, end in reversed(stages) if phase.kind == "prefer"), None):
            self.effects.want(last, lambda _: preference_effects(run))
            if self._overdoing:
                self.overdone.want(last, overdo)
        else:
            self.effects.cancel()
            self.overdone.cancel()
        models = () if self.support else self.models
        self.replies.want(
            (question, models), lambda _: [_reply(model, question, model not in ends) for model in models]
        )

    def stop(self) -> None:
        for slot in (self.replies, self.scores, self.effects, self.overdone):
            slot.cancel()


def _reply(model: Snapshot, question: str, broken: bool) -> Reply:
    return generate(model, question, more=CONTINUED if model.continues or broken else None)
