"""Two ways to answer without a network. A network that cannot beat them has not earned its training."""

from collections.abc import Callable, Sequence

from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.evaluation.figures import Figures, figures, flawless, share
from dani_model.evaluation.nearest_question import NearestQuestion
from dani_model.evaluation.scores import whole_replies_right
from dani_model.evaluation.word_counting import WordCounting
from dani_model.training.snapshots import Snapshot

PIECE = 200  # questions looked up between two reports of progress


class Baselines:
    def __init__(
        self,
        snapshot: Snapshot,
        train: Sequence[Exchange],
        keys: list[str],
        batch: Batch,
        advance: Callable[[int], None],
    ) -> None:
        """From the training exchanges, their question keys and their ids. `advance` is told of each one looked up."""
        self._tokenizer, self._train, self._advance = snapshot.vocabulary.tokenizer, train, advance
        self._counting = WordCounting(snapshot.vocabulary, batch)
        self._nearest = None if snapshot.corpus.is_text else NearestQuestion(keys, lambda: advance(0))

    def word_counting(self, keys: list[str], batch: Batch) -> Figures:
        forced = self._counting.teacher_force(batch)
        if self._nearest is None:
            return figures(forced, ())
        written = {key for key, whole in zip(keys, flawless(forced), strict=True) if whole}
        return figures(forced, [key in written for key in keys])

    def nearest_question(self, exchanges: Sequence[Exchange], keys: list[str]) -> Figures | None:
        """It copies a whole reply and gives no probabilities, so it has no loss and no next token."""
        if self._nearest is None:
            self._advance(len(keys))
            return None
        copied: list[str] = []
        for start in range(0, len(keys), PIECE):
            rows = [self._nearest.row(key) for key in keys[start : start + PIECE]]
            copied += ["" if row is None else self._train[row].answer for row in rows]
            self._advance(len(rows))
        split = self._tokenizer.split_reply
        first = [
            reply == answer or split(reply)[:1] == split(answer)[:1]
            for reply, (_, answer) in zip(copied, exchanges, strict=True)
        ]
        return Figures(first_token_accuracy=share(first), exact_reply=share(whole_replies_right(exchanges, copied)))
