"""The tab that walks over one head's attention matrix."""

from dani_model.explain.attention import Matrix, attention_matrix
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.screens.lab.inspector.attention import HeadTab
from dani_tui.screens.lab.inspector.context import token_labels
from dani_tui.screens.lab.inspector.matrix_view import matrix_view
from dani_tui.session.background import Background
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import t
from dani_tui.views.waiting import waiting


class MatrixTab(HeadTab):
    TITLE = Note("Matrix")
    SUMMARY = Note("Token by token, with q·k worked out")
    ABOUT = Note(
        "One head's attention matrix. Each row is a token that looks, each column a token looked at, and each cell a "
        "percentage. ░ is the mask: what a token may not see, such as those that come after it. For the chosen cell, "
        "the row's query (q) and the column's key (k) are multiplied number by number and added up, then divided by "
        "the root of their length. Softmax turns the scores of the row into shares."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._matrix: Background[tuple[int, Matrix]] = Background(session.post)
        self._token: object = None  # the prediction whose matrix the cursor is in
        self._row: int | None = None  # until it is moved, the last
        self._column: int | None = None  # likewise, the strongest of the row

    def update(self, seen: Inspection) -> None:
        super().update(seen)
        unit, token = self.unit(seen), (seen.prediction.reply.prompt.tokens, seen.prediction.index)
        if not (same := token == self._token):
            self._token, self._row, self._column = token, None, None
        self._matrix.want((seen, unit), lambda _: (unit, attention_matrix(seen.prediction, unit)), keep=same)

    def _cursor(self, matrix: Matrix) -> tuple[int, int]:
        row = matrix.rows[-1] if self._row is None else self._row
        return row, matrix.strongest(row) if self._column is None else self._column

    def state(self, seen: Inspection) -> object:
        return self._matrix.result, self._row, self._column

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        if self._matrix.value is None:
            return Drawing(waiting(self._matrix.result, width))
        unit, matrix = self._matrix.value
        head, labels = seen.source.network.units[unit], token_labels(seen.prediction)
        return Drawing(matrix_view(matrix, head, labels, *self._cursor(matrix), width, height))

    def point(self, row: int, column: int) -> None:
        self._row, self._column = row, column

    def _step(self, key: str) -> None:
        if self._matrix.value:
            matrix = self._matrix.value[1]
            row, column = self._cursor(matrix)
            if key in ("up", "down"):
                self._row = max(matrix.rows[0], min(matrix.rows[-1], row + direction(key)))
            else:
                self._column = max(0, min(matrix.rows[-1], column + direction(key)))

    def _to_strongest(self, _: str) -> None:
        self._column = None

    def shortcuts(self) -> list[Key]:
        return [
            Key("up down left right", "↑↓←→", t("cell"), self._step),
            Key("space", t("Space"), t("head"), lambda _: self.turn(heads=1)),
            Key("enter", "Enter", t("strongest"), self._to_strongest),
            self.layer_key(),
        ]
