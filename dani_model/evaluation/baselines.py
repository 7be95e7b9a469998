"""Two ways to answer without a network. A network that cannot beat them has not earned its training."""

from collections.abc import Callable, Sequence
from itertools import batched

from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.data.sequences import Batch
from dani_model.evaluation.bits import with_bits
from dani_model.evaluation.figures import Figures, figures, share
from dani_model.evaluation.nearest_question import NearestQuestion
from dani_model.evaluation.scores import whole_replies_right
from dani_model.evaluation.word_counting import WordCounting
from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.words import question_key

PIECE = 200  # questions looked up between two reports of progress


class Baselines:
    def __init__(
        self, model: LanguageModel, exchanges: Sequence[Exchange], batch: Batch, advance: Callable[[int], None]
    ) -> None:
        """From the training exchanges, and the ids of all the examples. `advance` is told of each one looked up."""
        self._tokenizer, self._train, self._advance = model.tokenizer, exchanges, advance
        self._network = model.network
        self._counting = WordCounting(model.vocabulary, batch)
        keys = [question_key(each.question) for each in exchanges]
        self._nearest = NearestQuestion(keys, lambda: advance(0)) if keys else None

    def word_counting(self, examples: Sequence[Example], batch: Batch) -> Figures:
        forced = self._counting.teacher_force(batch)
        written = {each.key for each, whole in zip(examples, forced.flawless, strict=True) if whole}
        counted = figures(forced, [each.key in written for each in exchanges_in(examples)])
        return with_bits(counted, forced, self._network, examples)

    def nearest_question(self, examples: Sequence[Example]) -> Figures | None:
        """It copies a whole reply and gives no probabilities, so it has no loss and no next token."""
        exchanges = exchanges_in(examples) if self._nearest else ()
        self._advance(len(examples) - len(exchanges))
        if self._nearest is None or not exchanges:
            return None
        copied: list[str] = []
        for piece in batched(exchanges, PIECE):
            rows = [self._nearest.row(question_key(each.question)) for each in piece]
            copied += ["" if row is None else self._train[row].answer for row in rows]
            self._advance(len(rows))
        split = self._tokenizer.split
        first = [
            reply == answer or split(reply)[:1] == split(answer)[:1]
            for reply, (_, answer) in zip(copied, exchanges, strict=True)
        ]
        return Figures(first_token_accuracy=share(first), exact_reply=share(whole_replies_right(exchanges, copied)))
