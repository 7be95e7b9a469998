"""A model as a Python user holds it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dani_model.api.chatbot import Chatbot
from dani_model.data.conflicts import Conflict, conflict_notes, conflicts
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions, read
from dani_model.data.source import Source, require_one_kind
from dani_model.evaluation import Report, report
from dani_model.evaluation.bits import bits_per_character, held_out_text
from dani_model.evaluation.comparison import SideEffects, side_effects
from dani_model.evaluation.outcome import shortfall
from dani_model.evaluation.stage_effects import (
    PreferenceEffects,
    StageScore,
    preference_effects,
    stage_scores,
    stopping_note,
)
from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.settings import Choices, check_choices
from dani_model.storage.files import File, data_paths, full_path
from dani_model.storage.model_file import load_run
from dani_model.storage.sharing import require_no_input, share_run
from dani_model.storage.taught import preferable, teachable
from dani_model.training.assistant import three_stages
from dani_model.training.recall import Recall
from dani_model.training.run import Run, new_run
from dani_model.training.stages import after, phase_ends, rewound
from dani_model.training.trainer import Trainer, divergence, finish

type Data = File | Iterable[File] | Iterable[tuple[str, str]]


class Model(Chatbot):
    """A trained network. Nothing is written to disk until `save`."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @property
    def language_model(self) -> LanguageModel:
        return self.run.snapshot

    @property
    def notes(self) -> tuple[Note, ...]:
        """What was skipped in reading the data, held out of training, or beyond a limit; and any want of learning."""
        corpus = self.run.snapshot.corpus
        return (
            *corpus.notes,
            *corpus.limits,
            *conflict_notes(corpus),
            *filter(None, [shortfall(self.run), stopping_note(self.run)]),
        )

    @property
    def recall(self) -> Recall | None:
        """How many of its data's own answers it gives back. None for text, and for a file of version 1."""
        return self.run.recall

    @property
    def conflicts(self) -> list[Conflict]:
        """The questions that its files answer differently. Teaching an answer settles one."""
        return conflicts(self.run.snapshot.corpus)

    def evaluate(self, test: File | None = None) -> Report:
        """On a file if one is given; else on the test split, or the validation split."""
        if test is None:
            return report(self.run)
        reading = read(full_path(test), self.run.source.options)
        require_one_kind(self.run.snapshot.corpus.alone.train, reading.examples)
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

    def fine_tune(
        self,
        data: Data,
        *,
        validation: File | None = None,
        test: File | None = None,
        reading: ReadOptions | None = None,
        watch: Callable[[Run], None] | None = None,
        **settings: Any,
    ) -> "Model":
        """A new model that goes on from this GPT. `mix` is the share of the old data among the new."""
        return self._after(*_read(data, validation, test, reading), settings, watch)

    def prefer(
        self,
        preferences: File | Iterable[tuple[str, str, str]],
        *,
        reading: ReadOptions | None = None,
        watch: Callable[[Run], None] | None = None,
        **settings: Any,
    ) -> "Model":
        """A new model, tuned by DPO on a file or on (prompt, chosen, rejected) triples."""
        if isinstance(preferences, File):
            source = Source((full_path(preferences),), options=reading or ReadOptions(), prefers=True).stamped()
            return self._after(source.read(), source, settings, watch)
        source = Source((Path("preferences"),), prefers=True)
        return self._after(source.read(tuple(preferable(*each) for each in preferences)), source, settings, watch)

    def _after(self, data: Corpus, source: Source, choices: Choices, watch: Callable[[Run], None] | None) -> "Model":
        run = after(self.run, data, choices, replace(source, parent=Path("model")))
        return Model(_sound(finish(Trainer(run), watch)))

    @property
    def stages(self) -> list["Model"]:
        """The model as each stage left it, where that moment is still kept."""
        return [Model(replace(rewound(self.run, end), recall=None)) for _, end in phase_ends(self.run) if end]

    def score_stages(self) -> list[StageScore]:
        """Each of `stages` on the same held-out text and questions."""
        return stage_scores(self.run)

    def preference_effects(self) -> PreferenceEffects:
        """What its last preferences did to their own replies, and to others."""
        return preference_effects(self.run)

    @property
    def bits_per_character(self) -> float | None:
        """On the text that its last pre-training held out. None if it read no text, or held none out."""
        snapshot = self.run.snapshot
        return bits_per_character(snapshot.network, held_out_text(snapshot.corpus))

    def save(self, path: File, *, replace: bool = False, history: bool = False) -> None:
        """The file holds every exchange. Only with `history` does it keep all earlier moments, however large."""
        require_no_input(full_path(path), replace, [self.run.source])
        share_run(self.run, full_path(path), replace=replace, history=history)


def train(
    data: Data | None = None,
    *,
    validation: File | None = None,
    test: File | None = None,
    reading: ReadOptions | None = None,
    watch: Callable[[Run], None] | None = None,
    **settings: Any,
) -> Model:
    """On files or folders, (question, answer) pairs, or the bundled corpus. `watch` sees the run as it goes."""
    check_choices(settings)
    corpus, source = _read(data, validation, test, reading)
    run = three_stages(settings) if source.is_stages else new_run(corpus, settings, source)
    return Model(_sound(finish(Trainer(run), watch)))


def _read(
    data: Data | None, validation: File | None, test: File | None, reading: ReadOptions | None
) -> tuple[Corpus, Source]:
    options = reading or ReadOptions()
    held_out = [full_path(file) if file else None for file in (validation, test)]
    given: list[Any] = [data] if isinstance(data, File) else list(() if data is None else data)
    if data is None or (given and all(isinstance(each, File) for each in given)):
        source = Source(data_paths(given), held_out[0], held_out[1], options).stamped()
        corpus = source.read()
    else:
        pairs: tuple[Exchange, ...] = tuple(teachable(question, reply) for question, reply in given)
        source = Source((Path("pairs"),), held_out[0], held_out[1], options)
        corpus = source.read(pairs)
    return corpus, source


def load(path: File) -> Model:
    return Model(load_run(full_path(path)))


def _sound(run: Run) -> Run:
    if run.diverged:
        raise divergence(run.snapshot)
    return run
