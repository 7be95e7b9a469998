import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.examples import Exchange
from dani_model.text import clean, fold, has_controls
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, UNKNOWN, Vocabulary
from dani_model.tokenizers.words import Letters, Words, question_key, question_words
from tests.ids import tokenize

AWKWARD = [*"¿?¡!.,:()«»\"'-€ñÑáİ≠ \t\n\x00\x01\x02\u0301\u0303\u202e😀35a", "...", "\x1b[31m", "[/]", *CONTROL_TOKENS]
texts = st.text(max_size=30) | st.lists(st.sampled_from(AWKWARD), max_size=20).map("".join)
tokenizers = st.sampled_from([Words(), Letters()])


@given(texts)
def test_clean_text_is_one_composed_line_that_cleaning_leaves_alone(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned == unicodedata.normalize("NFC", cleaned)
    assert not has_controls(cleaned)
    assert len(cleaned.splitlines()) <= 1


def test_escape_codes_go_and_markup_stays():
    assert clean("\x1b[31mrojo\x1b[0m \x1b]0;título\x07[/] \udc80\u202ey\r\nmás") == "rojo [/] y más"


def test_folding_drops_case_and_accents_but_keeps_what_is_no_accent():
    assert fold("AÑO Pingüino ÁÉÍÓÚ São ≠") == "año pinguino aeiou sao ≠"
    assert question_key(clean("an\u0303o")) == "año" != question_key("ano")


@given(texts)
def test_folding_keeps_every_ñ(text):
    cleaned = clean(text)
    assert fold(cleaned).count("ñ") >= cleaned.lower().count("ñ")
    assert fold(fold(cleaned)) == fold(cleaned)


@given(tokenizers, texts.map(clean))
def test_a_reply_turns_back_into_its_text(tokenizer, text):
    tokens = tokenizer.split(text)
    assert tokenizer.join(tokens) == text


@pytest.mark.parametrize("piece", ["3,50", "8:30", "París", "..."])
def test_numbers_times_and_words_stay_whole(piece):
    assert Words().split(f"Es {piece}")[-1].endswith(piece)


@given(texts.map(clean))
def test_a_key_is_the_tokens_that_the_network_reads(text):
    assert question_key(text) == " ".join(token for token, _ in Words(distinct=()).split_question(text))


def test_a_question_is_the_same_however_it_is_written():
    assert question_key("¿Cómo te llamas?") == question_key("como  TE llamas")
    assert question_words("¿Cuánto es 2+2?") == ["Cuánto", "es", "2", "+", "2"]


@given(tokenizers, texts.map(clean), texts.map(clean))
def test_no_text_becomes_a_control_token(tokenizer, question, answer):
    (tokens,) = tokenize(tokenizer, [Exchange(question, answer)])
    vocabulary, _ = Vocabulary(tokenizer).extended([tokens])
    assert all(id_ > END for id_ in vocabulary.ids_of(tokens.question + tokens.target))


@given(st.lists(st.builds(Exchange, texts.map(clean), texts.map(clean)), max_size=4))
def test_a_vocabulary_grows_only_by_appending(exchanges):
    vocabulary = Vocabulary(Words())
    for tokens in tokenize(Words(), exchanges):
        grown, _ = vocabulary.extended([tokens])
        assert grown.tokens[: len(vocabulary)] == vocabulary.tokens
        assert grown.outputs[: len(vocabulary.outputs)] == vocabulary.outputs
        assert (grown.columns[grown.ids_of(tokens.target)] >= 0).all()
        vocabulary = grown


def test_a_capped_vocabulary_keeps_the_commonest_and_names_the_rest():
    vocabulary, left_out = Vocabulary(Words()).extended(tokenize(Words(), [Exchange("a a b", "c a c d")]), 2)
    assert (vocabulary.tokens[3:], sorted(left_out)) == (("a", "c"), ["b", "d"])
    assert vocabulary.ids_of(["d"]) == [UNKNOWN]
