"""Which model a lesson is talking about."""

from dataclasses import dataclass, replace
from typing import Self

from dani_model.data.examples import Exchange
from dani_model.settings import Choices, check_choices, uses
from dani_model.tokenizers.words import question_key
from dani_model.training.run import Run


@dataclass(frozen=True)
class Recipe:
    """Train with these settings to the end, then teach these exchanges one by one."""

    choices: Choices
    taught: tuple[Exchange, ...] = ()

    def retrained(self, changes: Choices) -> Self:
        """A change of network leaves behind the settings that only the other one has."""
        model = changes.get("model", self.choices["model"])
        kept = {name: value for name, value in self.choices.items() if uses(model, name)}
        choices = {**kept, **changes}
        check_choices(choices)
        return replace(self, choices=choices)

    def still_to_teach(self, run: Run) -> tuple[Exchange, ...] | None:
        """None if no teaching could make this run the recipe's. A learner's accents and punctuation do not count."""
        snapshot = run.snapshot
        known = [tuple(map(question_key, exchange)) for exchange in snapshot.corpus.taught]
        wanted = [tuple(map(question_key, exchange)) for exchange in self.taught]
        extended = round(snapshot.plan.epochs) != snapshot.settings.epochs
        if run.choices != self.choices or extended or known != wanted[: len(known)]:
            return None
        return self.taught[len(known) :]

    def made(self, run: Run) -> bool:
        """Whether the run follows this recipe, finished or not."""
        return self.still_to_teach(run) == ()
