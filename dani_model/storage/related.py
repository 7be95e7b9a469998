"""Finding what was taught on some data when it had another name, or other files beside it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dani_model.data.corpus import Corpus
from dani_model.data.resources import BUNDLED_NAME
from dani_model.data.source import fingerprint
from dani_model.messages import DaniError
from dani_model.storage.corrections import answers_in
from dani_model.storage.files import same_file
from dani_model.storage.model_file import load_run
from dani_model.storage.store import Store

SHARED = 0.5  # of an earlier file's questions, for this to be that file renamed and edited


def related_stores(store: Store, corpus: Callable[[], Corpus], root: Path | None) -> list[Store]:
    """Those with taught exchanges that this one lacks, and has not had removed."""
    found = []
    for other in Store.all(root) if store.files else ():
        with suppress(DaniError, OSError):  # a fault in another store is no reason to stop work on this one
            comparable = other.files and other.folder != store.folder and other.is_model == store.is_model
            if comparable and _has_more(store, other) and _is_related(store, corpus, other):
                found.append(other)
    return found


def _has_more(store: Store, other: Store) -> bool:
    return not set(other.taught.read()) <= {*store.taught.read(), *store.taught.removed()}


def _is_related(store: Store, corpus: Callable[[], Corpus], other: Store) -> bool:
    if store.is_model:
        return not other.has_its_files and (other.model == store.model or _had_bytes_of(other, store))
    mine, theirs = ([file for file in each.files if file != BUNDLED_NAME] for each in (store, other))
    if any(same_file(a, b) or a in b.parents or b in a.parents for a in mine for b in theirs):
        return True
    if other.has_its_files:
        return False
    if {file.name for file in mine} & {file.name for file in theirs} or _had_bytes_of(other, store):
        return True
    newest = next(other.runs(), None)
    earlier = answers_in(load_run(newest.path, whole=False).snapshot.corpus).keys() if newest else set()
    return bool(earlier) and len(earlier & answers_in(corpus()).keys()) >= SHARED * len(earlier)


def _had_bytes_of(other: Store, store: Store) -> bool:
    prints = {kept.about.source.fingerprint.partition("-")[0] for kept in other.runs()}
    return fingerprint(store.files[0]) in prints
