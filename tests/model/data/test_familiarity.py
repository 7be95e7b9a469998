import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.data.familiarity import assess
from dani_model.data.source import Source
from dani_model.data.typos import resemblances
from dani_model.inference.guess import ALIKE
from dani_model.text import clean

LIBRARY = Exchange("What time does the library open?", "At nine.")
FAQ = Corpus(
    "faq",
    (
        LIBRARY,
        Exchange("Where is the canteen?", "On the ground floor."),
        Exchange("How much does lunch cost?", "Three euros."),
        Exchange("Who is the head teacher?", "Nobody knows."),
    ),
)
TEXT = Corpus("text", (Document("El río baja frío."), Document("La niebla sube del río.")))
texts = st.text(max_size=12).map(clean).filter(bool)


def familiar(corpus, question):
    return assess(corpus, question).score >= ALIKE


@pytest.fixture(scope="module")
def bundled():
    return Source().read()


@pytest.mark.parametrize(
    "question",
    ["oye, dime la capital de Francia", "cual es la capital de fransia", "que sonido hace el gatp", "holaaaaa dani 😀"],
)
def test_a_new_phrasing_or_a_typo_is_familiar(bundled, question):
    assert familiar(bundled, question)


@pytest.mark.parametrize(
    "question", ["¿Cuál es la capital de Japón?", "cuanto pesa una vaca", "mi impresora no imprime", "", "¿?", "zzxq"]
)
def test_a_near_miss_or_a_stranger_is_unfamiliar(bundled, question):
    assert not familiar(bundled, question)


def test_few_held_out_phrasings_are_flagged(bundled):
    questions = [question for question, _ in bundled.validation[::3]]
    assert sum(not familiar(bundled, question) for question in questions) < 0.15 * len(questions)


def test_a_near_miss_is_shown_three_different_things_like_it(bundled):
    answers = {answer for _, answer in assess(bundled, "¿Cuál es la capital de Japón?").nearest}
    assert len(answers) == 3 and all("capital" in answer for answer in answers)


def test_nothing_is_shown_when_nothing_is_alike():
    assert assess(FAQ, "zzxq wvvk").nearest == ()


def test_a_tiny_corpus_tells_a_typo_from_another_subject():
    assert familiar(FAQ, "what time does the libary open")
    other = assess(FAQ, "what time does the gymnasium open")
    assert other.score < ALIKE and other.nearest[0] == LIBRARY


def test_unknown_words_alone_are_unfamiliar_even_when_they_resemble_known_ones():
    corpus = Corpus("one", (Exchange("photosynthesis", "Plants eat light."),))
    result = assess(corpus, "photosinthesis")
    assert result.score < ALIKE and result.nearest == corpus.train


def test_teaching_makes_a_question_familiar_and_hides_what_it_overruled():
    pool, later = Exchange("Is there a pool?", "No."), Exchange(LIBRARY.question, "At ten.")
    taught = FAQ.with_taught((pool, later))
    assert not familiar(FAQ, pool.question) and familiar(taught, "is there a POOL")
    nearest = assess(taught, LIBRARY.question).nearest
    assert nearest[0] == later and LIBRARY not in nearest


def test_a_pasted_page_is_unfamiliar(bundled):
    assert not familiar(bundled, " ".join(question for question, _ in bundled.validation))


def test_plain_text_knows_its_own_words_and_their_beginnings():
    assert familiar(TEXT, "la nie") and assess(TEXT, "la nie").nearest[0] == TEXT.train[1]
    assert not familiar(TEXT, "el volcán") and not familiar(TEXT, "¿?")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.builds(Exchange, texts, texts), min_size=1, max_size=5), st.text(max_size=20))
def test_any_corpus_knows_its_own_questions_and_can_judge_any_other(exchanges, question):
    corpus = Corpus("any", tuple(exchanges))
    assert all(familiar(corpus, each.question) for each in exchanges)
    result = assess(corpus, question)
    assert 0 <= result.score <= 1
    assert len({answer for _, answer in result.nearest}) == len(result.nearest) <= 3


@pytest.mark.parametrize("typed", ["caballos", "cabalo", "cablalo", "kaballo", "cavallo", "cabaallo"])
def test_one_slip_or_another_ending_resembles_a_word(typed):
    assert resemblances(typed, {"caballo", "cebolla"}).keys() == {"caballo"}


@pytest.mark.parametrize(("typed", "known"), [("1991", {"1990"}), ("rato", {"gato"}), ("pato", {"pato", "pavo"})])
def test_numbers_short_words_and_known_words_are_no_typos(typed, known):
    assert resemblances(typed, known) == {}


def test_a_corpus_of_sums_is_composed_and_one_of_phrasings_is_looked_up(bundled):
    sums = Corpus("sums", tuple(Exchange(f"{a}+{b}", str(a + b)) for a in range(20) for b in range(20)))
    assert assess(sums, "3+30").composed and not assess(bundled, "hola").composed and not assess(FAQ, "lunch").composed
