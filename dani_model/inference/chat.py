"""Answering a user: with the support reply, the catalog's or the network's, and whether that is a guess."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import Any

from dani_model.data.corpus import OF_A_LESSON, Corpus
from dani_model.data.examples import Exchange, exchanges_in, question_of
from dani_model.data.resources import DATA, STAGES_NAME
from dani_model.inference.generation import Reply, Watch, generate
from dani_model.inference.guess import Familiarity, judge
from dani_model.inference.model import LanguageModel
from dani_model.inference.notebook import table
from dani_model.inference.sampling import GREEDY, Sampling
from dani_model.inference.support import Support, support_for
from dani_model.tokenizers.roles import Conversation
from dani_model.tokenizers.words import question_key


@dataclass(frozen=True, repr=False)
class Answer:
    reply: Reply  # what the network said, or would have said; it has no tokens when support took its place
    catalog: str | None
    familiarity: Familiarity
    support: Support | None = None

    @property
    def text(self) -> str:
        if self.support and not self.support.beside:
            return self.support.text
        return self.reply.text if self.catalog is None else self.catalog

    @property
    def source(self) -> str:
        if self.support and not self.support.beside:
            return "support"
        return "network" if self.catalog is None else "catalog"

    @property
    def familiar(self) -> bool | None:
        """False for a guess. None if that cannot be known, as the training data is not at hand."""
        return self.catalog is not None or self.familiarity.familiar

    @property
    def conversation(self) -> Conversation:
        """The history of the next question. A message that support answered is no part of it."""
        if self.source == "support":
            return self.reply.history
        return Exchange(self.reply.question, self.text, self.reply.history).conversation

    def __repr__(self) -> str:
        beside = f" Support: {self.support.text!r}" if self.support and self.support.beside else ""
        return f"<Answer from the {self.source}: {self.text[:400]!r}{beside}>"

    def _repr_html_(self) -> str:
        rows = ((each["text"] or "∎", f"{each['probability']:.1%}") for each in self.as_json()["tokens"])
        beside = f" {self.support.text}" if self.support and self.support.beside else ""
        return table(f"{self.text} ({self.source}){beside}", ("token", "probability"), rows)

    def as_json(self) -> dict[str, Any]:
        tokens = self.reply.tokens if self.catalog is None else ()
        return {
            "question": self.reply.question,
            "reply": self.text,
            "source": self.source,
            "support": self.support and self.support.text,
            "familiar": self.familiar,
            "doubt": None if self.familiar else self.familiarity.doubt,
            "nearest": [question_of(each) for each in self.familiarity.nearest],
            "unknown_words": self.reply.unknown_words,
            "spelt_words": self.reply.spelt_words,
            "cut": self.reply.cut,
            "context_tokens": len(self.reply.prompt.tokens),
            "dropped_turns": self.reply.prompt.dropped,
            "ended": self.source != "network" or self.reply.ended,
            "tokens": [{"text": each.text, "probability": each.probability, "end": each.end} for each in tokens],
        }


def answer(
    model: LanguageModel,
    question: str,
    sampling: Sampling = GREEDY,
    rng: Random | None = None,
    *,
    history: Conversation = (),
    neural_only: bool = False,
    silenced: frozenset[int] = frozenset(),
    watch: Watch | None = None,
) -> Answer:
    support = support_for(question, model.corpus, beside=neural_only)
    if support and not support.beside:
        unwritten = generate(model, question, history=history, given=(), more=0)
        return Answer(unwritten, None, Familiarity(True), support)
    reply = generate(model, question, sampling, rng, history=history, silenced=silenced, watch=watch)
    fixed = None if neural_only or model.corpus is None else catalog_reply(model.corpus, reply.question)
    return Answer(reply, fixed, judge(model, reply), support)


def converse(model: LanguageModel, questions: Iterable[str], neural_only: bool = False) -> list[Answer]:
    """One conversation, answered greedily. What got the support reply stays out of every later turn's history."""
    answers: list[Answer] = []
    for question in questions:
        answers.append(answer(model, question, history=history_after(answers), neural_only=neural_only))
    return answers


def history_after(answers: Sequence[Answer]) -> Conversation:
    return next((each.conversation for each in reversed(answers) if not each.support), ())


def catalog_reply(corpus: Corpus, question: str) -> str | None:
    """Only the bundled corpus has a catalog, and a taught answer wins over it."""
    key = question_key(question)
    return _catalog().get(key) if corpus.bundled and key not in corpus.taught_answers else None


@cache
def _catalog() -> dict[str, str]:
    entries = tomllib.loads((DATA / "catalog.toml").read_text(encoding="utf-8"))["entry"]
    return {question_key(question): entry["reply"] for entry in entries for question in entry["questions"]}


@lru_cache(maxsize=4)
def suggestions(corpus: Corpus) -> list[str]:
    """Things worth typing: for a user's own data, some of its questions, or the beginnings of its text."""
    if corpus.bundled:
        return (
            (DATA / ("conversations" if corpus.generated else "") / "suggestions.txt")
            .read_text(encoding="utf-8")
            .splitlines()
        )
    if corpus.name == STAGES_NAME.name:
        questions, beginnings = (DATA / "stages" / "suggestions.txt").read_text(encoding="utf-8").split("\n\n")
        return (beginnings if corpus.is_text else questions).splitlines()
    tidier = corpus.name == OF_A_LESSON and corpus.validation  # its training data is full of made-up names
    own = tidier or corpus.imitated.alone.train
    sample = own[:: -(-len(own) // 12)]
    if not exchanges_in(sample):
        return [" ".join(each.text.split()[:3]) if " " in each.text else each.text[:2] for each in sample]
    return [each.question for each in exchanges_in(sample)] or [""]
