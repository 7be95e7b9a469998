"""How long the lessons' GPTs take to train, data included: python -m tests.benchmarks.lessons. About a minute."""

import time
from dataclasses import replace

from dani_model.lessons.course import course
from dani_model.lessons.generated import first_corpus
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish


def main():
    print("| First needed by lesson | Weights | Seconds | Of processor time |\n|---|---|---|---|")
    trained = []
    for number, lesson in enumerate(course(), 1):
        for recipe in (step.before for step in lesson.steps):
            if not recipe.generated or recipe.taught or recipe.published or recipe in [made for made, _ in trained]:
                continue
            began, used = time.perf_counter(), time.process_time()
            if recipe.fine_tuned:
                run = recipe.second_stage(
                    next(run for made, run in trained if made == replace(recipe, fine_tuned=False))
                )
            else:
                run = new_run(first_corpus(recipe.generated, recipe.choices), recipe.choices)
            trained.append((recipe, finish(Trainer(run))))
            seconds, processor = time.perf_counter() - began, time.process_time() - used
            print(f"| {number} | {run.snapshot.network.size:,} | {seconds:.0f} | {processor:.0f} |", flush=True)


if __name__ == "__main__":
    main()
