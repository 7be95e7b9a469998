"""Questions that the files of one corpus answer differently. Teaching one of the answers settles it."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, exchanges_in
from dani_model.messages import Note


@dataclass(frozen=True)
class Conflict:
    question: str
    answers: dict[str, tuple[str, ...]]  # each with the files that give it

    def as_json(self) -> dict[str, Any]:
        answers = [{"answer": answer, "files": list(files)} for answer, files in self.answers.items()]
        return {"question": self.question, "answers": answers}


def conflicts(corpus: Corpus) -> list[Conflict]:
    """Several answers within one file are its author's choice, and no conflict."""
    alike: dict[Hashable, list[Exchange]] = defaultdict(list)
    for exchange in exchanges_in((*corpus.train[corpus.first_row :], *corpus.validation)):
        if exchange.origin and not exchange.history and corpus.taught_answer(exchange) is None:
            alike[corpus.key_of(exchange)].append(exchange)
    found = []
    for exchanges in alike.values():
        answers: dict[str, dict[str, None]] = defaultdict(dict)
        for exchange in exchanges:
            answers[exchange.answer][exchange.origin] = None
        if len({frozenset(files) for files in answers.values()}) > 1:
            found.append(Conflict(exchanges[0].question, {answer: tuple(files) for answer, files in answers.items()}))
    return found


def conflict_notes(corpus: Corpus) -> tuple[Note, ...]:
    if not (found := conflicts(corpus)):
        return ()
    return (
        Note(
            "Questions that the files answer differently: {count:,}, such as “{question}”. Choose their answers.",
            count=len(found),
            question=found[0].question,
            remedy="conflicts",
        ),
    )
