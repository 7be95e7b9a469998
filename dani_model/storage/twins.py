"""Two runs that differ in one thing, and in nothing else."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dani_model.data.corpus import Corpus
from dani_model.data.readers import read
from dani_model.messages import DaniError
from dani_model.settings import Choices, Settings, check_choices
from dani_model.storage.active_run import ActiveRun
from dani_model.storage.library import Library
from dani_model.text import clean
from dani_model.training.run import Run, new_run

type Data = Path | Literal["half"]


@dataclass(frozen=True)
class Change:
    """How a twin differs: in a setting, or, when that is "data", in the exchanges that it learns from."""

    setting: str
    value: Any
    shared: Choices = field(default_factory=dict)  # settings that both take in place of the original's

    def choices(self, settings: Settings) -> tuple[Choices, Choices]:
        """Of the control and of the twin. Every setting is spelt out, as a default would follow the change."""
        control = {**settings.as_choices(), **self.shared}
        twin = control if self.setting == "data" else {**control, self.setting: self.value}
        for choices in (control, twin):
            check_choices(choices)
        if self.setting != "data" and twin == control:
            raise DaniError("That is the value that it has now. Give the twin another.")
        return control, twin


def is_control(run: Run, choices: Choices) -> bool:
    """Whether training from these choices would only repeat the run. One extended or taught since went another way."""
    return run.finished and len(run.snapshot.plan.stages) == 1 and run.snapshot.settings.as_choices() == choices


def with_data(corpus: Corpus, data: Data) -> Corpus:
    """Other exchanges to learn from, and the same ones held out. None of those is let into training."""
    if data == "half":
        if len(corpus.train) < 2:
            raise DaniError("One exchange cannot be halved.")
        rows = np.random.default_rng(0).permutation(len(corpus.train))[: len(corpus.train) // 2]
        return replace(corpus, train=tuple(corpus.train[row] for row in sorted(rows.tolist())))
    held_out = {each.key for each in (*corpus.validation, *corpus.test)}
    train = tuple(each for each in read(data).examples if each.key not in held_out)
    if not train:
        raise DaniError("Every exchange in that file is held out here, so none is left to train on.")
    other = replace(corpus, name=clean(data.name), train=train, bundled=False)
    if other.is_text != corpus.is_text:
        raise DaniError("Plain text cannot be compared with questions and answers. Choose a file of the same kind.")
    return other


@dataclass(frozen=True, kw_only=True)
class ScratchLibrary(Library):
    """Trains on a corpus in memory and keeps nothing, so no experiment can take the place of a user's run."""

    given: Corpus
    data: Data | None = None

    def fresh(self, choices: Choices, *, as_given: bool = False) -> ActiveRun:
        given = self.given.imitated.alone
        return ActiveRun(new_run(with_data(given, self.data) if self.data else given, choices), None)
