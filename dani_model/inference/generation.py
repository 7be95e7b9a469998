"""Writing replies, one token at a time."""

import math
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from dani_model.arrays import Ints
from dani_model.data.examples import Exchange
from dani_model.data.sequences import Batch
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import GREEDY, MOST_TOKENS, Sampling
from dani_model.networks.layers import softmax
from dani_model.networks.protocol import Decoder, Network
from dani_model.text import clean, harmless
from dani_model.tokenizers.roles import Conversation, Role
from dani_model.tokenizers.templates import Prompt, PromptToken
from dani_model.tokenizers.vocabulary import UNKNOWN

TOKENS_AT_ONCE = 2048  # of the prompts that are answered together, which sets the memory that it takes
ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Token:
    id: int
    token: str  # as the tokenizer wrote it, even when unknown
    text: str  # as it is shown; empty for the token that ends a reply
    end: bool
    known: bool
    spaced: bool  # whether a space that is not its own comes before it
    probability: float  # the network's own, before temperature and top-k/p; 0 for a token that it cannot say
    draw: float | None = None  # where the random draw fell, from 0 to 1
    given: bool = False  # the user chose it


@dataclass(frozen=True, eq=False, repr=False)
class Reply:
    question: str
    history: Conversation  # what was said before the question, seen or not
    prompt: Prompt  # what the network read of the two
    tokens: tuple[Token, ...]  # the last ends it, unless the length cap came first
    text: str
    sampling: Sampling
    model_name: str
    epoch: float | None
    silenced: frozenset[int]
    _model: weakref.ref[LanguageModel]
    stopped: bool = False  # by the user

    def __repr__(self) -> str:
        return f"<Reply {self.text[:200]!r}: {len(self.tokens)} tokens, probability {self.probability:.3g}>"

    @property
    def words(self) -> tuple[PromptToken, ...]:
        """The question's own tokens."""
        return tuple(each for each in self.prompt.tokens if each.turn == len(self.history) and not each.control)

    @property
    def lead(self) -> tuple[PromptToken, ...]:
        """The first token of a continued text, for a model that reads nothing before it and so cannot predict it."""
        return tuple(each for each in self.prompt.tokens[:1] if each.role == Role.TEXT and not each.control)

    @property
    def conversation(self) -> Conversation:
        """The history of the next question."""
        return Exchange(self.question, self.text, self.history).conversation

    @property
    def cut(self) -> int:
        """Typed tokens that did not fit the context."""
        return self.prompt.cut

    @property
    def probability(self) -> float:
        """Of the whole reply."""
        return math.prod(token.probability for token in self.tokens)

    @property
    def ended(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].end

    @property
    def unknown_words(self) -> list[str]:
        read: list[PromptToken | Token] = [*self.words, *self.tokens]
        return list(dict.fromkeys(each.text for each in read if not each.known))

    @property
    def spelt_words(self) -> list[str]:
        """Those of the unknown words that the network read by their letters."""
        return list(dict.fromkeys(each.text for each in self.words if each.spelt))

    @property
    def model(self) -> LanguageModel | None:
        """The weights that wrote it, with no unit silenced; None once nothing keeps them."""
        return self._model()


type Watch = Callable[[Reply], object]
"""Sees a reply after each token but the one that ends it, and stops it there by returning True."""


def generate(
    model: LanguageModel,
    question: str,
    sampling: Sampling = GREEDY,
    rng: Random | None = None,
    *,
    history: Conversation = (),
    given: Sequence[str] | None = None,
    more: int | None = None,
    silenced: frozenset[int] = frozenset(),
    watch: Watch | None = None,
) -> Reply:
    """Starts with the `given` reply tokens, and writes at most `more` after them.

    For a model that continues text, what was typed is the default for `given`.
    """
    vocabulary, tokenizer, context = model.vocabulary, model.tokenizer, model.settings.context
    question, sampling = clean(question), sampling.decided(model.samples)
    prompt = model.prompt(question, history)
    if given is None:
        typed = tokenizer.split(question) if model.continues else []
        given, prompt = typed[-context:], prompt._replace(cut=prompt.cut + max(0, len(typed) - context))
    if model.network.causal and not prompt.tokens:  # nothing predicts the first token, so it is only read
        first, given = given[0] if given else vocabulary.tokens[vocabulary.stops[0]], given[1:]
        control = vocabulary.ids.get(first) in vocabulary.stops
        lead = PromptToken(tokenizer.spell(first), first, True, Role.TEXT, len(history), control)
        prompt = prompt._replace(tokens=(lead,))
    begun = Reply(question, history, prompt, (), "", sampling, model.name, model.epoch, silenced, weakref.ref(model))
    return _write(model, begun, given, more, rng or Random(), watch)


def branch(
    model: LanguageModel,
    reply: Reply,
    index: int,
    column: int | None,
    sampling: Sampling,
    more: int | None = None,
    watch: Watch | None = None,
) -> Reply:
    """The reply up to token `index`, then the token in `column` if one is chosen, then at most `more` new ones."""
    vocabulary, writer = model.vocabulary, weakref.ref(model)
    chosen = [] if column is None else [vocabulary.tokens[vocabulary.outputs[column]]]
    begun = replace(
        reply, tokens=reply.tokens[:index], sampling=sampling, model_name=model.name, epoch=model.epoch, _model=writer
    )
    return _write(model, begun, chosen, more, Random(), watch)


def _write(
    model: LanguageModel, begun: Reply, given: Sequence[str], more: int | None, rng: Random, watch: Watch | None
) -> Reply:
    vocabulary, sampling, written = model.vocabulary, begun.sampling, list(begun.tokens)
    decoder, previous = _decoder_after(model.silencing(begun.silenced).network, begun)
    for count in range(len(given) + (sampling.max_tokens or model.length_cap if more is None else more)):
        if written and written[-1].end:
            break
        logits = decoder.step(previous)[0]
        if chosen := count < len(given):
            token, draw = given[count], None
            id_ = vocabulary.ids.get(token, UNKNOWN)
            column = int(vocabulary.columns[id_])
        else:
            column, draw = sampling.choose(logits, rng)
            id_ = vocabulary.outputs[column]
            token = vocabulary.tokens[id_]
        end, known = id_ in vocabulary.stops, token in vocabulary.ids
        probability = float(softmax(logits)[column]) if known and column >= 0 else 0.0
        text = "" if end else model.tokenizer.spell(token)
        written.append(Token(id_, token, text, end, known, False, probability, draw, chosen))
        previous = np.array([id_])
        if watch and not end and watch(so_far := _with_tokens(model, begun, written)):
            return replace(so_far, stopped=True)
    return _with_tokens(model, begun, written)


def _decoder_after(network: Network, begun: Reply) -> tuple[Decoder, Ints | None]:
    """A decoder that has come to the end of what is written, and what to give its next step."""
    read, kept = [each.token for each in begun.prompt.tokens], [each.token for each in begun.tokens]
    if network.causal:  # it can read them all in one pass
        read, kept = read + kept, []
    decoder, previous = network.decoder(Batch.of(network.vocabulary, [read], [[]])), None
    for id_ in network.vocabulary.ids_of(kept):
        decoder.step(previous)
        previous = np.array([id_])
    return decoder, previous


def _with_tokens(model: LanguageModel, begun: Reply, written: list[Token]) -> Reply:
    spaces = model.tokenizer.spaces("" if each.end else each.token for each in written)
    tokens = tuple(replace(each, spaced=True) if space else each for each, space in zip(written, spaces, strict=True))
    text = model.tokenizer.join(
        [*(each.token for each in begun.lead), *(each.token for each in written if not each.end)]
    )
    return replace(begun, tokens=tokens, text=harmless(text), stopped=False)


def score_reply(
    model: LanguageModel, question: str, answer: str, silenced: frozenset[int] = frozenset(), history: Conversation = ()
) -> Reply:
    """Teacher forcing: the probability of each token of a reply that someone else wrote."""
    tokens = [*model.tokenizer.split(clean(answer)), model.vocabulary.tokens[model.vocabulary.stops[0]]]
    return generate(model, question, history=history, given=tokens[:MOST_TOKENS], more=0, silenced=silenced)


def greedy_replies(model: LanguageModel, exchanges: Sequence[Exchange]) -> list[str]:
    """The text of the greedy reply to each one's question, after its history. Many are written at a time."""
    vocabulary, outputs = model.vocabulary, np.array(model.vocabulary.outputs)
    prompts = [model.prompt(each.question, each.history) for each in exchanges]
    replies: list[list[str]] = [[] for _ in exchanges]
    by_length = np.argsort([len(prompt.tokens) for prompt in prompts], kind="stable")
    costs = np.cumsum([max(len(prompts[row].tokens), TOKENS_AT_ONCE // ROWS_AT_ONCE) for row in by_length])
    for rows in np.split(by_length, np.flatnonzero(np.diff((costs - 1) // TOKENS_AT_ONCE)) + 1) if prompts else ():
        decoder, ids = model.network.decoder(_unanswered(model, [prompts[row] for row in rows])), None
        for _ in range(model.length_cap):
            ids = outputs[decoder.step(ids).argmax(axis=1)]
            going = np.flatnonzero((ids[:, None] != vocabulary.stops).all(axis=1))
            if not len(going):
                break
            if len(going) < len(rows):
                rows, ids = rows[going], ids[going]
                decoder.keep(going)
            for row, id_ in zip(rows.tolist(), ids.tolist(), strict=True):
                replies[row].append(vocabulary.tokens[id_])
    return [harmless(model.tokenizer.join(tokens)) for tokens in replies]


def context_of(model: LanguageModel, reply: Reply, index: int) -> Batch:
    """A batch whose last prediction is token `index` of the reply, in this model's vocabulary."""
    ids = model.vocabulary.ids_of(token.token for token in reply.tokens[: index + 1])
    return Batch.of(model.vocabulary, [[each.token for each in reply.prompt.tokens]], [ids])


def _unanswered(model: LanguageModel, prompts: Sequence[Prompt]) -> Batch:
    tokens = [[each.token for each in prompt.tokens] for prompt in prompts]
    return Batch.of(model.vocabulary, tokens, [[]] * len(prompts))
