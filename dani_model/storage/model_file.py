"""A run as one self-contained file: weights, vocabulary, exchanges, settings, history, timeline and optimizer."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from dani_model.data.corpus import TYPICAL, Corpus
from dani_model.data.deferred import Deferred
from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.source import Source
from dani_model.messages import DaniError
from dani_model.networks.layers import Weights
from dani_model.networks.protocol import Network
from dani_model.registry import network_class, tokenizer_class
from dani_model.settings import Choices
from dani_model.storage import fields
from dani_model.storage.archive import Archive, open_archive, write_archive
from dani_model.storage.files import atomically, shown
from dani_model.storage.plans import plan_from, plan_to
from dani_model.storage.schema import VERSION, Header, StoredAbout, StoredExamples, StoredMoment, StoredRun
from dani_model.tokenizers.vocabulary import Vocabulary
from dani_model.training.history import History
from dani_model.training.optimizers import create_optimizer
from dani_model.training.run import Run
from dani_model.training.snapshots import TIMELINE_MOMENTS, Snapshot
from dani_model.training.stages import last_part


@dataclass(frozen=True)
class About:
    """What a model file says of itself. It is small, so that runs can be listed without being loaded."""

    choices: Choices
    source: Source
    taught: tuple[Exchange, ...]
    finished: bool
    diverged: bool
    epoch: float
    validation_loss: float | None
    seconds: float | None = None  # spent training; version 1 does not say


def save_run(run: Run, path: Path, *, replace: bool = True) -> None:
    newest = run.snapshot
    corpus, rest = _parted(newest.corpus.parts[0])
    about = StoredAbout(
        format="dani-model",
        version=VERSION,
        choices=dict(run.choices),
        source=fields.source_to(run.source),
        taught=[fields.exchange_to(each) for each in last_part(newest).taught],
        finished=run.finished,
        diverged=run.diverged,
        epoch=newest.epoch,
        validation_loss=run.history.validation_loss,
        seconds=run.seconds,
    )
    document = StoredRun(
        settings=newest.settings.as_choices(),
        corpus=fields.corpus_to(corpus),
        tokens=newest.vocabulary.tokens,
        outputs=newest.vocabulary.outputs,
        plan=plan_to(newest.plan),
        newest=_moment(newest),
        timeline=[_moment(snapshot) for snapshot in run.timeline],
        validation=run.history.validation,
        deferred=len(rest),
        skills=dict(run.history.skills),
        seconds=run.seconds,
        tokenizer=newest.tokenizer.state(),
        measured=run.history.measured,
        recall=run.recall,
    )
    moments = {snapshot.step: snapshot.network.weights for snapshot in (*run.timeline, newest)}
    arrays = {f"step-{step}/{name}": array for step, weights in moments.items() for name, array in weights.items()}
    arrays |= {f"optimizer/{name}": array for name, array in run.optimizer_memory.items()}
    documents = {"about": about, "run": document, **({"deferred": rest} if rest else {})}
    with atomically(path, replace=replace) as file:
        write_archive(file, documents, {"losses": run.history.train, **arrays})


def _parted(corpus: Corpus) -> tuple[Corpus, StoredExamples]:
    """Answering needs only the first of the generated conversations, and reading the rest takes most of a second."""
    if not corpus.generated or len(corpus.train) <= TYPICAL:
        return corpus, []
    return replace(corpus, train=corpus.train[:TYPICAL]), fields.corpus_to(
        replace(corpus, train=corpus.train[TYPICAL:])
    ).train


def _rejoined(corpus: Corpus, count: int, archive: Archive) -> Corpus:
    def checked(rest: StoredExamples) -> tuple[Example, ...]:
        fields.require(len(rest) == count)
        return fields.examples_from(rest)

    read = archive.later("deferred", StoredExamples, checked)
    return replace(corpus, train=Deferred(tuple(corpus.train), len(corpus.train) + count, read))


def _moment(snapshot: Snapshot) -> StoredMoment:
    vocabulary = snapshot.vocabulary
    return StoredMoment(snapshot.step, len(vocabulary), len(vocabulary.outputs), len(snapshot.corpus.taught))


def is_model(path: Path) -> bool:
    try:
        read_about(path)
    except DaniError:
        return False
    return True


def read_about(path: Path) -> About:
    with open_archive(path) as archive:
        return _about(archive, path)


def _about(archive: Archive, path: Path) -> About:
    if archive.document("about", Header).version > VERSION:
        raise DaniError("{file} was saved by a newer Dani. Update Dani to open it.", file=shown(path))
    about = archive.document("about", StoredAbout)
    fields.settings_from(about.choices)
    source, taught = fields.source_from(about.source), exchanges_in(fields.examples_from(about.taught))
    return About(
        about.choices, source, taught, about.finished, about.diverged, about.epoch, about.validation_loss, about.seconds
    )


def load_run(path: Path, *, whole: bool = True) -> Run:
    """Only a `whole` run has its timeline and optimizer. Any other can answer, but must not be trained or saved."""
    with open_archive(path) as archive:
        about, stored = _about(archive, path), archive.document("run", StoredRun)
        settings = fields.settings_from(stored.settings)
        corpus = fields.corpus_from(stored.corpus, ())
        corpus = _rejoined(corpus, stored.deferred, archive) if stored.deferred else corpus
        plan, parts = plan_from(stored.plan, corpus, about.taught, settings)
        kind: type[Network] = network_class(settings.model)
        first = kind.template.first_vocabulary(tokenizer_class(settings.tokens).restore(stored.tokenizer))
        fields.require_text(spellings := list(map(first.tokenizer.spell, stored.tokens)))
        fields.require(all(spellings) and all(len(set(each)) == len(each) for each in (stored.tokens, stored.outputs)))

        @cache
        def vocabulary(size: int, output_size: int) -> Vocabulary:
            tokens, outputs = stored.tokens[:size], stored.outputs[:output_size]
            fields.require(tokens[: len(first)] == first.tokens and outputs[: len(first.outputs)] == first.outputs)
            fields.require(max(outputs) < size == len(tokens) and len(outputs) == output_size)
            return replace(first, tokens=tokens, outputs=outputs)

        corpus_with = cache(lambda part, taught: part.with_taught(part.taught[:taught]))

        @cache
        def snapshot(moment: StoredMoment) -> Snapshot:
            part = parts[-1 - len(plan.to_come(moment.step))]
            fields.require(moment.step <= plan.steps and moment.taught <= len(part.taught))
            words = vocabulary(moment.tokens, moment.outputs)
            shapes = kind.shapes(settings, words)
            weights = {name: archive.array(f"step-{moment.step}/{name}", shape) for name, shape in shapes.items()}
            return Snapshot.of(kind(settings, words, weights), corpus_with(part, moment.taught), plan, moment.step)

        newest = snapshot(stored.newest)
        fields.require(last_part(newest).taught == about.taught)
        fields.require(about.finished == (newest.step == plan.steps and not about.diverged))
        moments = stored.timeline if whole else []
        fields.require(len({moment.step for moment in moments}) == len(moments) <= TIMELINE_MOMENTS)
        timeline = tuple(map(snapshot, moments))
        memory = _optimizer_memory(archive, newest) if whole and archive.names("optimizer") else {}
        fields.require(all(len(shares) == len(stored.validation) for shares in stored.skills.values()))
        history = History(archive.array("losses", (-1,)), stored.validation, stored.skills, stored.measured)
        if recall := stored.recall:
            fields.require(0 <= recall.right <= recall.asked > 0 and (recall.enough or bool(recall.missed)))
            fields.require_text(list(recall.missed))
        return Run(
            newest, about.choices, about.source, history, timeline, memory, stored.seconds, about.diverged, recall
        )


def _optimizer_memory(archive: Archive, newest: Snapshot) -> Weights:
    blank = create_optimizer(newest.settings, newest.network.weights).memory
    return {name: archive.array(f"optimizer/{name}", zeros.shape) for name, zeros in blank.items()}
