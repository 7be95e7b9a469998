"""What a network is trained on is what it reads in a chat."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.encoding import lay_out, tokenize
from dani_model.data.examples import Document, chained
from dani_model.data.splits import hold_out
from dani_model.evaluation.scores import whole_replies_right
from dani_model.tokenizers.roles import Role, Turn
from dani_model.tokenizers.templates import RoleTokens
from dani_model.tokenizers.vocabulary import END, START
from dani_model.tokenizers.words import Letters

TEMPLATE = RoleTokens()
texts = st.text("ab<>", min_size=1, max_size=9)
systems = st.lists(texts.map(lambda text: Turn(Role.SYSTEM, text)), max_size=1).map(tuple)
conversations = st.builds(chained, st.lists(st.tuples(texts, texts), min_size=1, max_size=5), systems)


def encoded(examples, context):
    tokenized = tokenize(TEMPLATE, Letters(), examples)
    vocabulary, _ = TEMPLATE.first_vocabulary(Letters()).extended(tokenize(TEMPLATE, Letters(), [Document("ab<>")]))
    return vocabulary, lay_out(TEMPLATE, vocabulary, context, examples, tokenized)


@given(st.lists(conversations, min_size=1, max_size=3), st.integers(1, 60))
def test_each_reply_is_learnt_after_the_prompt_that_a_chat_would_give_it(chats, context):
    exchanges = [each for chat in chats for each in chat]
    vocabulary, batch = encoded(exchanges, context)
    sequences, predicting = batch.sequences()
    for row, exchange in enumerate(exchanges):
        prompt = TEMPLATE.prompt(vocabulary, exchange.history, exchange.question, context)
        ids = vocabulary.ids_of(each.token for each in prompt.tokens)
        assert batch.prompts.row(row).tolist() == ids and len(ids) <= max(2, context)
        assert batch.targets.row(row).tolist() == [*vocabulary.ids_of(exchange.answer), END]
        last = predicting[batch.targets.starts[row]]
        assert sequences.places()[last] == len(ids) - 1
        assert sequences.ids[last + 1 - len(ids) : last + 1].tolist() == ids


def test_a_conversation_is_read_once_and_a_document_begins_at_the_start():
    _, batch = encoded([*chained([("a", "b"), ("aa", "bb")]), Document("ab")], 100)
    sequences, predicting = batch.sequences()
    assert (sequences.lengths.tolist(), batch.conversations.lengths.tolist()) == ([11, 3], [2, 1])
    assert sequences.row(1)[0] == START and len(np.unique(predicting)) == 2 + 3 + 3


def test_a_full_context_drops_the_oldest_exchange_and_keeps_the_system_prompt():
    *_, last = chained([("aaa", "aaa"), ("b", "b"), ("ab", "")], (Turn(Role.SYSTEM, "<"),))
    vocabulary, _ = encoded([last], 24)
    prompt = TEMPLATE.prompt(vocabulary, last.history, last.question, 24)
    assert "".join(each.text for each in prompt.tokens) == "<system><<user>b<assistant>b<end><user>ab<assistant>"
    assert prompt.dropped == 2


def test_a_reply_is_right_only_in_its_own_context():
    exchanges = [
        chained([(pet, "Vale."), ("¿y eso?", sound)])[1] for pet, sound in (("gato", "miau"), ("pato", "cuac"))
    ]
    assert whole_replies_right(exchanges, ["miau", "miau"]) == (True, False)


def test_conversations_are_held_out_whole():
    train, validation, _ = hold_out(
        tuple(e for n in range(200) for e in chained([(f"soy {n}", "Hola."), ("¿y?", f"{n}")]))
    )
    assert (len(train), len(validation)) == (380, 20)
    assert all(second.follows(first) for first, second in zip(validation[::2], validation[1::2], strict=True))
