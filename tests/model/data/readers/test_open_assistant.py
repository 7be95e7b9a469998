import json

import pytest


def message(text, role, *replies, lang="es", **more):
    return {"message_id": text, "text": text, "role": role, "lang": lang, "replies": list(replies), **more}


TREES = [
    message("hi", "prompter", message("hello", "assistant", lang="en"), lang="en"),
    message("bye", "prompter", message("see you", "assistant", lang="en"), lang="en"),
    message(
        "hola",
        "prompter",
        message("borrada", "assistant", rank=0, deleted=True),
        message("rechazada", "assistant", rank=0, review_result=False),
        message("sin nota", "assistant", rank=None),
        message("peor", "assistant", rank=10),
        message("mejor", "assistant", message("¿y tú?", "prompter", message("muy bien", "assistant")), rank=2),
    ),
]


def flatten(node, parent=None):
    yield {key: value for key, value in node.items() if key != "replies"} | {"parent_id": parent}
    for reply in node["replies"]:
        yield from flatten(reply, node["message_id"])


@pytest.fixture(params=["trees", "flat"])
def export(request):
    flat = [row for tree in TREES for row in flatten(tree)]
    return "\n".join(map(json.dumps, flat if request.param == "flat" else [{"prompt": tree} for tree in TREES]))


def test_each_spanish_prompt_gets_its_best_standing_reply(files, export):
    assert files.pairs("a.jsonl", export) == [("hola", "mejor"), ("¿y tú?", "muy bien")]


def test_every_message_is_used_or_reported(files, export):
    reading = files.read("a.jsonl", export)
    skipped = sum(note.details.get("count", 0) for note in reading.notes)
    assert 2 * len(reading.exchanges) + skipped == sum(len(list(flatten(tree))) for tree in TREES)


def test_language_and_length_can_be_chosen(files, export):
    assert files.pairs("a.jsonl", export, language="EN", max_words=2) == [("hi", "hello")]
    assert "es, en" in files.error("a.jsonl", export, language="fr")


def test_without_spanish_the_commonest_language_is_read(files):
    french = message("salut", "prompter", message("bonjour", "assistant", lang="fr"), lang="fr")
    assert files.pairs("a.json", [french, *TREES[:2]]) == [("hi", "hello"), ("bye", "see you")]
