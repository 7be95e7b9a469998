from dani_model.library import library_for
from tests.pets import QUICK
from tests.tui.user import using

CAT = "¿Qué sonido hace el gato?"


async def test_a_reply_drives_the_bars_and_the_inspector(pets_file):
    async with using(library_for(pets_file), QUICK["classic"]) as user:
        await user.trained()
        turn = await user.ask(CAT)
        assert turn.reply.text == "El gato hace miau."
        await user.click("miau", user.lab.chat)
        await user.sees("“miau”, token 4 of 6")
        assert "● miau" in user.lab.next_token.text
        await user.press("left")
        await user.sees("“hace”, token 3 of 6")


async def test_on_a_small_terminal_the_panes_take_turns(pets_file):
    async with using(library_for(pets_file), QUICK["classic"], size=(80, 24)) as user:
        await user.trained()
        await user.ask(CAT)
        await user.sees("Candidates")
        await user.click("Inspector")
        await user.sees("108 numbers go in")
        await user.click("Loss")
        await user.sees("log scale")
