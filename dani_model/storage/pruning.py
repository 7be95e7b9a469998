"""Which runs go when a store is full: those that are quickest to train again, for the room that they free."""

import time
from contextlib import suppress
from pathlib import Path

from dani_model.messages import Note
from dani_model.storage.files import PARTIAL
from dani_model.storage.store import KeptRun, Store

KEPT_BYTES = 500_000_000
PRUNED_TO = 0.8  # of that, so that the next saves need remove nothing
ABANDONED_AFTER = 600  # seconds


def prune(store: Store, saved: Path) -> list[Note]:
    """Returns a note for each run that went."""
    _clear_partial_files(store)
    sizes = {path: _size(path) for path in store.folder.glob("runs/*.npz")}
    if sum(sizes.values()) <= KEPT_BYTES:
        return []
    runs = [kept for kept in store.runs() if sizes.get(kept.path)]
    needed = {saved, *_in_use(runs)}
    spare, notes = [kept for kept in reversed(runs) if kept.path not in needed], []
    while spare and sum(sizes[kept.path] for kept in runs) > PRUNED_TO * KEPT_BYTES:
        cheapest = min(spare, key=lambda kept: _cost(kept, runs) / sizes[kept.path])
        spare.remove(cheapest)
        with suppress(OSError):
            cheapest.path.unlink()
            notes.append(_went(cheapest, _cost(cheapest, runs)))
            runs.remove(cheapest)
    return notes


def _in_use(runs: list[KeptRun]) -> list[Path]:
    """For each network, the run that answers and any that waits to be resumed."""
    chosen = [kept for kept in reversed(runs) if kept.kind != "interim" and not kept.about.diverged]
    newest = {kept.model: kept.path for kept in chosen}
    return [*newest.values(), *{kept.model: kept.path for kept in chosen if kept.about.finished}.values()]


def _cost(kept: KeptRun, runs: list[KeptRun]) -> float:
    """The seconds that it holds beyond any other run that it could be made from."""
    about = kept.about
    if about.diverged:
        return 0.0
    earlier = (
        other.effort.seconds
        for other in runs
        if other is not kept
        and not other.about.diverged
        and (other.about.choices, other.about.source) == (about.choices, about.source)
        and other.about.taught == about.taught[: len(other.about.taught)]
        and other.about.epoch <= about.epoch
    )
    return max(0.0, kept.effort.seconds - max(earlier, default=0.0))


def _went(kept: KeptRun, seconds: float) -> Note:
    return Note(
        "To keep this data's runs within {limit} MB, Dani removed the {model} run of {date}"
        " (epoch {epoch:,.0f}; {seconds:,.0f} s to train again).",
        limit=KEPT_BYTES // 1_000_000,
        model=kept.model,
        date=f"{kept.made:%Y-%m-%d %H:%M}",
        epoch=kept.about.epoch,
        seconds=seconds,
    )


def _size(path: Path) -> int:
    with suppress(OSError):  # another copy of Dani may have just removed it
        return path.stat().st_size
    return 0


def _clear_partial_files(store: Store) -> None:
    """A killed process leaves one."""
    for partial in store.folder.rglob(f"*{PARTIAL}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_AFTER:
                partial.unlink()
