"""Choosing a validation split for a file that came without one."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from dani_model.data.examples import Exchange
from dani_model.messages import Note
from dani_model.tokenizers.words import question_key

ENOUGH_PHRASINGS = 10  # with fewer, each phrasing of a reply is worth more as a lesson than as a test
ENOUGH_PAIRS = 5000  # past this, a file with one phrasing per reply is a task to generalise, no longer a FAQ
ENOUGH_TEXT = 200
MOST_HELD_OUT = 1500

Exchanges = tuple[Exchange, ...]


def hold_out(exchanges: Exchanges) -> tuple[Exchanges, Exchanges, Note]:
    """Training and validation exchanges, and a note on the choice. The seed plays no part, so runs can be compared."""
    is_text = not any(exchange.question for exchange in exchanges)
    keys = [answer if is_text else question_key(question) for question, answer in exchanges]
    if is_text:
        held = _one_in_twenty(keys) if len(exchanges) >= ENOUGH_TEXT else []
    else:
        held = _spare_phrasings(exchanges, keys)
    answers_kept = not is_text
    if not is_text and len(exchanges) >= ENOUGH_PAIRS and len(held) < len(exchanges) / 100:
        held, answers_kept = _one_in_twenty(keys), False

    chosen = set(sorted(held, key=_shuffled)[:MOST_HELD_OUT])
    train = tuple(exchange for exchange, key in zip(exchanges, keys, strict=True) if key not in chosen)
    validation = tuple(exchange for exchange, key in zip(exchanges, keys, strict=True) if key in chosen)
    if not validation or not train:
        return exchanges, (), Note("Nothing is held out for validation: the file has no examples to spare.")
    if answers_kept:
        note = Note(
            "{count} phrasings are held out for validation; all their replies are still trained on.",
            count=len(validation),
        )
    else:
        note = Note("{count} examples, picked at random, are held out for validation.", count=len(validation))
    return train, validation, note


def _shuffled(key: str) -> int:
    return zlib.crc32(key.encode())


def _one_in_twenty(keys: Sequence[str]) -> list[str]:
    distinct = sorted(dict.fromkeys(keys), key=_shuffled)
    return distinct[: max(1, len(distinct) // 20)]


def _spare_phrasings(exchanges: Exchanges, keys: Sequence[str]) -> list[str]:
    answers: dict[str, set[str]] = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        answers[key].add(exchange.answer)
    phrasings: dict[str, list[str]] = defaultdict(list)
    for key, (answer, *others) in answers.items():
        if not others:  # holding out a question with several answers could take one of them away
            phrasings[answer].append(key)
    return [key for group in phrasings.values() if len(group) >= ENOUGH_PHRASINGS for key in _one_in_twenty(group)]
