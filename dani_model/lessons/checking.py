"""Holding a lesson to its word: its models are trained afresh, its measures taken, and its claims tested."""

from collections.abc import Iterator
from dataclasses import dataclass

from dani_model.data.corpus import Corpus
from dani_model.lessons.conditions import Value, Values
from dani_model.lessons.fields import Place
from dani_model.lessons.lesson import Lesson
from dani_model.lessons.recipe import Recipe
from dani_model.storage.files import shown
from dani_model.training.run import Run, new_run
from dani_model.training.trainer import Trainer, finish


@dataclass(frozen=True)
class Finding:
    step: int  # from 1
    claim: str | None  # None stands for the claim of every prediction: exactly one of its choices is right
    holds: bool
    values: Values  # of the measures that it names


def take_measures(lesson: Lesson, index: int, run: Run) -> dict[str, Value]:
    values = {}
    for name, measure in lesson.steps[index].measures.items():
        with Place(shown(lesson.file), index + 1, ("measures", name)).blamed():
            values[name] = measure.take(run)
    return values


def check(lesson: Lesson, seed: int | None = None) -> Iterator[Finding]:
    """With the lesson's own seed, or another in its place."""
    with Place(shown(lesson.file), None, ("corpus",)).blamed():
        corpus = lesson.source.read()
    runs: list[tuple[Recipe, Run]] = []
    values: dict[str, Value] = {}
    for index, step in enumerate(lesson.steps):
        with Place(shown(lesson.file), index + 1).blamed():
            run = _run(corpus, step.before if seed is None else step.before.retrained({"seed": seed}), runs)
        values |= take_measures(lesson, index, run)
        for claim in step.claims:
            yield Finding(index + 1, claim.text, claim.holds(values), {name: values[name] for name in claim.names})
        if (asked := lesson.verdicts.get(index)) is not None:
            question = lesson.steps[asked]
            used = {name: values[name] for choice in question.choices for each in choice.when for name in each.names}
            yield Finding(asked + 1, None, len(question.right_choices(values)) == 1, used)


def _run(corpus: Corpus, recipe: Recipe, runs: list[tuple[Recipe, Run]]) -> Run:
    """Each recipe is trained once, and kept in `runs`."""
    run = next((run for made, run in runs if made == recipe), None)
    if run is None:
        if recipe.taught:
            trainer = Trainer(_run(corpus, Recipe(recipe.choices, recipe.taught[:-1]), runs))
            trainer.teach(recipe.taught[-1:])
        else:
            trainer = Trainer(new_run(corpus, recipe.choices))
        run = finish(trainer)
        runs.append((recipe, run))
    return run
