"""Which model a lesson is talking about."""

from dataclasses import dataclass, field, replace
from typing import Self

from dani_model.data.examples import Exchange
from dani_model.data.generators.short_stages import Encyclopedia
from dani_model.inference.model import LanguageModel
from dani_model.lessons.generated import Generated, questions
from dani_model.messages import DaniError
from dani_model.pretrained.offers import title
from dani_model.settings import Choices, check_choices, uses
from dani_model.tokenizers.words import question_key
from dani_model.training.run import Run
from dani_model.training.stages import with_stage


@dataclass(frozen=True)
class Recipe:
    """Train with these settings to the end, fine-tune if it says so, then teach these exchanges one by one."""

    choices: Choices
    taught: tuple[Exchange, ...] = ()
    generated: Generated | None = None  # in place of the lesson's corpus
    fine_tuning: Choices = field(default_factory=dict)
    fine_tuned: bool = False
    published: str = ""  # the name of a model that takes the place of all the rest

    def retrained(self, changes: Choices) -> Self:
        """A change of network leaves behind the settings that only the other one has."""
        model = changes.get("model", self.choices["model"])
        kept = {name: value for name, value in self.choices.items() if uses(model, name)}
        choices = {**kept, **changes}
        check_choices(choices)
        return replace(self, choices=choices)

    def then_fine_tuned(self) -> Self:
        if not isinstance(self.generated, Encyclopedia):
            raise DaniError("Only a lesson on the encyclopedia has questions to fine-tune on.")
        return replace(self, fine_tuned=True)

    def second_stage(self, first: Run) -> Run:
        """Planned after the first, whether or not that is over."""
        assert isinstance(self.generated, Encyclopedia)
        return with_stage(first, questions(self.generated), self.fine_tuning)

    def still_to_teach(self, run: Run) -> tuple[Exchange, ...] | None:
        """None if no teaching could make this run the recipe's. A learner's accents and punctuation do not count."""
        plan = run.snapshot.plan
        known, wanted = (
            [tuple(map(question_key, (*each, each.rejected))) for each in taught]
            for taught in (run.snapshot.corpus.taught, self.taught)
        )
        stages = self.fine_tuned == any(stage.adds for stage in plan.stages)
        if self.published or run.choices != self.choices or round(plan.epochs_added) or not stages:
            return None
        return self.taught[len(known) :] if known == wanted[: len(known)] else None

    def made(self, subject: Run | LanguageModel | None) -> bool:
        """Whether a run follows this recipe, finished or not, or a model is the one that it names."""
        if isinstance(subject, Run):
            return self.still_to_teach(subject) == ()
        return subject is not None and subject.name == title(self.published)
