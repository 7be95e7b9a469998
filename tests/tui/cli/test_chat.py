import pytest

from dani_model.storage.sharing import share_run
from tests.chats import NOT_TOLD, WHO, chatty_run
from tests.command import dani


@pytest.fixture
def gpt(tmp_path):
    share_run(chatty_run(), tmp_path / "gpt.npz")
    return "--load", tmp_path / "gpt.npz"


def test_chat_remembers_until_an_empty_line_and_ask_never_does(gpt):
    def replies(command, *lines):
        return dani(command, *gpt, "--json", stdin="\n".join(lines) + "\n").lines

    told, support, recalled, afresh = replies("chat", "me llamo Eva", "mi papá me pega", WHO, " ", WHO)
    assert (support["source"], recalled["reply"], afresh["reply"]) == ("support", "Te llamas Eva.", NOT_TOLD)
    assert recalled["context_tokens"] == told["context_tokens"] + len(told["tokens"]) + afresh["context_tokens"]
    assert replies("ask", "me llamo Eva", WHO)[1]["reply"] == NOT_TOLD


def test_explain_can_follow_earlier_messages_unless_the_network_reads_one(gpt, pets):
    why = dani("explain", *gpt, "--after", "me llamo Luis", WHO, "--json").json
    assert why["reply"] == "Te llamas Luis." and [each["role"] for each in why["history"]] == ["user", "assistant"]
    assert "Logit lens" in dani("explain", *gpt, "--after", "me llamo Luis", WHO).out
    assert "reads one message at a time" in dani("explain", *pets, "--after", "hola", WHO).err


def test_tokens_loses_nothing_and_a_typed_role_token_is_only_text(gpt):
    text = "- me  llamo <user>"
    tokens = dani("tokens", *gpt, text, "--json").json["tokens"]
    assert "".join(each["text"] for each in tokens) == text and min(each["id"] for each in tokens) > 5
    assert "→ ␣llamo" in dani("tokens", *gpt, text, "--merges").out
