"""Adding a stage to a run: new data to imitate, preferences, or more epochs. And going back to an earlier moment."""

from dataclasses import replace

from dani_model.data.conversations import suited
from dani_model.data.corpus import Corpus
from dani_model.data.examples import exchanges_in
from dani_model.data.remarks import Remark
from dani_model.data.source import Source
from dani_model.messages import DaniError
from dani_model.networks.protocol import Network
from dani_model.registry import NETWORKS
from dani_model.settings import Choices, Settings, check_choices
from dani_model.training.batches import feed_of, steps_per_epoch
from dani_model.training.plan import Plan
from dani_model.training.preference import encode_pairs
from dani_model.training.preparation import encode_corpus, with_new_data
from dani_model.training.run import Run, check_memory
from dani_model.training.snapshots import Phase, Snapshot
from dani_model.training.stage_presets import fine_tuning_defaults, preference_defaults

CHANGEABLE = ("epochs", "rate", "batch", "weight_decay", "seed", "patience", "mix", "beta", "conversations")
MOST_PARTS = 32


def last_part(snapshot: Snapshot) -> Corpus:
    """The corpus once every planned stage has brought its data."""
    return (snapshot.plan.to_come(snapshot.step) or [snapshot.corpus])[-1]


def moment_at(run: Run, step: int) -> Snapshot | None:
    return next((each for each in (run.snapshot, *run.timeline) if each.step == step), None)


def phase_ends(run: Run) -> list[tuple[Phase, Snapshot | None]]:
    """Each phase that has begun, with its last weights if they are kept."""
    now = run.snapshot
    begun = (phase for phase in now.phases if phase.opening.start < max(1, now.step))
    return [(phase, moment_at(run, min(phase.stop, now.step))) for phase in begun]


def rewound(run: Run, moment: Snapshot) -> Run:
    """The run as if it had ended there. It has lost the optimizer's memory."""
    moment = replace(moment, plan=run.snapshot.plan.cut(moment.step))
    timeline = (*(each for each in run.timeline if each.step < moment.step), moment)
    history = run.history.until(moment.step)
    return replace(run, snapshot=moment, history=history, timeline=timeline, optimizer_memory={}, diverged=False)


def require_gpt(settings: Settings) -> None:
    if settings.model != "gpt":
        raise DaniError(
            "Only a GPT can go on to a new stage, and this is the {model} network. Train a GPT first.",
            model=NETWORKS[settings.model].title,
            remedy="model",
        )


def after(parent: Run, data: Corpus, choices: Choices, source: Source | None = None) -> Run:
    """A new run that begins where `parent` stands, and holds all of it."""
    require_gpt(parent.snapshot.settings)
    if not parent.snapshot.step:
        raise DaniError("That model is untrained, so there is nothing to go on from.")
    run = with_stage(rewound(parent, parent.snapshot), data, choices)
    return replace(run, choices=dict(choices), source=source or Source(), seconds=0.0, recall=None)


def with_stage(run: Run, data: Corpus, choices: Choices) -> Run:
    """Plans a stage on that data, after those planned. It keeps the network and its tokenizer."""
    snapshot, before = run.snapshot, last_part(run.snapshot)
    changes = _changes(snapshot.settings, choices, data.is_preferences)
    if len(before.parts) >= MOST_PARTS:
        raise DaniError("A model can have {limit} stages at most.", limit=MOST_PARTS)
    if data.is_preferences and before.is_text:
        raise DaniError("This model continues text, so it has no replies to choose between. Fine-tune it first.")
    corpus = before.followed_by(suited(data, changes.get("conversations", Settings.conversations)))
    if data.is_preferences:
        rows = tuple(range(corpus.first_row, len(corpus.train)))
        plan = _preferring(snapshot.plan, corpus, rows, snapshot.network, changes, adds=corpus)
    else:
        plan = _imitating(snapshot.plan, corpus, snapshot.network, changes)
    return replace(run, snapshot=replace(snapshot, plan=plan))


def with_choices(plan: Plan, corpus: Corpus, network: Network) -> Plan:
    """With a stage for the taught preferences that have had none, if there are any."""
    done = {row for stage in plan.stages for row in stage.preferred}
    taught = enumerate(corpus.taught, len(corpus.train))
    rows = tuple(row for row, each in taught if each.rejected and row not in done)
    return _preferring(plan, corpus, rows, network, {}) if rows else plan


def epochs_planned(plan: Plan, known: Snapshot, taught: int, epochs: int, pace: float) -> Plan:
    """With more epochs of the stage that brought the newest data. `known` may lack the last exchanges taught."""
    first, per_epoch = plan.last_opening, plan.last_opening.steps_per_epoch
    if not (first.preferred or plan.to_come(known.step)):
        sequences = feed_of(known.corpus, known.examples, known.network).sequences + taught - len(known.corpus.taught)
        per_epoch = steps_per_epoch(sequences, first.settings(known.settings).batch)
    return plan.then(epochs * per_epoch, per_epoch, taught, pace=pace, changes=first.changes, preferred=first.preferred)


def _changes(settings: Settings, choices: Choices, preferring: bool) -> Choices:
    check_choices({"model": settings.model, **choices})
    for name, value in choices.items():
        if name not in CHANGEABLE and value != getattr(settings, name):
            raise DaniError("A new stage keeps the model's network and tokenizer, so {name} cannot change.", name=name)
    if "beta" in choices and not preferring:
        raise DaniError("{name} goes only with preferences.", name="beta")
    return {name: value for name, value in choices.items() if name in CHANGEABLE}


def _imitating(plan: Plan, corpus: Corpus, network: Network, chosen: Choices) -> Plan:
    model, template = network.settings, network.template
    vocabulary = with_new_data(network.vocabulary, template, corpus, model.vocabulary)
    examples = encode_corpus(corpus, template, vocabulary, model.context)
    feed = feed_of(corpus, examples, network)
    text = not exchanges_in(corpus.train[-1:])
    changes = {**fine_tuning_defaults(model, chosen, feed.sequences, feed.tokens, text), **chosen}
    settings = replace(model, **changes)
    check_memory(type(network), settings, vocabulary, examples)
    if not text and (long := int((examples.lengths[corpus.first_row :] > model.context + 1).sum())):
        corpus = replace(corpus, limits=(Remark.BEYOND_CONTEXT(count=long, limit=model.context),))
    per_epoch = steps_per_epoch(feed.sequences, settings.batch)
    length = settings.epochs * per_epoch
    return plan.then(length, per_epoch, 0, adds=corpus, changes=tuple(changes.items()), restarts=True)


def _preferring(
    plan: Plan, corpus: Corpus, rows: tuple[int, ...], network: Network, chosen: Choices, adds: Corpus | None = None
) -> Plan:
    tokens = int(encode_pairs(exchanges_in(corpus.examples[row] for row in rows), network).lengths.sum())
    changes = {**preference_defaults(network.settings, chosen, len(rows), tokens), **chosen}
    per_epoch = steps_per_epoch(len(rows), changes["batch"])
    length, taught = changes["epochs"] * per_epoch, len(corpus.taught)
    return plan.then(
        length,
        per_epoch,
        taught,
        adds=adds,
        changes=tuple(changes.items()),
        restarts=True,
        preferred=rows,
        chosen=not adds,
    )
