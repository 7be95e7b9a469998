"""What the Data screen is looking at. Every pass over the corpus is made off the interface thread."""

from dataclasses import dataclass

import numpy as np

from dani_model.arrays import Floats, Ints
from dani_model.data.examples import history_of, question_of
from dani_model.explain.listing import Listing, listing, row_losses
from dani_model.inference.generation import Reply, score_reply
from dani_model.training.snapshots import Snapshot
from dani_tui.session.background import Background, Post, Result
from dani_tui.session.session import Session


@dataclass(frozen=True, eq=False)
class Losses:
    snapshot: Snapshot
    values: Floats


@dataclass(frozen=True, eq=False)
class Table:
    listing: Listing
    losses: Losses | None
    query: str
    lists: dict[str, Ints]  # the matching rows, for each filter


class Browser:
    def __init__(self, post: Post) -> None:
        self.query, self.filter = "", "all"
        self.stopped = False  # the user cancelled the measuring of losses
        self.table: Table | None = None
        self._chosen: tuple[Listing, int] | None = None  # the cursor stays on its row when the order changes
        self._measured: tuple[object, Snapshot] | None = None
        self._listing: Background[Listing] = Background(post)
        self._losses: Background[Losses] = Background(post)
        self._table: Background[Table] = Background(post)
        self._scored: Background[tuple[int, Reply]] = Background(post)

    def update(self, session: Session) -> None:
        corpus, query, self.table = session.snapshot.corpus, self.query, None
        if listed := self._listing.want(corpus, lambda _: listing(corpus)).value:
            losses = self._measure(session).value
            losses = losses if losses and losses.snapshot.corpus is corpus else None
            table = self._table.want(
                (listed, losses, query),
                lambda _: Table(listed, losses, query, listed.select(query, losses.values if losses else None)),
                keep=True,
            ).value
            self.table = table if table and table.listing is listed else None

    def _measure(self, session: Session) -> Result[Losses]:
        """During training only once, as a list that kept changing its order could not be read."""
        subject = session, session.status.serial, session.snapshot.corpus, session.selection.moment
        if self._measured is None or subject != self._measured[0]:
            self.stopped, self._measured = False, (subject, session.snapshot)
        elif not session.status.training:
            self._measured = subject, session.snapshot
        if self.stopped:
            return self._losses.result
        snapshot = self._measured[1]
        return self._losses.want(snapshot, lambda progress: Losses(snapshot, row_losses(snapshot, progress)), keep=True)

    @property
    def progress(self) -> float | None:
        return self._losses.result.progress

    def measure_again(self) -> None:
        self._measured = None

    def interrupt(self) -> bool:
        """Whether losses were being measured. They start again at the next update, unless `stopped` is set."""
        return self._losses.interrupt()

    def rows(self, table: Table) -> Ints:
        return table.lists[self.filter]

    def place(self, table: Table) -> int:
        """Of the cursor, among the rows."""
        if self._chosen is None or self._chosen[0] is not table.listing:
            return 0
        return int(next(iter(np.flatnonzero(self.rows(table) == self._chosen[1])), 0))

    def row(self, table: Table) -> int | None:
        rows = self.rows(table)
        return int(rows[self.place(table)]) if len(rows) else None

    def choose(self, table: Table, row: int) -> None:
        self._chosen = table.listing, row

    def narrow(self, query: str, filter: str) -> None:
        self.query, self.filter, self._chosen = query, filter, None

    @property
    def scored(self) -> tuple[int, Reply] | None:
        """The chosen row and its reply. The last shows until it is ready."""
        return self._scored.value

    def score(self, session: Session) -> None:
        """By the weights that measured the list."""
        table = self.table
        if table is None or (row := self.row(table)) is None:
            return self._scored.cancel()
        snapshot = table.losses.snapshot if table.losses else session.snapshot
        exchange, last = table.listing.examples[row], self._scored.result.key
        self._scored.want(
            (table.listing, row, table.losses),
            lambda _: (row, score_reply(snapshot, question_of(exchange), exchange.text, history=history_of(exchange))),
            keep=isinstance(last, tuple) and last[0] is table.listing,
        )
        return None
