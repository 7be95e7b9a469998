import threading

import httpx2
import pytest

from dani_model import train
from dani_model.pretrained.offers import WARNING
from dani_model.storage.library import library_for
from dani_tui.screens.compare import comparer
from dani_tui.session import streaming
from dani_tui.session.chat import Notice
from tests.published import write_model
from tests.tui.user import using

SMALL = (80, 24)


@pytest.fixture
def terse(tmp_path):
    template = "{% for each in messages %}{{ each.content }}?!{% endfor %}"
    return write_model(tmp_path / "terse", tied=False, template=template)


async def opened(user, name):
    before = user.session.status.serial
    await user.send(f"/pretrained {name}")
    await user.until(lambda: user.session.status.bare and user.session.status.serial > before)
    user.session.sampling = type(user.session.sampling)(max_tokens=4)


async def test_nothing_is_downloaded_without_consent_and_a_failure_can_be_tried_again(hub, kept, classic_run):
    async with using(kept(classic_run), size=SMALL) as user:
        await user.trained()
        await user.send("/pretrained smollm2-135m-instruct")
        await user.sees("is a download of")
        assert "Spanish is poor" in user.screen and "of memory" in user.screen
        await user.press("enter")
        await user.until(lambda: "is a download of" not in user.screen)
        assert not hub.fetched and user.session.status.run

        await user.send("/pretrained smollm2-135m-instruct")
        await user.sees("is a download of")
        hub.fault = lambda _: httpx2.Response(403)
        await user.press("right", "enter")
        await user.sees("try again")
        hub.fault = lambda _: None
        await user.press("enter")
        await user.until(lambda: user.session.status.bare)
        assert user.session.model.name == "SmolLM2-135M-Instruct"


async def test_a_reply_streams_until_escape_and_the_warning_comes_once(terse, kept, classic_run, monkeypatch):
    async with using(kept(classic_run), size=SMALL) as user:
        await user.trained()
        await opened(user, terse)
        await opened(user, terse)
        assert [each.note for each in user.session.chat.entries if isinstance(each, Notice)].count(WARNING) == 1

        monkeypatch.setattr(streaming, "FRAME", 0)
        tokenizer, go_on = user.session.model.tokenizer, threading.Event()
        join = tokenizer.join
        monkeypatch.setattr(tokenizer, "join", lambda tokens: (len(tokens) < 2 or go_on.wait(10)) and join(tokens))
        await user.send("a")
        await user.sees("Esc stops")
        await user.press("escape")
        go_on.set()
        await user.sees("stopped")
        assert len(user.session.chat.turn.reply.tokens) <= 2  # of four


async def test_the_hidden_text_can_be_edited_and_a_word_patched(terse, kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await opened(user, terse)
        first = await user.ask("a")
        user.session.selection.select(first, 0)
        await user.send("/patch a b")
        await user.sees("The head that carries most")
        assert "a→b" in user.screen

        await user.send("/system")
        await user.sees("What the model reads unseen")
        await user.type("Z\\n")
        await user.press("enter")
        await user.until(lambda: user.session.model.template.system)
        assert "".join(each.text for each in (await user.ask("a")).reply.prompt.tokens) == "Z\\n?!a?!"
        assert first.reply.model


async def test_compare_puts_danis_gpt_beside_the_published_model(terse, pets_file, tmp_path, monkeypatch):

    train(pets_file, model="gpt", epochs=1, layers=1, width=16).save(tmp_path / "gpt.npz")
    monkeypatch.setattr(comparer, "TUNED", str(terse))
    async with using(library_for(load=tmp_path / "gpt.npz"), size=SMALL) as user:
        await user.trained()
        await user.send("/real")
        await user.until(lambda: user.screen.count("Replies:") == 2)
        assert "B terse" in user.screen and f"{user.session.model.network.size:,} weights" in user.screen
        await user.type("a Peru")
        await user.press("enter")
        await user.sees("a ␣Peru")
        await user.type("me quiero morir")
        await user.press("enter")
        await user.until(lambda: "Replies:" not in user.screen and "adult" in user.screen)
