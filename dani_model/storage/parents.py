"""Runs that go on from a saved model, and those of the three bundled stages."""

__lazy_modules__ = ["dani_model.training.assistant", "dani_model.training.stages"]

import os
from contextlib import suppress

from dani_model.data.corpus import Corpus
from dani_model.data.source import Source
from dani_model.messages import DaniError
from dani_model.settings import Choices
from dani_model.storage.files import shown
from dani_model.storage.model_file import load_run
from dani_model.storage.store import Store
from dani_model.training.assistant import split_choices, three_stages
from dani_model.training.run import Run
from dani_model.training.stages import after


def staged_run(corpus: Corpus, choices: Choices, source: Source, store: Store) -> Run:
    """The new run holds all of its parent, so the parent's file is needed only to begin the stage anew."""
    if source.parent is None:
        for kept in store.runs():
            if split_choices(kept.about.choices)[0] == split_choices(choices)[0] and kept.about.choices != choices:
                with suppress(DaniError):
                    return three_stages(choices, earlier=load_run(kept.path))
        return three_stages(choices)
    if not os.path.lexists(source.parent):
        for kept in store.runs():
            if kept.about.source.parent == source.parent:
                raise DaniError(
                    "This stage began from {parent}, which has gone, so it cannot be trained anew. "
                    "Put that file back, or open the last run: {file}",
                    parent=shown(source.parent),
                    file=shown(kept.path),
                )
    if not source.data:  # it is not to take the place of the bundled corpus's default model
        choices = {**choices, "model": "gpt"}
    return after(load_run(source.parent), corpus, choices, source)
