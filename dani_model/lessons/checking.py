"""Holding a lesson to its word: its models are trained afresh, its measures taken, and its claims tested."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from dani_model.data.corpus import Corpus
from dani_model.inference.model import LanguageModel
from dani_model.lessons.conditions import Value, Values
from dani_model.lessons.fields import Place
from dani_model.lessons.generated import first_corpus
from dani_model.lessons.lesson import Lesson
from dani_model.lessons.recipe import Recipe
from dani_model.messages import DaniError
from dani_model.pretrained import require_libraries
from dani_model.storage.files import shown
from dani_model.training.run import Run, new_run
from dani_model.training.trainer import Trainer, finish

type Runs = list[tuple[Recipe, Run]]


@dataclass(frozen=True)
class Finding:
    step: int  # from 1
    claim: str | None  # None stands for the claim of every prediction: exactly one of its choices is right
    holds: bool
    values: Values  # of the measures that it names


def take_measures(lesson: Lesson, index: int, subject: Run | LanguageModel) -> dict[str, Value]:
    values = {}
    for name, measure in lesson.steps[index].measures.items():
        with Place(shown(lesson.file), index + 1, ("measures", name)).blamed():
            values[name] = measure.take(subject)
    return values


def check(lesson: Lesson, seed: int | None = None, shared: Runs | None = None) -> Iterator[Finding]:
    """With the lesson's own seed, or another in its place. Runs on generated data are `shared` between lessons.

    It stops where a published model is needed that is not on this computer.
    """
    first = lesson.steps[0].before
    with Place(shown(lesson.file), None, ("corpus",)).blamed():
        corpus = None if first.generated else lesson.source.read()
    runs = shared if first.generated and shared is not None else []
    values: dict[str, Value] = {}
    for index, step in enumerate(lesson.steps):
        recipe = step.before if seed is None else step.before.retrained({"seed": seed})
        if recipe.published and not _folder(recipe.published):
            return
        with Place(shown(lesson.file), index + 1).blamed():
            subject = _published(recipe.published) if recipe.published else _run(corpus, recipe, runs)
        values |= take_measures(lesson, index, subject)
        for claim in step.claims:
            yield Finding(index + 1, claim.text, claim.holds(values), {name: values[name] for name in claim.names})
        if (asked := lesson.verdicts.get(index)) is not None:
            question = lesson.steps[asked]
            used = {name: values[name] for choice in question.choices for each in choice.when for name in each.names}
            yield Finding(asked + 1, None, len(question.right_choices(values)) == 1, used)


def absent_model(lesson: Lesson) -> str | None:
    """A published one that the lesson needs. Checking never downloads it."""
    return next((name for step in lesson.steps if (name := step.before.published) and not _folder(name)), None)


def _folder(name: str) -> Path | None:
    with suppress(DaniError):
        require_libraries()
        from dani_model.pretrained import hub

        return hub.folder_of(hub.source_of(name))
    return None


@lru_cache(maxsize=1)
def _published(name: str) -> LanguageModel:
    from dani_model.pretrained.model import read_model

    return read_model(_folder(name) or Path(name), name)


def _run(corpus: Corpus | None, recipe: Recipe, runs: Runs) -> Run:
    """Each recipe is trained once, and kept in `runs`."""
    run = next((run for made, run in runs if made == recipe), None)
    if run is None:
        if recipe.taught:
            trainer = Trainer(_run(corpus, replace(recipe, taught=recipe.taught[:-1]), runs))
            trainer.teach(recipe.taught[-1:])
        elif recipe.fine_tuned:
            trainer = Trainer(recipe.second_stage(_run(corpus, replace(recipe, fine_tuned=False), runs)))
        else:
            corpus = first_corpus(recipe.generated, recipe.choices) if recipe.generated else corpus
            assert corpus
            trainer = Trainer(new_run(corpus, recipe.choices))
        run = finish(trainer)
        runs.append((recipe, run))
    return run
