"""Choosing a validation split for a file that came without one."""

import zlib
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from dani_model.data.cues import Cues
from dani_model.data.examples import Example, Exchange, as_written, exchanges_in
from dani_model.data.remarks import Remark
from dani_model.messages import Note
from dani_model.tokenizers.words import question_key

ENOUGH_PHRASINGS = 10  # with fewer, each phrasing of a reply is worth more as a lesson than as a test
ENOUGH_PAIRS = 5000  # for a task to generalise, such as translation, to spare some
ENOUGH_WHOLES = 200  # documents or conversations
ENOUGH_CHARACTERS = 5000  # of running text
MOST_HELD_OUT = 1500
# How far other rows give an answer away. Directories stay under these by half, and Tatoeba and chit-chat are over.
CUED_BY_PHRASINGS, CUED_BY_PARTS = 0.3, 0.15
ENOUGH_TO_JUDGE = 60
MOST_CONSULTED, JUDGED = 8000, 200  # rows, in deciding whether a file is a task

type Examples = tuple[Example, ...]


def hold_out(examples: Examples) -> tuple[Examples, Examples, Note]:
    """Training and validation examples, and a note on the choice. The seed plays no part, so runs can be compared."""
    if as_written(examples[0]) and (cut := _last_tenth(examples)):
        return examples[:cut], examples[cut:], Remark.LAST_TENTH()
    exchanges = exchanges_in(examples)
    answers_kept = len(exchanges) == len(examples) and not any(map(Exchange.follows, exchanges[1:], exchanges))
    if answers_kept:
        keys = [question_key(question) for question, _ in exchanges]
        held = _spare_phrasings(exchanges, keys)
        if len(exchanges) >= ENOUGH_PAIRS and len(held) < len(exchanges) / 100 and _is_task(exchanges, keys):
            held, answers_kept = _one_in_twenty(keys), False
    else:
        keys, wholes = _whole_keys(examples)
        held = _one_in_twenty(keys) if wholes >= ENOUGH_WHOLES and not as_written(examples[0]) else []
    chosen = set(sorted(held, key=_shuffled)[:MOST_HELD_OUT])
    train = tuple(example for example, key in zip(examples, keys, strict=True) if key not in chosen)
    validation = tuple(example for example, key in zip(examples, keys, strict=True) if key in chosen)
    if not validation or not train:
        return examples, (), Remark.NOTHING_HELD_OUT()
    note = (Remark.PHRASINGS_HELD_OUT if answers_kept else Remark.EXAMPLES_HELD_OUT)(count=len(validation))
    return train, validation, note


def _last_tenth(sentences: Examples) -> int:
    """The sentence at which it begins, or 0 if the text is too short to spare it."""
    ends = list(accumulate(len(as_written(each)) for each in sentences))
    return bisect(ends, 0.9 * ends[-1]) if ends[-1] >= ENOUGH_CHARACTERS else 0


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


def _shuffled_cues(
    exchanges: Sequence[Exchange], keys: Sequence[str], most: int | None = None
) -> tuple[Cues, list[str]]:
    """In an order that does not depend on the file's."""
    rows = sorted(range(len(keys)), key=lambda row: (_shuffled(keys[row]), exchanges[row].answer))[:most]
    return Cues([exchanges[row] for row in rows], chosen := [keys[row] for row in rows]), chosen


def unrelated(exchanges: Sequence[Exchange]) -> bool:
    """Whether answers recur in a fair number of rows, though nothing in the questions gives them away."""
    if len(exchanges) < max(ENOUGH_TO_JUDGE, 2 * len({each.answer for each in exchanges})):
        return False
    cues, keys = _shuffled_cues(exchanges, [question_key(each.question) for each in exchanges], MOST_CONSULTED)
    return cues.by_phrasings(range(min(JUDGED, len(keys)))) < CUED_BY_PARTS


def _is_task(exchanges: Sequence[Exchange], keys: Sequence[str]) -> bool:
    """Its answers follow from its questions, as in translation. In a directory, each has to be told."""
    return _shuffled_cues(exchanges, keys, MOST_CONSULTED)[0].by_parts(range(JUDGED)) >= CUED_BY_PARTS


def _spare_phrasings(exchanges: Sequence[Exchange], keys: Sequence[str]) -> list[str]:
    """Questions that share an answer are phrasings only if they are alike: forty people may just share a room."""
    answers: dict[str, set[str]] = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        answers[key].add(exchange.answer)
    phrasings: dict[str, list[str]] = defaultdict(list)
    for key, (answer, *others) in answers.items():
        if not others:  # holding out a question with several answers could take one of them away
            phrasings[answer].append(key)
    groups = [sorted(group, key=_shuffled) for group in phrasings.values() if len(group) >= ENOUGH_PHRASINGS]
    if sum(map(len, groups)) <= len(keys) / 100:  # too few to say anything of the rest
        return []
    cues, order = _shuffled_cues(exchanges, keys)
    rows = {key: row for row, key in enumerate(order)}
    alike = (g for g in groups if cues.by_phrasings([rows[key] for key in g[:ENOUGH_PHRASINGS]]) >= CUED_BY_PHRASINGS)
    spare = [key for group in alike for key in _one_in_twenty(group)]
    return sorted(spare, key=_shuffled)[: max(1, len(answers) // 20)]
