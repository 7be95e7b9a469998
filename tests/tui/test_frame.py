"""What surrounds the screens, and what every screen and tab can count on."""

import threading
from collections import Counter

import pytest
from textual import events

from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.registry import NETWORKS
from dani_model.storage.library import library_for
from dani_model.text import fold
from dani_tui.actions.registry import ACTIONS
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.layout import line
from dani_tui.screens.lab.inspector.tab import Tab
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.session import selection
from dani_tui.session.background import Background
from dani_tui.session.networks import network_named
from dani_tui.strings import set_language
from tests.pets import QUICK
from tests.tui.user import using


def test_every_action_has_slash_commands_and_keys_of_its_own():
    assert all(each.commands for each in ACTIONS.values())
    used = Counter(word for each in ACTIONS.values() for word in {*map(fold, each.commands)})
    used += Counter(f"key {key}" for each in ACTIONS.values() for key in each.keys)
    assert [word for word, count in used.items() if count > 1] == []


def test_switching_goes_through_every_network(monkeypatch):
    monkeypatch.setitem(NETWORKS, "bigram", NETWORKS["classic"])
    names = list(NETWORKS)
    assert [network_named("", each) for each in names] == [*names[1:], names[0]]
    assert network_named("Bigram", "classic") == "bigram"


async def test_a_small_terminal_names_the_file_and_network_and_lists_every_command(kept, transformer_run):
    async with using(kept(transformer_run), size=(80, 24)) as user:
        await user.trained()
        await user.type("/")
        for language in ("en", "es"):
            set_language(language)
            user.app.main.catch_up()
            await user.until(lambda: {f"/{each.command}" for each in ACTIONS.values()} <= set(user.screen.split()))
            assert "pets" in (top := user.screen.split("\n")[0]) and "transformer" in top


async def test_a_command_can_be_typed_where_there_is_no_line(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.press("f7")
        await user.until(lambda: user.app.pages.page_name == "lessons")
        await user.press(*"/help")
        assert user.app.screen is user.app.main and user.lab.chat.entry.value == "/help"
        user.lab.chat.entry.value = ""
        user.lab.reveal(user.lab.inspector, focus=True)
        await user.until(lambda: user.lab.inspector.has_focus)
        await user.press("/")
        assert user.lab.chat.entry.value == "/"


async def test_twenty_tabs_stay_within_reach_on_a_small_terminal(kept, classic_run, monkeypatch):
    for number in range(12):
        texts = dict.fromkeys(("TITLE", "SUMMARY", "ABOUT"), Note(f"Extra {number}"))
        draw = {"draw": lambda *_, number=number: Drawing([line(f"drawn by {number}")])}
        monkeypatch.setitem(TABS, f"extra{number}", type("Extra", (Tab,), texts | draw))
    async with using(kept(classic_run), size=(80, 24)) as user:
        await user.ask("sonido del gato")
        await user.send("/tab extra 7")
        await user.sees("drawn by 7")
        await user.click("0 see all")
        await user.sees("has no attention")
        await user.type("extra 11")
        await user.press("enter")
        await user.sees("drawn by 11")


async def test_a_model_with_no_training_chats_and_each_view_says_what_it_lacks(kept, classic_run):
    model = LanguageModel(classic_run.snapshot.network, classic_run.snapshot.template)
    async with using(kept(classic_run)) as user:
        user.session.worker.use(lambda: model)
        await user.sees("no record of its training")
        assert "miau" in (await user.ask("sonido del gato")).reply.text
        inspector = user.lab.inspector
        for name in TABS:
            user.app.workspace.do("tab", name)
            lack = inspector.tab.lack
            await user.until(lambda lack=lack: str(lack) in inspector.text if lack else "Working" not in inspector.text)
        assert {"features", "arithmetic", "removal", "units"} <= set(inspector.offered)
        assert not {"sources", "history"} & set(inspector.offered)
        for page in ("data", "report"):
            user.app.workspace.do(page)
            await user.until(lambda: "not at hand" in user.app.pages.page.panes[0].text)
        leaving = {"quit", "theme", "language", "lesson", "network", "stages", "compare_published", "compare_base"}
        for name in (name for name in ACTIONS if name not in leaving):
            user.app.workspace.do(name)
            await user.press("escape")
        assert user.app.is_running and user.session.status.bare is model


async def test_a_token_is_laid_open_on_another_thread_and_keys_wait_for_it(kept, classic_run, monkeypatch):
    async with using(kept(classic_run)) as user:
        turn = await user.ask("sonido del gato")
        released, predict, threads = threading.Event(), selection.predict, set()

        def slowly(*arguments):
            threads.add(threading.current_thread())
            released.wait(30)
            return predict(*arguments)

        monkeypatch.setattr(selection, "predict", slowly)
        place = 0 if user.session.selection.index else 1
        user.session.selection.select(turn, place)
        user.app.workspace.do("branch", "guau")
        await user.type("sigo")
        await user.sees("sigo")
        released.set()
        await user.until(lambda: user.session.chat.turn.kind == "branch")
        assert user.session.chat.turn.reply.tokens[place].text == "guau"
        assert threading.current_thread() not in threads


async def test_looking_at_a_pane_starts_and_stops_nothing(kept, classic_run, monkeypatch):
    async with using(kept(classic_run)) as user:
        await user.ask("sonido del gato")
        for name in user.app.pages.entries:
            user.app.workspace.do(name)
            await user.until(lambda: user.app.pages.page.panes[0].text)
        with monkeypatch.context() as patched:
            patched.delattr(Background, "want")
            patched.delattr(Background, "cancel")
            for pane in (pane for page in user.app.pages.made.values() for pane in page.panes):
                assert pane.state() == pane.state() and pane.draw(60, 20) and pane.shortcuts()


@pytest.mark.parametrize(("command", "keys"), [("", ["f7"]), ("", ["f3"]), ("/lesson 3", ["enter"]), ("", ["ctrl+r"])])
async def test_quitting_while_something_opens_ends_cleanly(kept, classic_run, command, keys):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.type(command)
        for key in keys:
            user.app.post_message(events.Key(key, None))
        user.app.post_message(events.Key("ctrl+q", None))
        await user.until(lambda: user.app.workspace.closing)
    assert user.app.return_code == 0


async def test_the_picker_enters_a_folder_with_two_spaces_in_its_name(pets_file, tmp_path):
    folder = tmp_path / "mis  datos"
    folder.mkdir()
    (folder / "otros.jsonl").write_bytes(pets_file.read_bytes())
    async with using(library_for(pets_file), QUICK["classic"] | {"epochs": 1}) as user:
        await user.press("ctrl+o")
        await user.type(str(tmp_path / "mis"))
        await user.sees("mis  datos")
        await user.press("enter")
        await user.sees("otros.jsonl")


async def test_a_backspace_never_takes_a_letter_typed_after_it(kept, classic_run):
    async with using(kept(classic_run)) as user:
        for key, character in (("a", "a"), ("backspace", None), ("b", "b"), ("c", "c")):
            user.app.post_message(events.Key(key, character))
        await user.pilot.pause()
        assert user.lab.chat.entry.value == "bc"
