import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.data.source import Source, corpus_of
from dani_model.data.splits import ENOUGH_PAIRS, hold_out
from dani_model.messages import DaniError
from dani_model.tokenizers.words import question_key
from tests.pets import HELD_OUT, PETS

exchange = st.builds(
    lambda frame, number, answer: Exchange(frame.format(number), answer),
    st.sampled_from(["pregunta {}", "¿Pregunta {}?"]),
    st.integers(0, 60),
    st.sampled_from("aaaabbc"),
)


def keys(exchanges):
    return {question_key(question) for question, _ in exchanges}


@given(st.lists(exchange, min_size=1, max_size=5) | st.lists(exchange, min_size=40, max_size=70))
def test_holding_out_loses_no_exchange_and_no_answer_and_shares_no_question(exchanges):
    train, validation, _ = hold_out(tuple(exchanges))
    assert sorted(train + validation) == sorted(exchanges)
    assert {answer for _, answer in train} == {answer for _, answer in exchanges}
    assert not keys(train) & keys(validation)
    assert set(hold_out(tuple(exchanges[::-1]))[1]) == set(validation)


@pytest.mark.parametrize(
    ("count", "question", "answer", "held"),
    [
        (1, "p {}", "r", 0),
        (50, "p {}", "r {}", 0),
        (40, "p {}", "r", 2),
        (ENOUGH_PAIRS, "p {}", "r {}", ENOUGH_PAIRS // 20),
        (100, "", "línea {}", 0),
        (400, "", "línea {}", 20),
    ],
)
def test_only_what_can_be_spared_is_held_out_and_a_note_says_so(count, question, answer, held):
    _, validation, note = hold_out(
        tuple(
            (Exchange(question.format(n), answer.format(n)) if question else Document(answer.format(n)))
            for n in range(count)
        )
    )
    assert len(validation) == held
    assert str(note).startswith(str(held) if held else "Nothing")


def test_a_taught_question_overrules_the_corpus_and_is_no_longer_held_out():
    taught = (Exchange("sonido del GATO", "Ronronea."), Exchange(HELD_OUT[0].question, "Ronronea."))
    corpus = Corpus("pets", PETS, HELD_OUT, HELD_OUT, taught)
    assert set(corpus.split("train")) ^ set(PETS) == {PETS[1], *taught}
    assert corpus.split("validation") == corpus.split("test") == HELD_OUT[1:]


def test_plain_text_cannot_validate_questions():
    with pytest.raises(DaniError, match="plain text"):
        corpus_of("pets", PETS, (Document("Érase una vez."),))


def test_a_row_skipped_in_a_held_out_file_is_reported_with_the_files_name(pets_file, tmp_path):
    (tmp_path / "exam.csv").write_text("question,answer\nhola,Hola.\nadiós,\n", encoding="utf-8")
    assert str(Source((pets_file,), test=tmp_path / "exam.csv").read().notes[0]).startswith("exam.csv: Skipped 1")
