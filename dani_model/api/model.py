"""A model as a Python user holds it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dani_model.api.chatbot import Chatbot
from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions, read
from dani_model.data.source import Source, require_one_kind
from dani_model.evaluation import Report, report
from dani_model.evaluation.comparison import SideEffects, side_effects
from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.settings import check_choices
from dani_model.storage.files import full_path, require_writable
from dani_model.storage.model_file import load_run, share_run
from dani_model.storage.taught import teachable
from dani_model.training.run import Run, new_run
from dani_model.training.trainer import Trainer, divergence, finish

File = Path | str


class Model(Chatbot):
    """A trained network. Nothing is written to disk until `save`."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @property
    def language_model(self) -> LanguageModel:
        return self.run.snapshot

    @property
    def notes(self) -> tuple[Note, ...]:
        """What was skipped in reading the data, held out of training, or beyond a limit."""
        return self.run.snapshot.corpus.notes + self.run.snapshot.corpus.limits

    def evaluate(self, test: File | None = None) -> Report:
        """On a file if one is given; else on the test split, or the validation split."""
        if test is None:
            return report(self.run)
        reading = read(full_path(test), self.run.source.options)
        require_one_kind(self.run.snapshot.corpus.train, reading.examples)
        card = report(self.run, reading.examples)
        return replace(card, notes=reading.notes + card.notes)

    def train(self, epochs: int, watch: Callable[[Run], None] | None = None) -> None:
        """That many more epochs. If they diverge, the model stays as it was."""
        trainer = Trainer(self.run)
        trainer.extend(check_choices({"epochs": epochs}).epochs)
        self.run = _sound(finish(trainer, watch))

    def teach(self, question: str, answer: str) -> SideEffects:
        before, trainer = self.run.snapshot, Trainer(self.run)
        trainer.teach((teachable(question, answer),))
        self.run = _sound(finish(trainer))
        return side_effects(before, self.run.snapshot)

    def save(self, path: File, *, replace: bool = False) -> None:
        """The file holds every exchange that the model was trained and tested on."""
        require_writable(full_path(path), replace, self.run.source.files())
        share_run(self.run, full_path(path), replace=replace)


def train(
    data: File | Iterable[tuple[str, str]] | None = None,
    *,
    validation: File | None = None,
    test: File | None = None,
    reading: ReadOptions | None = None,
    watch: Callable[[Run], None] | None = None,
    **settings: Any,
) -> Model:
    """On a file, on (question, answer) pairs, or on the bundled corpus. `watch` sees the run several times a second."""
    check_choices(settings)
    options = reading or ReadOptions()
    held_out = [full_path(file) if file else None for file in (validation, test)]
    if data is None or isinstance(data, File):
        source = Source(None if data is None else full_path(data), held_out[0], held_out[1], options)
        corpus = source.read()
    else:
        pairs: tuple[Exchange, ...] = tuple(teachable(question, reply) for question, reply in data)
        source = Source(Path("pairs"), held_out[0], held_out[1], options)
        corpus = source.read(pairs)
    return Model(_sound(finish(Trainer(new_run(corpus, settings, source)), watch)))


def load(path: File) -> Model:
    return Model(load_run(full_path(path)))


def _sound(run: Run) -> Run:
    if run.diverged:
        raise divergence(run.snapshot)
    return run
