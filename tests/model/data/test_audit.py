from dani_model.data.audit import Audit, Place, audit
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange

HELLO, BYE = Exchange("¡Hola!", "Buenas."), Exchange("Adiós", "Chao.")
CLEAN = Audit((), (), ())


def test_phrasings_of_one_reply_are_no_fault():
    assert audit(Corpus("c", (HELLO, BYE), (Exchange("ey", HELLO.answer),))) == CLEAN


def test_duplicates_are_found_whatever_their_case_and_accents():
    found = audit(Corpus("c", (BYE, HELLO, Exchange("adios", BYE.answer))))
    assert found == Audit(((Place("train", 0), Place("train", 2)),), (), ())


def test_a_row_can_have_every_fault_at_once():
    found = audit(Corpus("c", (HELLO, BYE, HELLO), test=(Exchange("hola", "Otra."),)))
    copies, other = (Place("train", 0), Place("train", 2)), Place("test", 0)
    assert found == Audit(duplicates=(copies,), conflicts=((*copies, other),), leaks=((*copies, other),))


def test_a_question_in_both_held_out_splits_has_not_leaked():
    assert audit(Corpus("c", (HELLO,), (BYE,), (BYE,))) == CLEAN


def test_teaching_settles_a_conflict_and_a_leak():
    corpus = Corpus("c", (HELLO, Exchange(HELLO.question, "Otra.")), (HELLO,))
    assert audit(corpus) != CLEAN
    assert audit(corpus.with_taught((Exchange("hola", "Nueva."),))) == CLEAN


def test_plain_text_is_compared_line_by_line():
    one, two = Document("uno"), Document("dos")
    assert audit(Corpus("c", (one, two), (two,))) == Audit((), (), ((Place("train", 1), Place("validation", 0)),))
