"""Writing replies, one token at a time."""

import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import numpy as np

from dani_model.data.corpus import Corpus
from dani_model.data.sequences import Batch
from dani_model.inference.sampling import GREEDY, MOST_TOKENS, Sampling
from dani_model.networks.layers import softmax
from dani_model.text import clean
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, START, UNKNOWN, Word
from dani_model.tokenizers.words import Tokenizer, bare
from dani_model.training.snapshots import Snapshot

END_TOKEN = CONTROL_TOKENS[END]


@dataclass(frozen=True)
class Token:
    id: int
    token: str  # as the tokenizer wrote it, even when unknown
    spaced: bool  # whether a space comes before it
    probability: float  # the network's own, before temperature and top-k/p; 0 for a token that it cannot say
    draw: float | None = None  # where the random draw fell, from 0 to 1
    given: bool = False  # the user chose it

    @property
    def text(self) -> str:
        """Empty for the token that ends a reply."""
        return "" if self.id == END else bare(self.token)


@dataclass(frozen=True, eq=False)
class Reply:
    question: str
    words: tuple[Word, ...]  # what the network read of the question
    cut: int  # typed tokens that did not fit the context
    tokens: tuple[Token, ...]  # the last is END, unless the length cap came first
    sampling: Sampling
    model: str
    step: int
    epoch: float
    silenced: frozenset[int]
    _snapshot: weakref.ref[Snapshot]

    @property
    def text(self) -> str:
        return "".join(" " * token.spaced + token.text for token in self.tokens)

    @property
    def probability(self) -> float:
        """Of the whole reply."""
        return math.prod(token.probability for token in self.tokens)

    @property
    def ended(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].id == END

    @property
    def unknown_words(self) -> list[str]:
        unknown = [word.text for word in self.words if not word.known]
        return list(dict.fromkeys(unknown + [token.text for token in self.tokens if token.id == UNKNOWN]))

    @property
    def snapshot(self) -> Snapshot | None:
        """The weights that wrote it, with no unit silenced; None once nothing keeps them."""
        return self._snapshot()


def generate(
    snapshot: Snapshot,
    question: str,
    sampling: Sampling = GREEDY,
    rng: Random | None = None,
    *,
    given: Sequence[str] | None = None,
    more: int | None = None,
    silenced: frozenset[int] = frozenset(),
) -> Reply:
    """Starts with the `given` reply tokens, and writes at most `more` after them.

    A model of plain text has no questions: there, what was typed is the default for `given`.
    """
    vocabulary, context = snapshot.vocabulary, snapshot.settings.context
    question = clean(question)
    words = () if snapshot.corpus.is_text else vocabulary.words(question)
    cut = max(0, len(words) - context)
    if given is None:
        typed = vocabulary.tokenizer.split_reply(question) if snapshot.corpus.is_text else []
        given, cut = typed[-context:], cut + max(0, len(typed) - context)
    words = words[:context]
    if more is None:
        more = sampling.max_tokens or length_cap(snapshot.corpus, vocabulary.tokenizer)

    decoder = snapshot.silencing(silenced).network.decoder(Batch.of(vocabulary, [[word.token for word in words]], [[]]))
    written: list[tuple[int, str, float, float | None]] = []
    id_, rng = START, rng or Random()
    while id_ != END and len(written) < len(given) + more:
        logits = decoder.step(np.array([id_]))[0]
        probabilities = softmax(logits)
        if len(written) < len(given):
            token, draw = given[len(written)], None
            id_ = vocabulary.ids.get(token, UNKNOWN)
            column = int(vocabulary.columns[id_])
        else:
            column, draw = sampling.choose(logits, rng)
            id_ = vocabulary.outputs[column]
            token = vocabulary.tokens[id_]
        written.append((id_, token, float(probabilities[column]) if column >= 0 else 0.0, draw))

    spaces = vocabulary.tokenizer.spaces("" if id_ == END else token for id_, token, _, _ in written)
    tokens = tuple(
        Token(id_, token, spaces[place], probability, draw, place < len(given))
        for place, (id_, token, probability, draw) in enumerate(written)
    )
    model, step, epoch = snapshot.settings.model, snapshot.step, snapshot.epoch
    return Reply(question, words, cut, tokens, sampling, model, step, epoch, silenced, weakref.ref(snapshot))


def branch(
    snapshot: Snapshot, reply: Reply, index: int, column: int | None, sampling: Sampling, more: int | None = None
) -> Reply:
    """The reply up to token `index`, then the token in `column` if one is chosen, then at most `more` new ones."""
    kept, vocabulary = reply.tokens[:index], snapshot.vocabulary
    given = [token.token for token in kept] + (
        [] if column is None else [vocabulary.tokens[vocabulary.outputs[column]]]
    )
    other = generate(snapshot, reply.question, sampling, given=given, more=more, silenced=reply.silenced)
    return replace(other, tokens=kept + other.tokens[index:])


def score_reply(snapshot: Snapshot, question: str, answer: str, silenced: frozenset[int] = frozenset()) -> Reply:
    """Teacher forcing: the probability of each token of a reply that someone else wrote."""
    tokens = snapshot.vocabulary.tokenizer.split_reply(clean(answer))
    return generate(snapshot, question, given=[*tokens, END_TOKEN][:MOST_TOKENS], more=0, silenced=silenced)


def greedy_replies(snapshot: Snapshot, questions: Sequence[str]) -> list[str]:
    """The text of the greedy reply to each question, many at a time."""
    vocabulary, context = snapshot.vocabulary, snapshot.settings.context
    tokenizer, outputs = vocabulary.tokenizer, np.array(vocabulary.outputs)
    asked = [[token for token, _ in tokenizer.split_question(question)[:context]] for question in questions]
    cap = length_cap(snapshot.corpus, tokenizer)
    replies: list[list[str]] = [[] for _ in questions]
    by_length = np.argsort([len(words) for words in asked], kind="stable")
    for start in range(0, len(asked), 128):
        rows = by_length[start : start + 128]
        decoder = snapshot.network.decoder(Batch.of(vocabulary, [asked[row] for row in rows], [[]] * len(rows)))
        ids = np.full(len(rows), START)
        for _ in range(cap):
            ids = outputs[decoder.step(ids).argmax(axis=1)]
            going = np.flatnonzero(ids != END)
            if not len(going):
                break
            if len(going) < len(rows):
                rows, ids = rows[going], ids[going]
                decoder.keep(going)
            for row, id_ in zip(rows.tolist(), ids.tolist(), strict=True):
                replies[row].append(vocabulary.tokens[id_])
    return [tokenizer.join(tokens) for tokens in replies]


def context_of(snapshot: Snapshot, reply: Reply, index: int) -> Batch:
    """A batch whose last prediction is token `index` of the reply, in this snapshot's vocabulary."""
    ids = snapshot.vocabulary.reply_ids(token.token for token in reply.tokens[: index + 1])
    return Batch.of(snapshot.vocabulary, [[word.token for word in reply.words]], [ids])


@lru_cache(maxsize=4)
def length_cap(corpus: Corpus, tokenizer: Tokenizer) -> int:
    """A quarter more than the longest replies in training, so that every one of them fits."""
    longest = sorted({exchange.answer for exchange in corpus.exchanges}, key=len)
    most = 0
    while longest and len(longest[-1]) > most:  # a reply has no more tokens than characters
        most = max(most, tokenizer.reply_length(longest.pop()))
    return min(MOST_TOKENS, most + most // 4 + 4)
