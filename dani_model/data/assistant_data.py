"""The bundled data of the three stages, as three corpora."""

from dataclasses import replace
from functools import lru_cache

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.generators import stages
from dani_model.data.generators.stages import Sizes
from dani_model.data.readers import ReadOptions
from dani_model.data.readers.collector import Collector
from dani_model.data.readers.plain import read_prose
from dani_model.data.resources import STAGES_NAME
from dani_model.data.splits import hold_out


def assistant_data(sizes: Sizes | None = None) -> tuple[Corpus, Corpus, Corpus]:
    """A text to pre-train on, exchanges to fine-tune on, and preferences."""
    return _generated(sizes or stages.FULL)


def running_text(name: str, text: str) -> Corpus:
    read_prose(text, out := Collector(ReadOptions()))
    train, validation, note = hold_out(out.reading().examples)
    return Corpus(name, train, validation, notes=(note,))


@lru_cache(maxsize=1)
def _generated(sizes: Sizes) -> tuple[Corpus, Corpus, Corpus]:
    text = running_text(STAGES_NAME.name, stages.pretraining_text(sizes))
    # The held-out questions are about facts that were only read. Either manner is right.
    validation, test = (
        tuple(
            replace(case, answer=answer)
            for case in stages.fact_cases(split, sizes)
            for answer in (case.answer, stages.warm(case.answer))
        )
        for split in ("validation", "test")
    )
    exchanges = Corpus(text.name, tuple(stages.fine_tuning(sizes)), validation, test)
    preferences = (Exchange(prompt, chosen, rejected=other) for prompt, chosen, other in stages.preferences(sizes))
    return text, exchanges, Corpus(text.name, tuple(preferences))
