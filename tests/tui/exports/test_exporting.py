from xml.etree import ElementTree

import pytest

from dani_model.storage.library import library_for
from dani_model.storage.model_file import save_run
from dani_tui.cli import main
from tests.pets import PETS, QUICK
from tests.tui.user import using


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def export(classic_run, tmp_path, folder):
    save_run(classic_run, tmp_path / "pets.npz")
    return lambda *arguments: main(["export", *arguments, "--load", str(tmp_path / "pets.npz")])


def test_the_ending_chooses_the_format(export, folder):
    asked = ["--ask", "sonido del gato", "--ask", "comida del pato"]
    assert [export("a.HTML", *asked), export("a.md", *asked), export("a.csv")] == [0, 0, 0]
    page, chat, loss = ((folder / name).read_text("utf-8") for name in ("a.HTML", "a.md", "a.csv"))
    assert page.startswith("<!DOCTYPE html>") and "comida del pato" in page and str(folder.parent) not in page
    assert "**Dani:** El gato hace miau." in chat and "**Dani:** El pato come semillas." in chat
    assert loss.startswith("step,epoch,")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.pdf"], "End the name in .html"),
        (["a.svg"], "Only the app"),
        (["a.md"], "needs questions"),
        (["a.csv", "--ask", "hola"], "has no chat"),
        (["a" * 300 + ".csv"], "Cannot write"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(export, folder, capsys, arguments, said):
    assert export(*arguments) == 1
    problem = capsys.readouterr().err
    assert said in problem and problem.count("\n") == 1 and not list(folder.iterdir())


def test_a_file_is_replaced_only_when_forced(export, folder):
    (folder / "a.csv").write_text("mine")
    assert export("a.csv") == 1 and (folder / "a.csv").read_text() == "mine"
    assert export("a.csv", "--force") == 0 and (folder / "a.csv").read_text().startswith("step")


def test_the_data_file_is_never_replaced(folder):
    data = "question;answer\n" + "".join(f"{question};{answer}\n" for question, answer in PETS)
    (folder / "pets.csv").write_text(data, encoding="utf-8")
    assert main(["export", "pets.csv", "--data", "pets.csv", "--force"]) == 1
    assert (folder / "pets.csv").read_text("utf-8") == data


async def test_each_command_of_the_app_writes_its_file(pets_file, folder):
    async def confirm(command, name):
        await user.send(command)
        await user.sees("if it exists")
        await user.press("enter")
        await user.until(lambda: (folder / name).exists() and user.app.screen is user.app.main)
        return (folder / name).read_text("utf-8")

    async with using(library_for(pets_file), QUICK["classic"]) as user:
        await user.trained()
        await user.send("/markdown")
        await user.sees("The chat is empty")
        await user.ask("sonido del gato <b>")
        svg = await confirm("/screenshot", "dani-screen.svg")
        shown = "".join(ElementTree.fromstring(svg).itertext()).replace("\xa0", " ")
        assert "miau" in shown and "if it exists" not in shown and "/screenshot" not in shown and "url(" not in svg
        assert "gato \\<b\\>" in await confirm("/markdown", "dani-chat.md")
        assert "train_loss" in await confirm("/csv", "dani-loss.csv")
        page = await confirm("/exportar clase.html", "clase.html")
        assert "gato &lt;b&gt;" in page and str(folder.parent) not in page

        await user.send("/export clase.html")
        await user.sees("if it exists")
        await user.press("enter")
        await user.sees("Choose another name")
