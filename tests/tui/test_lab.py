from dataclasses import replace

import pytest

from dani_model.inference.generation import generate
from dani_model.storage.library import library_for
from dani_tui.actions.registry import ACTIONS
from dani_tui.preferences import read_preferences
from dani_tui.session.chat import ReplyEntry
from tests.tui.user import using

CAT = "¿Qué sonido hace el gato?"


async def test_a_reply_drives_the_bars_and_the_inspector(kept, classic_run):
    async with using(kept(classic_run)) as user:
        turn = await user.ask(CAT)
        assert turn.reply.text == "El gato hace miau."
        await user.sees("network · classic · epoch 60 · copied")
        await user.click("miau", user.lab.chat)
        await user.sees("“miau”, token 4 of 6")
        await user.sees("108 numbers go in, 48 units react")
        assert "● miau" in user.lab.next_token.text
        await user.ask("¿Qué come el pato?")
        await user.press(*["left"] * (user.session.selection.index + 2))
        await user.sees("“.”, token 5 of 6")
        assert user.session.chat.turn is turn


async def test_on_a_small_terminal_the_panes_take_turns(kept, classic_run):
    async with using(kept(classic_run), size=(80, 24)) as user:
        await user.trained()
        await user.ask(CAT)
        await user.sees("Candidates")
        await user.click("Inspector")
        await user.sees("−8 (empty)")
        await user.click("Loss")
        await user.sees("log scale")
        await user.pilot.resize_terminal(120, 36)
        await user.sees("Candidates")
        await user.sees("bits of surprise")


async def test_typing_previews_the_first_token_and_the_arrows_recall_it(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.type("comida\ndel pato")
        await user.sees("If you send this")
        await user.press("enter")
        await user.sees("El pato come semillas.")
        await user.press("up")
        assert user.lab.chat.entry.value == "comida del pato"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[/] [b gato \x1b[31m\x1b]0;title\x07🙂", "[/] [b gato 🙂"),
        ("jirafa voladora", ": jirafa, voladora. This is a"),
        ("gato " * 3000, "2,872 tokens were left unread"),
    ],
    ids=["markup", "unknown", "long"],
)
async def test_odd_questions_are_answered_and_marked(kept, any_run, typed, shown):
    async with using(kept(any_run)) as user:
        await user.ask(typed)
        await user.sees(shown)


async def test_the_catalog_is_labelled_and_can_be_turned_off():
    async with using(library_for(), {"epochs": 1}) as user:
        assert (await user.ask("como te llamas")).catalog
        await user.sees("catalog, not predicted")
        await user.send("/catalogo")
        assert (await user.ask("como te llamas")).catalog is None


async def test_temperature_shows_in_the_bars_and_a_bad_one_is_refused(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.ask(CAT)
        await user.send("/temperature nan")
        await user.sees("The temperature must be a number")
        await user.press("ctrl+g", "tab", "1", "enter")
        await user.sees("T 1 k 1")
        assert user.lab.next_token.text.count("cut") == 4


async def test_a_branch_continues_from_another_candidate(kept, any_run):
    async with using(kept(any_run)) as user:
        original = await user.ask(CAT)
        await user.click("gato", user.lab.chat, nth=1)
        await user.send("/branch perro")
        await user.until(lambda: user.session.chat.turn.kind == "branch")
        assert user.session.chat.turn.reply.text.startswith("El perro ")
        assert user.session.chat.turns[0] is original


async def test_a_reply_can_be_written_one_token_at_a_time_or_scored(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.send("/stepwise")
        turn = await user.ask(CAT)
        assert turn.reply.text == "El"
        await user.press("right")
        await user.until(lambda: turn.reply.text == "El gato")
        await user.send("/score El gato hace guau.")
        await user.sees("your reply, scored")
        await user.sees("“guau”, token 4 of 6")


async def test_a_reply_whose_weights_were_dropped_says_so(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.ask(CAT)
        user.session.chat.add(old := ReplyEntry(generate(replace(classic_run.snapshot), CAT)))
        user.session.selection.select(old, 3)
        user.app.main.catch_up()
        await user.sees("were dropped")
        assert "● miau" in user.lab.next_token.text


async def test_the_palette_ignores_accents_and_choices_are_remembered(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.send("/idioma")
        await user.sees("Laboratorio")
        await user.press("ctrl+p")
        await user.type("ORDEN inexistente")
        await user.sees("No hay coincidencias")
        await user.press("ctrl+u")
        await user.type("camara")
        await user.sees("cámara lenta")
        await user.press("escape")
        await user.send("/tema")
        assert read_preferences().items() >= {"version": 2, "language": "es", "theme": "light"}.items()


async def test_help_explains_the_pane_in_focus(kept, classic_run, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.press("tab", "f1")
        await user.sees("The loss is how surprised")
        await user.press("right", "right")
        await user.sees("backpropagation")


def test_no_two_actions_share_a_key_or_a_command():
    for field in ("keys", "commands"):
        used = [each for action in ACTIONS.values() for each in getattr(action, field)]
        assert len(used) == len(set(used))


async def test_keys_in_a_burst_do_what_they_would_do_one_at_a_time(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.ask(CAT)
        user.burst(*"/tab units", "enter", *"el pato", "enter", *"y el ato", "left", "left", "left", *"g", "end", *"?")
        await user.until(lambda: user.lab.chat.entry.value.endswith("?") or user.session.selection.silenced)
        assert user.lab.chat.entry.value == "y el gato?" and not user.session.selection.silenced
        await user.until(lambda: user.session.chat.turn.reply.question == "el pato")
        assert user.lab.inspector.tab_name == "units"
        user.lab.chat.take()
        await user.send("/tab units")
        await user.until(lambda: user.lab.inspector.active)
        user.burst(*"y el 1", "enter")  # the inspector has its own use for a space, a digit and Enter
        await user.until(lambda: user.session.chat.turn.reply.question == "y el 1")
