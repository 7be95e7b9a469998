"""A plan to its stored form and back. A stage that brought data of its own is stored with it."""

import math
from collections.abc import Sequence

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in, is_preference
from dani_model.settings import Settings
from dani_model.storage.fields import corpus_from, corpus_to, examples_from, exchange_to, require, settings_from
from dani_model.storage.schema import StoredStage
from dani_model.training.plan import Plan, Stage
from dani_model.training.stages import CHANGEABLE, MOST_PARTS

_AS_THEY_ARE = [name for name in StoredStage.__struct_fields__ if name not in ("adds", "taught_before", "changes")]


def plan_to(plan: Plan) -> list[StoredStage]:
    return [
        StoredStage(
            **{name: getattr(stage, name) for name in _AS_THEY_ARE},
            adds=corpus_to(stage.adds.alone) if stage.adds else None,
            taught_before=[exchange_to(each) for each in stage.adds.parts[-2].taught] if stage.adds else [],
            changes=dict(stage.changes),
        )
        for stage in plan.stages
    ]


def plan_from(
    stored: Sequence[StoredStage], first: Corpus, taught: tuple[Exchange, ...], settings: Settings
) -> tuple[Plan, tuple[Corpus, ...]]:
    """The plan, and the corpus as each stage's data left it, with all that was taught on it. `taught` is the last's."""
    require(sum(each.adds is not None for each in stored) < MOST_PARTS)
    require(not (stored[0].drilled or stored[0].preferred or stored[0].adds))
    corpus, stages = first, []
    for each in stored:
        require(each.changes.keys() <= set(CHANGEABLE))
        settings_from({"model": settings.model, **each.changes})
        if each.adds:
            before = corpus.with_taught(exchanges_in(examples_from(each.taught_before)))
            corpus = before.followed_by(corpus_from(each.adds, ()))
        kept = {name: getattr(each, name) for name in _AS_THEY_ARE}
        stages.append(Stage(**kept, adds=corpus if each.adds else None, changes=tuple(each.changes.items())))
    plan, parts = Plan(tuple(stages)), corpus.with_taught(taught).parts
    stop, later = 0, iter(parts[1:])
    corpus = parts[0]
    for stage in stages:
        corpus = next(later) if stage.adds else corpus
        require(stop == stage.start < stage.stop <= stage.start + stage.length)
        require(max(stage.drilled, default=-1) < stage.taught <= len(corpus.taught))
        require(all(row < len(corpus.train) + stage.taught for row in stage.preferred))
        require(all(is_preference(corpus.examples[row]) for row in stage.preferred))
        require(not stage.preferred or stage.steps_per_epoch <= len(stage.preferred))
        require(len(stage.reference) in (0, 2 * len(stage.preferred)) and all(map(math.isfinite, stage.reference)))
        stop = stage.stop
    return plan, parts
