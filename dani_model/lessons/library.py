"""The GPTs of the lessons. Each takes a while to train and serves several lessons, so a finished one is kept."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dani_model.data.corpus import Corpus
from dani_model.data.resources import home
from dani_model.data.source import Source
from dani_model.lessons.generated import first_corpus
from dani_model.lessons.recipe import Recipe
from dani_model.messages import DaniError
from dani_model.settings import Choices
from dani_model.storage.active_run import ActiveRun
from dani_model.storage.library import Library
from dani_model.storage.model_file import load_run, save_run
from dani_model.training.run import Run, new_run


@dataclass(frozen=True)
class RecipeLibrary(Library):
    """For a recipe with generated data. What a learner makes of its model is never kept."""

    recipe: Recipe = field(kw_only=True)

    def fresh(self, choices: Choices, *, as_given: bool = False) -> ActiveRun:
        recipe = replace(self.recipe, choices={**self._named(), **choices})
        return ActiveRun(_kept(recipe) or _begun(recipe), None, untaught=self.taught())

    def current(self, *, unfinished: bool = False, whole: bool = True) -> ActiveRun:
        return self.fresh(self.recipe.choices if self.model == self.recipe.choices["model"] else {})

    def fine_tuning(self) -> Self:
        return replace(self, recipe=self.recipe.then_fine_tuned())

    def _read(self, as_given: bool = False) -> tuple[Corpus, Source]:
        return self.current().run.snapshot.corpus, self.source


def keep(recipe: Recipe, run: Run) -> None:
    """If that fails, the next lesson trains it again."""
    if recipe.generated and run.finished and not recipe.taught and recipe.made(run):
        with suppress(DaniError, OSError):
            if not _file(recipe).exists():
                save_run(run, _file(recipe))


def _kept(recipe: Recipe) -> Run | None:
    try:
        return load_run(_file(recipe))
    except DaniError:
        with suppress(OSError):
            _file(recipe).unlink(missing_ok=True)  # a damaged one makes way
        return None


def _begun(recipe: Recipe) -> Run:
    """With no pre-trained model kept, the two stages are planned as one run."""
    assert recipe.generated
    first = _kept(replace(recipe, fine_tuned=False)) if recipe.fine_tuned else None
    run = first or new_run(first_corpus(recipe.generated, recipe.choices), recipe.choices)
    return recipe.second_stage(run) if recipe.fine_tuned else run


def _file(recipe: Recipe) -> Path:
    stages = [recipe.choices, *[recipe.fine_tuning] * recipe.fine_tuned]
    described = repr((recipe.generated, [sorted(each.items()) for each in stages]))
    return home() / "lesson-models" / f"{hashlib.sha256(described.encode()).hexdigest()[:16]}.npz"
