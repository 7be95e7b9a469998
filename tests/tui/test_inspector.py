import pytest

from tests.tui.user import using

CAT = "¿Qué sonido hace el gato?"
OPENINGS = {
    "features": "bits of surprise",
    "arithmetic": "more than",
    "removal": "without",
    "units": "Highest in training",
    "sources": "These most taught",
    "history": "“miau” went from",
    "learning": "on a copy, takes “miau”",
}


async def on_miau(user):
    await user.ask(CAT)
    await user.click("miau", user.lab.chat)
    await user.sees("● miau")


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_every_tab_explains_the_token_within_the_width(kept, any_run, size):
    async with using(kept(any_run), size=size) as user:
        await on_miau(user)
        heads = {"attention": "of its attention"} if any_run.snapshot.network.heads else {}
        for tab, opening in (OPENINGS | heads).items():
            await user.press("ctrl+f")
            await user.sees(opening)
            inspector = user.lab.inspector
            assert inspector.tab_name == tab
            assert max(len(each.plain.rstrip()) for each in inspector.drawing.lines) < inspector.size.width


async def test_a_silenced_unit_is_shown_undone_and_never_saved(kept, any_run):
    library = kept(any_run)
    async with using(library) as user:
        await on_miau(user)
        before = (await user.inspected()).prediction
        await user.press("ctrl+f", "4", "enter")
        await user.sees("Esc undoes")
        await user.sees("└─ without")
        assert (await user.inspected()).prediction.logit != pytest.approx(before.logit)
        await user.press("escape")
        assert (await user.inspected()).prediction.logit == before.logit
        assert "Esc undoes" not in user.screen
    assert not library.current().run.snapshot.network.silenced


async def test_time_travel_shows_the_reply_as_it_was_even_after_a_restart(kept, any_run):
    async with using(kept(any_run)) as user:
        await on_miau(user)
        await user.press("tab", *["left"] * len(any_run.timeline))
        await user.sees("This model is untrained")
        await user.sees("at epoch 0:")
        assert (await user.inspected()).prediction.probability < 0.5
        await user.press("escape")
        await user.sees("“miau”, token 4 of 6")


async def test_proving_the_sources_shows_three_probabilities(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await on_miau(user)
        await user.send("/prove")
        await user.sees("Proved: “miau” falls further")
        await user.sees("Without 3 at random")


async def test_a_rival_can_be_named_and_an_unknown_one_is_refused(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await on_miau(user)
        await user.send("/rival bellotas")
        await user.sees("more than “bellotas”")
        await user.press("7")
        await user.sees("takes “bellotas”")
        await user.send("/rival jirafa")
        await user.sees("“jirafa” is in no training reply")
