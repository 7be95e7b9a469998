"""The bundled corpus as a model with a memory may say it, and its facts by subject and attribute."""

import json
import re
from functools import cache
from typing import NamedTuple

from dani_model.data.examples import Exchange
from dani_model.data.generators.draws import HELD_OUT
from dani_model.data.generators.wordings import listed, parts
from dani_model.data.resources import DATA
from dani_model.text import fold
from dani_model.tokenizers.words import question_key

_CONTRACTION = re.compile(r"\b(de|a) el ")


class Topic(NamedTuple):
    kind: str  # "animals"
    subject: str  # "el gato"
    attribute: str  # "sound"


@cache
def bundled(split: str) -> tuple[Exchange, ...]:
    """Less the questions that a skill answers better, and with true replies about what it can do."""
    changes = parts("conversations/questions")["bundled"]
    left_out, reworded = changes["left_out"], changes["reworded"]
    return tuple(
        Exchange(question, reworded.get(answer, answer))
        for question, answer in _rows(split)
        if not (answer in left_out and re.search(left_out[answer], fold(question)))
    )


@cache
def reserved_questions() -> frozenset[str]:
    """The keys of the bundled questions that are kept for scoring."""
    return frozenset(question_key(question) for split in (*HELD_OUT, "probes") for question, _ in _rows(split))


@cache
def facts() -> dict[Topic, str]:
    """Each reply is looked up in the bundled corpus, so the two cannot disagree."""
    replies = dict(_rows("train"))
    return {
        Topic(kind, subject, attribute): replies[question]
        for kind, table in parts("conversations/questions")["kinds"].items()
        for subject in listed(table["known"])
        for attribute, asking in table["attributes"].items()
        if (question := contracted(asking["bundled"].format(subject=subject))) in replies
    }


@cache
def topics_by_reply() -> dict[str, Topic]:
    return {reply: topic for topic, reply in facts().items()}


@cache
def follow_up_splits() -> dict[Topic, str]:
    """The facts that training asks about only in full, never as a follow-up."""
    held_out = parts("conversations/questions")["held_out_follow_ups"]
    splits = {pair: split for split in HELD_OUT for pair in listed(held_out[split])}
    return {topic: splits.get(f"{topic.subject}: {topic.attribute}", "train") for topic in facts()}


def contracted(text: str) -> str:
    return _CONTRACTION.sub(lambda found: "del " if found[1] == "de" else "al ", text) if " el " in text else text


@cache
def _rows(split: str) -> list[tuple[str, str]]:
    lines = (DATA / f"corpus/{split}.jsonl").read_text(encoding="utf-8").splitlines()
    return [(row["question"], row["answer"]) for row in map(json.loads, lines)]
