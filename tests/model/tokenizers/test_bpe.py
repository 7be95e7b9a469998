import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.text import has_controls
from dani_model.tokenizers.bpe import BYTES, WORD, BytePairs
from dani_model.tokenizers.templates import ROLE_TOKENS
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS

SPECIAL = [*CONTROL_TOKENS, *ROLE_TOKENS.values()]
TOKENIZER = BytePairs.fit(["el año del gato y el gatito, 2024 aaaa 😀 ¡ya!", " ".join(SPECIAL), *SPECIAL] * 3, 400)
texts = st.text() | st.text("el gato año \n0<>")


@given(texts)
def test_any_text_comes_back_whole_from_tokens_in_the_table(text):
    tokens = TOKENIZER.split(text)
    assert TOKENIZER.join(tokens) == text
    assert set(tokens) <= set(TOKENIZER.table())


@given(texts)
def test_stepping_through_the_merges_in_order_ends_in_the_same_tokens(text):
    numbers, steps = zip(*TOKENIZER.steps(text), strict=True)
    assert (len(steps[0]), steps[-1]) == (len(text.encode()), TOKENIZER.split(text))
    assert list(numbers) == sorted(set(numbers))


@given(st.text("ab c", max_size=60))
def test_each_merge_is_the_commonest_pair_of_its_time(text):
    table = BytePairs.fit([text], 270).table()
    for size, pair in enumerate(BytePairs(table).merges, len(BYTES)):
        earlier = BytePairs(table[:size])
        counts = Counter(each for word in re.findall(WORD, text) for each in pairwise(earlier.split(word)))
        assert counts[pair] == max(counts.values()) > 1


def test_common_words_become_one_token_and_digits_stay_apart():
    assert TOKENIZER.split(" año 2024") == ["ĠaÃ±o", "Ġ", "2", "0", "2", "4"]


def test_typed_text_never_becomes_a_role_token():
    assert set(SPECIAL).isdisjoint(TOKENIZER.table())


def test_part_of_a_character_and_control_characters_are_shown_harmlessly():
    assert [TOKENIZER.spell(token) for token in TOKENIZER.split("é\n\x1b")] == ["\\xc3", "\\xa9", "\\n", "\\x1b"]
    assert not has_controls("".join(map(TOKENIZER.spell, TOKENIZER.table())))
    assert TOKENIZER.join(["a", "Ã"]) == "a�"


def test_an_endless_word_is_cut_into_short_ones():
    assert max(map(len, BytePairs.fit(["a" * 20_000], 300).table())) == 32


@pytest.mark.parametrize("state", [(), BYTES[1:], (*BYTES, "a"), (*BYTES, "a€"), (*BYTES, "abc"), (*BYTES, "")])
def test_only_a_real_table_is_restored(state):
    assert BytePairs.restore(TOKENIZER.state()).merges == TOKENIZER.merges
    with pytest.raises(ValueError, match="byte pairs"):
        BytePairs.restore(state)
