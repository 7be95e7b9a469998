import re
from collections import Counter
from itertools import combinations

import pytest

from dani_model.data.source import BUNDLED, Source
from dani_model.evaluation.comparison import probes
from dani_model.inference.chat import catalog_reply, suggestions
from dani_model.tokenizers.words import Words, question_key


@pytest.fixture(scope="module")
def corpus():
    return Source().read()


@pytest.fixture(scope="module")
def parts(corpus):
    probed = [exchange for kind in probes().values() for exchange in kind]
    return {"train": corpus.train, "validation": corpus.validation, "test": corpus.test, "probes": probed}


def test_it_is_read_whole_and_is_large_enough(corpus):
    assert corpus.bundled and not corpus.notes
    assert len(corpus.train) >= 2000 and len({answer for _, answer in corpus.train}) >= 200


def test_the_data_card_gives_the_true_sizes(corpus, parts):
    card = (BUNDLED / "README.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"`(\w+)\.jsonl` \| ([\d,]+)", card)) == {name: f"{len(parts[name]):,}" for name in parts}
    phrasings = Counter(answer for _, answer in corpus.train).values()
    assert f"{len(phrasings)} replies, each with {min(phrasings)} to {max(phrasings)} phrasings" in card


def test_no_two_files_share_a_question(parts):
    keys = [{question_key(question) for question, _ in part} for part in parts.values()]
    assert not any(one & other for one, other in combinations(keys, 2))


def test_no_training_question_has_two_replies(corpus):
    pairs = {(question_key(question), answer) for question, answer in corpus.train}
    assert len(pairs) == len(dict(pairs))


def test_every_held_out_reply_is_trained_on_and_turns_back_into_its_text(corpus, parts):
    replies, tokenizer = {answer for _, answer in corpus.train}, Words()
    assert {answer for part in parts.values() for _, answer in part} == replies
    assert {tokenizer.join(tokenizer.split(reply)) for reply in replies} == replies


def test_the_first_suggestion_is_the_networks_to_answer(corpus):
    assert catalog_reply(corpus, suggestions(corpus)[0]) is None
