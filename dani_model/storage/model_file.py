"""A run as one self-contained file: weights, vocabulary, exchanges, settings, history, timeline and optimizer."""

from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from dani_model.data.examples import Exchange
from dani_model.data.source import Source
from dani_model.messages import DaniError
from dani_model.networks import network_class
from dani_model.networks.layers import Weights
from dani_model.settings import Choices
from dani_model.storage import fields
from dani_model.storage.archive import Archive, open_archive, write_archive
from dani_model.storage.files import atomically, shown
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, Vocabulary
from dani_model.tokenizers.words import Tokenizer, bare
from dani_model.training.history import History
from dani_model.training.optimizers import create_optimizer
from dani_model.training.run import Run
from dani_model.training.snapshots import TIMELINE_MOMENTS, Snapshot

FORMAT, VERSION = "dani-model", 1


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


def save_run(run: Run, path: Path, *, replace: bool = True) -> None:
    newest = run.snapshot
    about = {
        "format": FORMAT,
        "version": VERSION,
        "choices": dict(run.choices),
        "source": fields.source_to(run.source),
        "taught": list(map(tuple, newest.corpus.taught)),
        "finished": run.finished,
        "diverged": run.diverged,
        "epoch": newest.epoch,
        "validation_loss": run.history.validation_loss,
    }
    document = {
        "settings": newest.settings.as_choices(),
        "corpus": fields.corpus_to(newest.corpus),
        "tokens": newest.vocabulary.tokens,
        "outputs": newest.vocabulary.outputs,
        "plan": [asdict(stage) for stage in newest.plan.stages],
        "newest": _moment(newest),
        "timeline": [_moment(snapshot) for snapshot in run.timeline],
        "validation": run.history.validation,
        "seconds": run.seconds,
    }
    moments = {snapshot.step: snapshot.network.weights for snapshot in (*run.timeline, newest)}
    arrays = {f"step-{step}/{name}": array for step, weights in moments.items() for name, array in weights.items()}
    arrays |= {f"optimizer/{name}": array for name, array in run.optimizer_memory.items()}
    with atomically(path, replace=replace) as file:
        write_archive(file, {"about": about, "run": document}, {"losses": run.history.train, **arrays})


def share_run(run: Run, path: Path, *, replace: bool = False) -> None:
    """Saves a copy to give away. It holds every exchange, but not the names of the folders that they were in."""
    save_run(_without_folders(run), path, replace=replace)


def _without_folders(run: Run) -> Run:
    source = run.source
    data, validation, test = (file and Path(file.name) for file in (source.data, source.validation, source.test))
    return replace(run, source=replace(source, data=data, validation=validation, test=test))


def _moment(snapshot: Snapshot) -> dict[str, int]:
    """A vocabulary and the taught exchanges only grow, so their sizes are enough to say what they were."""
    vocabulary, taught = snapshot.vocabulary, snapshot.corpus.taught
    return {"step": snapshot.step, "tokens": len(vocabulary), "outputs": len(vocabulary.outputs), "taught": len(taught)}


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
    about = archive.document("about")
    fields.require(about["format"] == FORMAT)
    if fields.count(about["version"]) > VERSION:
        raise DaniError("{file} was saved by a newer Dani. Update Dani to open it.", file=shown(path))
    fields.settings_from(about["choices"])
    return About(
        choices=dict(about["choices"]),
        source=fields.source_from(about["source"]),
        taught=fields.exchanges_from(about["taught"]),
        finished=bool(about["finished"]),
        diverged=bool(about["diverged"]),
        epoch=fields.number(about["epoch"]),
        validation_loss=None if about["validation_loss"] is None else fields.number(about["validation_loss"]),
    )


def load_run(path: Path, *, whole: bool = True) -> Run:
    """Only a `whole` run has its timeline and optimizer. Any other can answer, but must not be trained or saved."""
    with open_archive(path) as archive:
        about, document = _about(archive, path), archive.document("run")
        settings = fields.settings_from(document["settings"])
        corpus = fields.corpus_from(document["corpus"], about.taught)
        plan = fields.plan_from(document["plan"], settings, corpus)
        tokens, outputs = tuple(document["tokens"]), tuple(document["outputs"])
        fields.require(tokens[: len(CONTROL_TOKENS)] == CONTROL_TOKENS and all(fields.texts(map(bare, tokens))))
        fields.require(outputs[0] == END and len(set(tokens)) == len(tokens) and len(set(outputs)) == len(outputs))
        kind = network_class(settings.model)

        @cache
        def vocabulary(size: int, output_size: int) -> Vocabulary:
            ids = tuple(fields.count(id_, size - 1) for id_ in outputs[:output_size])
            fields.require(size <= len(tokens) and len(ids) == output_size and min(ids) == END)
            return Vocabulary(Tokenizer(letters=settings.tokens == "letters"), tokens[:size], ids)

        corpus_with = cache(lambda taught: corpus.with_taught(corpus.taught[:taught]))

        def snapshot(moment: Any) -> Snapshot:
            step, *sizes, taught = (fields.count(moment[name]) for name in ("step", "tokens", "outputs", "taught"))
            fields.require(step <= plan.steps and taught <= len(corpus.taught))
            words = vocabulary(*sizes)
            shapes = kind.shapes(settings, words)
            weights = {name: archive.array(f"step-{step}/{name}", shape) for name, shape in shapes.items()}
            return Snapshot(kind(settings, words, weights), corpus_with(taught), plan, step)

        newest = snapshot(document["newest"])
        fields.require(newest.corpus.taught == about.taught)
        fields.require(about.finished == (newest.step == plan.steps and not about.diverged))
        moments = document["timeline"] if whole else []
        fields.require(len({moment["step"] for moment in moments}) == len(moments) <= TIMELINE_MOMENTS)
        timeline = tuple(newest if moment == document["newest"] else snapshot(moment) for moment in moments)
        memory = _optimizer_memory(archive, newest) if whole and archive.names("optimizer") else {}
        validation = tuple((fields.count(step), fields.number(loss)) for step, loss in document["validation"])
        history = History(archive.array("losses", (-1,)), validation)
        seconds = fields.number(document["seconds"])
        return Run(newest, about.choices, about.source, history, timeline, memory, seconds, about.diverged)


def _optimizer_memory(archive: Archive, newest: Snapshot) -> Weights:
    blank = create_optimizer(newest.settings, newest.network.weights).memory
    return {name: archive.array(f"optimizer/{name}", zeros.shape) for name, zeros in blank.items()}
