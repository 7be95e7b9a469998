"""Choosing a validation split for a file that came without one."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from dani_model.data.examples import Example, Exchange, exchanges_in
from dani_model.messages import Note
from dani_model.tokenizers.words import question_key

ENOUGH_PHRASINGS = 10  # with fewer, each phrasing of a reply is worth more as a lesson than as a test
ENOUGH_PAIRS = 5000  # past this, a file with one phrasing per reply is a task to generalise, no longer a FAQ
ENOUGH_WHOLES = 200  # documents or conversations
MOST_HELD_OUT = 1500

Examples = tuple[Example, ...]


def hold_out(examples: Examples) -> tuple[Examples, Examples, Note]:
    """Training and validation examples, and a note on the choice. The seed plays no part, so runs can be compared."""
    exchanges = exchanges_in(examples)
    answers_kept = len(exchanges) == len(examples) and not any(map(Exchange.follows, exchanges[1:], exchanges))
    if answers_kept:
        keys = [question_key(question) for question, _ in exchanges]
        held = _spare_phrasings(exchanges, keys)
        if len(exchanges) >= ENOUGH_PAIRS and len(held) < len(exchanges) / 100:
            held, answers_kept = _one_in_twenty(keys), False
    else:
        keys, wholes = _whole_keys(examples)
        held = _one_in_twenty(keys) if wholes >= ENOUGH_WHOLES else []
    chosen = set(sorted(held, key=_shuffled)[:MOST_HELD_OUT])
    train = tuple(example for example, key in zip(examples, keys, strict=True) if key not in chosen)
    validation = tuple(example for example, key in zip(examples, keys, strict=True) if key in chosen)
    if not validation or not train:
        return examples, (), Note("Nothing is held out for validation: the file has no examples to spare.")
    if answers_kept:
        note = Note(
            "{count} phrasings are held out for validation; all their replies are still trained on.",
            count=len(validation),
        )
    else:
        note = Note("{count} examples, picked at random, are held out for validation.", count=len(validation))
    return train, validation, note


def _whole_keys(examples: Examples) -> tuple[list[str], int]:
    """For each example, the text of the document or conversation that it is in; and how many of those there are."""
    wholes: list[list[Example]] = []
    for example in examples:
        if isinstance(example, Exchange) and wholes and example.follows(wholes[-1][-1]):
            wholes[-1].append(example)
        else:
            wholes.append([example])
    texts = ("\n".join(each.text if not isinstance(each, Exchange) else " ".join(each) for each in w) for w in wholes)
    return [text for text, whole in zip(texts, wholes, strict=True) for _ in whole], len(wholes)


def _shuffled(key: str) -> int:
    return zlib.crc32(key.encode())


def _one_in_twenty(keys: Sequence[str]) -> list[str]:
    distinct = sorted(dict.fromkeys(keys), key=_shuffled)
    return distinct[: max(1, len(distinct) // 20)]


def _spare_phrasings(exchanges: Sequence[Exchange], keys: Sequence[str]) -> list[str]:
    answers: dict[str, set[str]] = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        answers[key].add(exchange.answer)
    phrasings: dict[str, list[str]] = defaultdict(list)
    for key, (answer, *others) in answers.items():
        if not others:  # holding out a question with several answers could take one of them away
            phrasings[answer].append(key)
    return [key for group in phrasings.values() if len(group) >= ENOUGH_PHRASINGS for key in _one_in_twenty(group)]
