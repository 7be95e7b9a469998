from dataclasses import replace

import pytest

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, chained
from dani_model.inference.generation import score_reply
from dani_model.inference.guess import judge
from dani_model.inference.model import LanguageModel

CAT, MIAOW, WOOF = "¿Qué sonido hace el gato?", "El gato hace miau.", "El perro hace guau."
FAQ = Corpus(
    "faq",
    (
        Exchange("What time does the library open?", "At nine."),
        Exchange("Where is the canteen?", "On the ground floor."),
        Exchange("How much does lunch cost?", "Three euros."),
    ),
)
CHATS = Corpus(
    "chats",
    tuple(
        exchange
        for name in ("Ana", "Luis", "Eva")
        for exchange in chained([(f"me llamo {name}", f"¡Hola, {name}!"), ("¿cómo me llamo?", f"Te llamas {name}.")])
    ),
)
SUMS = Corpus("sums", tuple(Exchange(f"{a}+{b}", str(a + b)) for a in range(20) for b in range(20) if a != 7))


@pytest.fixture
def verdict(classic_run):
    """On a reply as if a network that learnt from `corpus` had written it, with that probability for each token."""
    snapshot = classic_run.snapshot

    def of(question, text, probability, corpus=snapshot.corpus, ended=True):
        reply = score_reply(snapshot, question, text)
        tokens = tuple(replace(token, probability=probability, given=False) for token in reply.tokens)
        model = LanguageModel(snapshot.network, snapshot.template, corpus=corpus)
        return judge(model, replace(reply, text=text, tokens=tokens if ended else tokens[:-1]))

    return of


def test_a_trained_question_is_a_guess_only_if_it_gets_another_reply(verdict):
    assert verdict(CAT, MIAOW, 0.1).familiar and verdict(CAT, "El gato", 0.9, ended=False).familiar
    assert verdict(CAT, WOOF, 0.99).doubt == "mismatch"


def test_a_sure_network_is_doubted_off_its_subject(verdict):
    assert verdict("mi impresora no imprime", MIAOW, 0.99).doubt == "question"


def test_a_small_file_passes_a_fair_paraphrase_if_the_network_is_sure_of_the_matching_reply(verdict):
    asked = "when is the library open"
    assert verdict(asked, "At nine.", 0.95, FAQ).familiar
    assert not verdict(asked, "Three euros.", 0.95, FAQ).familiar


def test_a_new_name_is_no_reason_to_doubt_but_an_unsure_network_is(verdict):
    assert verdict("me llamo Ximena", "¡Hola, Ximena!", 0.8, CHATS).familiar
    assert verdict("¿cómo me llamo?", "Te llamas Ximena.", 0.8, CHATS).familiar
    assert verdict("me llamo Ximena", "¡Hola, Ximena!", 0.4, CHATS).doubt == "network"
    assert verdict("me gusta la termodinámica", "¡Hola, Ana!", 0.8, CHATS).doubt == "question"


def test_a_new_sum_is_judged_by_the_network(verdict):
    assert verdict("7+12", "19", 0.9, SUMS).familiar and verdict("7+12", "19", 0.5, SUMS).doubt == "network"


def test_without_the_training_data_a_reply_is_never_called_familiar(verdict):
    assert verdict(CAT, MIAOW, 0.9, None).familiar is None and verdict(CAT, MIAOW, 0.05, None).doubt == "network"
