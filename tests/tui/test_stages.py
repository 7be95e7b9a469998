from dani_model.storage.library import library_for
from dani_tui.views.replies import _whole_characters
from tests.pets import QUICK
from tests.staged import assistant
from tests.tui.user import using
from tests.weights import bytes_of


async def test_the_stages_are_marked_compared_and_added_to_by_a_choice_that_can_be_undone(pets_file, monkeypatch):
    run, active = assistant(monkeypatch), library_for("stages")
    active.fresh(run.choices).keep(run)
    async with using(library_for(pets_file), {**QUICK["classic"], "epochs": 1}) as user:
        await user.trained()
        await user.send("/choose hola")
        await user.sees("Only a GPT learns from choices")
        await user.send("/stages")
        for mark in ("1 pre-training", "2 fine-tuning", "3 preferences"):
            await user.sees(mark)
        await user.press("ctrl+y")
        await user.sees("Which do you prefer?")
        await user.send("2")
        await user.sees("Between the two, yours went")
        (choice,) = active.taught()
        assert user.session.run.snapshot.corpus.taught == (choice,) and choice.rejected
        await user.send("/after hola")
        await user.sees("4 your choices")
        await user.sees("bits a character")
        await user.send("/undo")
        await user.until(lambda: bytes_of(user.session.run) == bytes_of(run))
        await user.send("/mix 0")
        await user.until(lambda: user.session.run.choices.get("mix") == 0 and user.session.run.finished)
        await user.send(f"/fine-tune {pets_file}")
        await user.sees("A new model goes on from this one")
        await user.press("enter")
        await user.until(lambda: user.session.run.source.parent and user.session.run.finished)
        assert [phase.kind for phase in user.session.run.snapshot.phases][2:] == ["prefer", "fine-tune"]


def test_a_character_split_between_tokens_reads_whole_until_one_of_them_is_selected():
    tokens = ["Sí", r" \xc2", r"\xbf", r"\xe2", r"\x82", r"\xac", r"\xc3"]
    assert _whole_characters([*tokens], None) == ["Sí", " ", "¿", "", "", "€", r"\xc3"]
    assert _whole_characters([*tokens], 1)[:3] == tokens[:3]
