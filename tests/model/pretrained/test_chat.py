from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model import DaniError, load_pretrained
from dani_model.data.examples import Document, Exchange
from dani_model.inference.generation import branch, generate, score_reply
from dani_model.inference.sampling import GREEDY
from dani_model.pretrained.scoring import score
from dani_model.text import has_controls
from dani_model.tokenizers.roles import Role, Turn
from tests.published import SPECIAL, write_model

ASKED = "<|im_start|>user\nPeru<|im_end|>\n<|im_start|>assistant\n"


def read(model, question, history=()):
    return model.tokenizer.join([each.token for each in model.prompt(question, history).tokens])


def test_the_prompt_is_what_the_template_writes_and_each_token_knows_its_turn(tiny):
    history = (Turn(Role.USER, "a"), Turn(Role.ASSISTANT, "b\n"))
    turns = "<|im_start|>user\na<|im_end|>\n<|im_start|>assistant\nb<|im_end|>\n"
    assert read(tiny, "Peru", history) == f"<|im_start|>system\nBe kind.<|im_end|>\n{turns}{ASKED}"
    said = [(each.text, each.role, each.turn) for each in tiny.prompt("c", history).tokens if not each.control]
    assert said[-4:] == [(".", Role.SYSTEM, -1), ("a", Role.USER, 0), ("b", Role.ASSISTANT, 1), ("c", Role.USER, 2)]


@given(st.lists(st.sampled_from([*SPECIAL, "user", "\ufdd0", "1:", "\ufdd1", "{{ x }}", " ", "é", "😀"]), max_size=4))
def test_typed_text_never_becomes_a_special_token(tiny, parts):
    def special(text):
        return [each.token for each in tiny.prompt(text).tokens if each.token in SPECIAL]

    text = "".join(parts)
    assert special(text) == special("a")
    assert tiny.tokenizer.join(tiny.tokenizer.split(text)) == text
    assert not set(tiny.tokenizer.split(text)) & set(SPECIAL)


def test_no_token_is_shown_with_a_character_that_a_terminal_obeys(tiny):
    assert not any(has_controls(tiny.vocabulary.text(id_)) for id_ in range(len(tiny.vocabulary)))


def test_the_system_prompt_and_the_hidden_tokens_can_be_changed(tiny):
    template = tiny.template
    assert (template.own_system, template.own_frame.before_reply) == ("Be kind.", "<|im_end|>\n<|im_start|>assistant\n")
    rude = tiny.with_template(template.edited("Be rude.", template.own_frame))
    assert read(rude, "Peru") == f"<|im_start|>system\nBe rude.<|im_end|>\n{ASKED}"
    assert "Be brief." in read(rude, "Peru", (Turn(Role.SYSTEM, "Be brief."),))
    framed = tiny.with_template(template.edited("", type(template.own_frame)("", "Q:", "<|im_end|>A:", "\nQ:")))
    assert read(framed, "b", Exchange("a", "x").conversation) == "Q:a<|im_end|>A:x\nQ:b<|im_end|>A:"
    assert [each.token for each in framed.prompt("b").tokens if each.token in SPECIAL] == ["<|im_end|>"]


def test_a_full_context_drops_the_oldest_turns_and_then_cuts_the_question(tiny):
    history = tuple(turn for n in range(9) for turn in Exchange(f"q{n}", f"a{n}").conversation)
    prompt, text = tiny.prompt("Peru", history), read(tiny, "Peru", history)
    assert len(prompt.tokens) <= 120 and "Be kind." in text and text.endswith(ASKED)
    assert f"q{prompt.dropped // 2}" in text and f"a{prompt.dropped // 2 - 1}" not in text
    long = tiny.prompt("x" * 500, history)
    assert (len(long.tokens), long.dropped) == (120, 18)
    assert long.cut == 500 - sum(each.text == "x" for each in long.tokens)
    assert read(tiny, "x" * 10**6).endswith("<|im_start|>assistant\n")


@pytest.mark.parametrize(
    "template",
    [
        "{{ messages.__class__.__mro__ }}",
        "{% include 'config.json' %}",
        "{{ messages.append(1) }}",
        "{{ 'a' * 10000000000 }}",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{{ raise_exception('no') }}",
        "{% if",
    ],
)
def test_a_template_that_misbehaves_gets_a_message(tmp_path, template):
    with pytest.raises(DaniError, match="chat template failed"):
        load_pretrained(write_model(tmp_path, template=template))


def test_a_reply_ends_at_any_stop_token(tiny):
    assert [tiny.vocabulary.tokens[id_] for id_ in tiny.vocabulary.stops] == ["<|im_end|>", "<|endoftext|>"]
    reply = generate(tiny, "Peru", given=["a", "<|endoftext|>", "b"])
    assert (reply.text, reply.ended) == ("a", True)


def test_a_reply_streams_and_can_be_stopped_and_carried_on(tiny):
    whole, seen = generate(tiny, "Peru", more=8), []
    stopped = generate(tiny, "Peru", watch=lambda so_far: seen.append(so_far) or len(seen) == 3)
    assert [each.tokens for each in seen] == [whole.tokens[:count] for count in (1, 2, 3)]
    assert stopped.stopped and stopped.tokens == whole.tokens[:3]
    resumed = branch(tiny, stopped, 3, None, GREEDY, 5)
    assert (resumed.text, resumed.stopped) == (whole.text, False)
    assert resumed.probability == pytest.approx(whole.probability, rel=1e-3)


def test_a_base_model_reads_nothing_but_the_text(tmp_path):
    base = load_pretrained(write_model(tmp_path, template=None)).language_model
    reply = generate(base, "a Peru", more=2)
    assert [each.text for each in (*reply.prompt.tokens, reply.tokens[0])] == ["a", " Peru"]
    assert reply.text.startswith("a Peru") and branch(base, reply, 1, None, GREEDY, 2).text == reply.text
    assert generate(base, "", more=1).prompt.tokens[0].control


def test_a_score_is_that_of_the_replies_token_by_token(tiny):
    reply = score_reply(tiny, "Peru", "Lima")
    found = score(tiny, [Exchange("Peru", "Lima")])
    assert 2 ** (-5 * found.bits_per_character) == pytest.approx(reply.probability, rel=1e-3)
    assert score(replace(tiny, continues=True), [Document("ab" * 200)]).tokens == 401
