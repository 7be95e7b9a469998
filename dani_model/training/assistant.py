"""The three stages on their bundled data, planned as one run."""

from dataclasses import replace

from dani_model.data.assistant_data import assistant_data
from dani_model.data.generators.stages import Sizes
from dani_model.data.resources import STAGES_NAME
from dani_model.data.source import Source
from dani_model.settings import Choices, check_choices
from dani_model.training.run import Run, new_run
from dani_model.training.stages import moment_at, require_gpt, rewound, with_stage

PRE_TRAINING = {"model": "gpt", "context": 160, "vocabulary": 1000, "epochs": 4, "patience": 0}


def three_stages(choices: Choices, sizes: Sizes | None = None, earlier: Run | None = None) -> Run:
    """`mix` is for fine-tuning and `beta` for the preferences. The other choices are for pre-training.

    An `earlier` run of the same pre-training spares doing that again.
    """
    require_gpt(check_choices({"model": "gpt", **choices}))
    text, exchanges, preferences = assistant_data(sizes)
    first, mix, beta = split_choices(choices)
    if not (
        run := _pre_trained(earlier, first)
        if earlier and earlier.snapshot.corpus.parts[0].train == text.train
        else None
    ):
        run = new_run(text, {**PRE_TRAINING, **first})
    run = with_stage(with_stage(run, exchanges, mix), preferences, beta)
    return replace(run, choices=dict(choices), source=Source((STAGES_NAME,)).stamped(), seconds=0.0, recall=None)


def split_choices(choices: Choices) -> tuple[Choices, Choices, Choices]:
    """Those of each stage."""
    mix, beta = ({name: choices[name]} if name in choices else {} for name in ("mix", "beta"))
    return {name: value for name, value in choices.items() if name not in ("mix", "beta", "model")}, mix, beta


def _pre_trained(run: Run, choices: Choices) -> Run | None:
    moment = moment_at(run, run.snapshot.phases[0].stop)
    return rewound(run, moment) if moment and split_choices(run.choices)[0] == choices else None
