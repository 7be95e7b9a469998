from dataclasses import replace

from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions, read
from dani_model.inference.generation import generate
from dani_model.storage.library import library_for
from dani_model.storage.taught import as_lines
from dani_tui.views.replies import END_MARK, reply_text
from tests.pets import PETS, QUICK
from tests.tui.user import using

WOLF = Exchange("¿Qué come el lobo?", "El lobo come [/] 羊.")


async def test_a_sentence_of_running_text_has_no_end_token_and_its_line_breaks_share_a_line(tmp_path):
    (file := tmp_path / "tale.txt").write_text("El gato duerme. El perro ladra. La vaca come.\n" * 9, encoding="utf-8")
    async with using(library_for(file, options=ReadOptions(format="prose")), {"layers": 1, "epochs": 1}) as user:
        await user.trained()
        await user.press("f5")
        await user.sees("The hardest token is")
        assert END_MARK not in user.screen and "…" not in user.app.pages.page.tokens.text
        reply = generate(user.session.model, "El gato", more=0)
        breaks = replace(reply, tokens=(replace(reply.tokens[0], text=r"\n"),) * 3)
        assert reply_text(breaks, breaks=True).plain.count("\n") == 1


async def test_the_exchanges_are_listed_hardest_first_searched_and_scored(tmp_path):
    file = tmp_path / "flawed.jsonl"
    file.write_text(
        as_lines([*PETS, PETS[0], *[PETS[1]] * 3, Exchange(PETS[1].question, "Ni idea.")]), encoding="utf-8"
    )
    async with using(library_for(file), QUICK["classic"]) as user:
        await user.trained()
        await user.press("f5")
        await user.sees("loss at epoch 60")
        page = user.app.pages.page
        assert "Ni idea." in next(row for row in page.table.text.split("\n") if "▸" in row)
        await user.sees("Nothing is held out")
        await user.click("≠ conflicts 5")
        await user.until(lambda: "One question with different answers" in page.tokens.text)
        await user.click("all 29")
        await user.type("QUE pato semillas")
        await user.sees("all 2 ")
        await user.press("enter")
        await user.sees("your reply, scored")
        assert user.session.chat.turn.reply.text == "El pato come semillas."


async def test_a_taught_exchange_is_edited_exported_removed_and_attached_again(pets_file, tmp_path):
    library, exported = library_for(pets_file), tmp_path / "taught.jsonl"
    library.teach(WOLF)

    async def fill_in(key, title, text):
        await user.press(key)
        await user.sees(title)
        await user.type(text)
        await user.press("enter")

    async with using(library, QUICK["classic"], (80, 24)) as user:
        await user.trained()
        await user.send("/taught")
        await user.sees("1 taught")
        await fill_in("e", "Teach Dani", "Ovejas.")
        edited = (Exchange(WOLF.question, "Ovejas."),)
        await user.until(lambda: user.session.run.snapshot.corpus.taught == edited)
        await user.send("/taught")
        await user.sees("lobo? → Ovejas.")
        await fill_in("x", "One exchange on each line", str(exported))
        await user.until(exported.exists)
        assert read(exported).exchanges == edited
        await user.press("d")
        await user.sees("Remove this taught exchange?")
        assert library.taught() == edited
        await user.press("enter")
        await user.until(lambda: "Nothing is taught" in user.app.pages.page.taught.text)
        await fill_in("a", "Name an exported file", str(exported))
        await user.until(lambda: library.taught() == edited)


async def test_a_line_that_a_text_repeats_is_shown_with_its_copies(tmp_path):
    (file := tmp_path / "names.txt").write_text("ana\nluis\nana\neva\n", encoding="utf-8")
    async with using(library_for(file), {"model": "classic", "epochs": 2}) as user:
        await user.trained()
        await user.send("/find ana")
        await user.until(lambda: "more than once" in user.app.pages.page.tokens.text)
