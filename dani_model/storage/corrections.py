"""A taught answer and the data may both speak of one question. The newer wins."""

from collections import defaultdict
from contextlib import suppress

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in
from dani_model.data.resources import BUNDLED_NAME
from dani_model.messages import DaniError, Note
from dani_model.storage.model_file import load_run
from dani_model.storage.store import Store


def answers_in(corpus: Corpus) -> dict[str, list[str]]:
    """What the user's own files answer, by question key."""
    answers = defaultdict(list)
    for exchange in () if corpus.bundled else exchanges_in((*corpus.train, *corpus.validation)):
        if exchange.origin != BUNDLED_NAME.name and not exchange.history:
            answers[corpus.question_key(exchange.question)].append(exchange.answer)
    return answers


def yield_to_data(store: Store, corpus: Corpus) -> list[Note]:
    """Removes each taught answer whose question the data has answered otherwise since, and says so."""
    in_force = {
        corpus.question_key(line.exchange.question): line for line in store.taught.lines() if not line.exchange.rejected
    }
    answers, notes = answers_in(corpus) if in_force else {}, []
    for key, line in in_force.items():
        if key not in answers:
            continue
        before = line.in_data if line.in_data is not None else _answers_when_learnt(store, line.exchange)
        newer = [] if before is None else [answer for answer in answers[key] if answer not in before]
        if newer and line.exchange.answer not in newer:
            store.taught.remove(
                *(
                    each
                    for each in store.taught.read()
                    if corpus.question_key(each.question) == key and not each.rejected
                )
            )
            notes.append(
                Note(
                    "The data now answers “{question}” with “{answer}”. That is newer than the taught “{taught}”,"
                    " which was removed. You can bring it back.",
                    question=line.exchange.question,
                    answer=newer[0],
                    taught=line.exchange.answer,
                    remedy="restore",
                )
            )
    return notes


def _answers_when_learnt(store: Store, exchange: Exchange) -> list[str] | None:
    """For a line that does not record them, the last run that knew it holds the data as it was."""
    for kept in store.runs():
        if exchange in kept.about.taught and kept.about.source.options.max_words is None:
            with suppress(DaniError):
                corpus = load_run(kept.path, whole=False).snapshot.corpus
                return answers_in(corpus).get(corpus.question_key(exchange.question), [])
    return None
