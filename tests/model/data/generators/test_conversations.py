import hashlib
import re
from itertools import combinations

import pytest

from dani_model.data.generators import knowledge, lexicon
from dani_model.data.generators.skills import SKILLS, cases, conversations
from dani_model.data.generators.wordings import expand, listed, parts, wordings
from dani_model.data.resources import DATA
from dani_model.data.source import Source
from dani_model.text import clean, fold
from dani_model.tokenizers.words import question_key

SPLITS = ("train", "validation", "test")
SUM = re.compile(r"(\d+) \+ (\d+) = (\d+)")


@pytest.fixture(scope="module")
def talks():
    return conversations(8000, seed=3)


@pytest.fixture(scope="module")
def trained(talks):
    return [exchange for talk in talks for exchange in talk]


@pytest.fixture(scope="module")
def held_out():
    return {split: cases(split, 60) for split in SPLITS[1:]}


def words_in(exchanges):
    return set(re.findall(r"\w+", fold(" ".join(text for exchange in exchanges for text in exchange))))


def test_a_pattern_stands_for_every_combination_of_its_choices():
    assert expand("(a|b(c|d)) e(f|)") == ["a ef", "a e", "bc ef", "bc e", "bd ef", "bd e"]


def test_a_seed_gives_the_same_conversations_on_every_system(talks):
    text = "\n".join(text for talk in talks[:500] for exchange in talk for text in exchange)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "0f8df807ce30"  # changes when a part does
    assert conversations(50, seed=3) == talks[:50] != conversations(50, seed=4)


def test_each_exchange_has_the_earlier_ones_as_its_history(talks):
    for talk in talks[:300]:
        assert [exchange.history for exchange in talk] == [(), *(exchange.conversation for exchange in talk[:-1])]


def test_every_turn_is_a_clean_line_with_nothing_of_a_pattern_left(trained):
    texts = {text for exchange in trained for text in exchange}
    assert [text for text in texts if not text or text != clean(text) or re.search(r"[{}|…]", text)] == []


def test_the_mix_chooses_the_skills():
    assert all(SUM.fullmatch(talk[-1].answer) for talk in conversations(50, mix={"sums": 1}))


def test_the_sums_are_right_and_no_split_shares_one_in_either_order(trained, held_out):
    splits = [trained, *(each["sums"] for each in held_out.values())]
    sums = [[tuple(map(int, found.groups())) for _, reply in each if (found := SUM.match(reply))] for each in splits]
    assert all(sums) and all(a + b == total for each in sums for a, b, total in each)
    pairs = [{frozenset((a, b)) for a, b, _ in each} for each in sums]
    assert not any(one & other for one, other in combinations(pairs, 2))


def test_held_out_names_and_words_occur_nowhere_in_training(trained):
    for kind in ("names", "words"):
        validation, test = (set(map(fold, lexicon.real_ones(kind, split))) for split in SPLITS[1:])
        assert min(len(validation), len(test)) >= 20 and not validation & test
        assert not (validation | test) & words_in(trained)
    assert "ximena" in lexicon.real_ones("names", "test")


def test_held_out_cases_copy_held_out_names_and_words(held_out):
    for split, skills in held_out.items():
        for skill, kind in {"greeting": "names", "recall": "names", "correction": "names", "repeat": "words"}.items():
            kept = set(map(fold, lexicon.real_ones(kind, split)))
            assert all(kept & set(re.findall(r"\w+", fold(case.answer))) for case in skills[skill])


def test_no_wording_is_in_two_splits():
    patterns = parts("conversations/personal")["name"]["tell"]
    splits = [{each for line in wordings(patterns, split) for each in line} for split in SPLITS]
    assert not any(one & other for one, other in combinations(splits, 2))
    assert "me llamo {name}" in splits[0]


def test_the_wording_of_a_case_can_be_left_familiar():
    familiar, new = (cases("test", 30, new_wordings=each)["sums"] for each in (False, True))
    assert any(re.match(r"cuanto es \d", question_key(case.question)) for case in familiar)
    assert not any(re.match(r"cuanto es \d", question_key(case.question)) for case in new)


def test_validation_and_test_share_no_case(held_out):
    assert all(not set(held_out["validation"][skill]) & set(held_out["test"][skill]) for skill in SKILLS)
    assert all(len(set(each)) == 60 for skills in held_out.values() for each in skills.values())


def test_a_held_out_pair_is_trained_only_as_a_whole_question(trained, held_out):
    held = {case.answer for skills in held_out.values() for case in skills["follow_up"]}
    assert len(held) == 14 and held <= {reply for _, reply in trained}
    short = {
        reply for question, reply in trained if re.fullmatch(r"y ((el|la|un) )?\w+|y que come", question_key(question))
    }
    assert len(short) > 40 and not short & held


def test_the_corpus_is_mixed_in_without_its_held_out_questions(trained):
    corpus = Source().read()
    assert not {question_key(each.question) for each in trained} & {
        question_key(question) for question, _ in corpus.validation + corpus.test
    }
    assert {reply for _, reply in knowledge.bundled("train")} <= {reply for _, reply in trained}


def test_every_known_subject_has_facts_and_no_unknown_one_is_asked_about_in_the_corpus():
    kinds, asked = parts("conversations/questions")["kinds"], dict(map(tuple, knowledge.bundled("train")))
    known = {subject for kind in kinds.values() for subject in listed(kind["known"])}
    assert {topic.subject for topic in knowledge.facts()} == known
    for kind in kinds.values():
        for attribute in kind["attributes"].values():
            questions = (attribute["bundled"].format(subject=subject) for subject in listed(kind["unknown"]))
            assert not asked.keys() & set(map(knowledge.contracted, questions))


def test_the_changes_to_the_corpus_name_replies_that_it_has():
    replies = {reply for _, reply in Source().read().train}
    assert {reply for table in parts("conversations/questions")["bundled"].values() for reply in table} <= replies


def test_it_never_claims_to_read_one_message_at_a_time(trained):
    assert not any("por separado" in reply for _, reply in trained)


@pytest.mark.parametrize(
    ("stated", "denied"),
    [
        (r"(?:¡Hola, |Te llamas )([^!.]+)", "Tu nombre no lo sé"),
        (r"Tienes (\w+) años", "no me has dicho tu edad"),
        (r"Vives en ([^.]+)", "no me has dicho dónde vives"),
        (r"Te gustan? ([^.]+)", "no me has dicho qué te gusta"),
    ],
)
def test_what_it_recalls_is_the_last_thing_that_it_was_told(talks, stated, denied):
    recalled = 0
    for talk in talks:
        told = None
        for question, reply in talk:
            found = re.search(stated, reply)
            assert not (told and denied in reply)
            if found and reply.startswith(("¡Hola, ", "¡Anotado!")):
                told = found[1]
                assert fold(told).removeprefix("el ") in fold(question)
            elif found:
                assert found[1] == told
                recalled += 1
    assert recalled > 100


def test_a_name_typed_in_lower_case_is_greeted_with_its_capital(trained):
    greeted = [(question, found[1]) for question, reply in trained if (found := re.match(r"¡Hola, (\w+)", reply))]
    assert all(name[0].isupper() for _, name in greeted)
    assert 0.45 < sum(name not in question for question, name in greeted) / len(greeted) < 0.6
    assert len({name for _, name in greeted}) > 0.75 * len(greeted)


def test_the_data_card_gives_the_true_shares():
    card = (DATA / "conversations/README.md").read_text(encoding="utf-8")
    shares = {name: int(share) for name, share in re.findall(r"`(\w+)` \| (\d+) \|", card)}
    assert shares == {name: skill.share for name, skill in SKILLS.items()} and sum(shares.values()) == 100
