"""Every exchange of a corpus in one list: its split, its faults, and how hard a model finds it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.audit import Kind, Place, audit
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Example, question_of
from dani_model.data.postings import Searchable
from dani_model.networks.loss import teacher_force
from dani_model.text import clean, fold
from dani_model.training.preparation import encode
from dani_model.training.snapshots import Snapshot

SPLITS = ("train", "validation", "test", "taught", "overruled")  # teaching overrules a row, or ends its being held out


@dataclass(frozen=True, eq=False)
class Listing:
    """A row is a place in `examples`: those learnt from, then the validation split, then the test split."""

    corpus: Corpus
    examples: tuple[Example, ...]
    splits: Ints  # (rows,) places in SPLITS
    faults: dict[Kind, Ints]  # (rows,) for each kind, the number of the group that shares the fault, or −1
    texts: Searchable

    def split(self, row: int) -> str:
        return SPLITS[int(self.splits[row])]

    def faults_of(self, row: int) -> list[Kind]:
        return [kind for kind, groups in self.faults.items() if groups[row] >= 0]

    def fellows(self, row: int, kind: Kind) -> Ints:
        """The other rows that have this fault with it."""
        rows = np.flatnonzero(self.faults[kind] == self.faults[kind][row])
        return np.delete(rows, rows == row)

    def select(self, query: str, losses: Floats | None) -> dict[str, Ints]:
        """The rows with every word of the query, under "all" and under each split and fault.

        They come hardest first once there are losses, but rows that share a fault stay together.
        """
        rows = np.array(self.texts.rows_with(fold(clean(query)).split()), np.intp)
        if losses is not None:
            rows = rows[np.argsort(-losses[rows], kind="stable")]
        lists: dict[str, Ints] = {"all": rows}
        lists |= {split: rows[self.splits[rows] == place] for place, split in enumerate(SPLITS)}
        for kind, groups in self.faults.items():
            faulty = rows[groups[rows] >= 0]
            _, firsts, members = np.unique(groups[faulty], return_index=True, return_inverse=True)
            lists[kind] = faulty[np.argsort(firsts[members], kind="stable")]
        return lists


def listing(corpus: Corpus) -> Listing:
    examples, learnt = corpus.examples + corpus.validation + corpus.test, len(corpus.examples)
    sizes = {"train": corpus.train, "taught": corpus.taught, "validation": corpus.validation, "test": corpus.test}
    splits = np.repeat([SPLITS.index(split) for split in sizes], [len(each) for each in sizes.values()])
    if corpus.taught:
        held_out = enumerate(examples[learnt:], learnt)
        settled = [row for row, each in held_out if corpus.taught_answer(each) is not None]
        splits[[*corpus.overruled, *settled]] = SPLITS.index("overruled")
    starts, found = {"train": 0, "validation": learnt, "test": learnt + len(corpus.validation)}, audit(corpus)

    def numbered(groups: tuple[tuple[Place, ...], ...]) -> Ints:
        numbers = np.full(len(examples), -1)
        for number, group in enumerate(groups):
            numbers[[starts[split] + row for split, row in group]] = number
        return numbers

    faults: dict[Kind, Ints] = {
        "duplicate": numbered(found.duplicates),
        "conflict": numbered(found.conflicts),
        "leak": numbered(found.leaks),
    }
    texts = Searchable(f"{question_of(each)} {each.text} {each.origin}" for each in examples)
    return Listing(corpus, examples, splits, faults, texts)


def row_losses(snapshot: Snapshot, progress: Callable[[float], None] = lambda _: None) -> Floats:
    """(rows,) the mean loss of each reply's tokens, leaving out any that the network cannot say."""
    corpus = snapshot.corpus
    held_out = encode(corpus.validation + corpus.test, snapshot.network)
    losses, done = [], 0
    for batch in (snapshot.examples, held_out):
        for rows, chunk in batch.chunks():
            losses.append(teacher_force(snapshot.network, chunk).loss_by_exchange())
            done += len(rows)
            progress(done / (len(corpus.examples) + len(held_out)))
    return np.concatenate(losses)
