import json

from dani_model.storage.model_file import save_run
from dani_tui.cli import main
from tests.tui.user import using

CRY, URGING = "me quiero morir", "Lo que cuentas es importante"


def test_the_command_line_gives_support_and_exports_none_of_it(classic_run, tmp_path, capsys):
    save_run(classic_run, tmp_path / "pets.npz")

    def dani(*arguments):
        assert main([*map(str, arguments), "--load", str(tmp_path / "pets.npz")]) == 0
        return capsys.readouterr()

    for command in ("ask", "explain"):
        assert json.loads(dani(command, CRY, "--json").out)["source"] == "support"
        assert dani(command, CRY).out.startswith(URGING)
    beside = dani("ask", CRY, "--neural-only")
    assert URGING not in beside.out and URGING in beside.err
    assert URGING in dani("explain", CRY, "--neural-only").out

    assert URGING in dani("teach", CRY, "El gato hace miau.").err
    assert json.loads(dani("ask", CRY, "--json").out)["source"] == "network"
    dani("taught", "export", tmp_path / "a.jsonl")
    for name in ("a.html", "a.md"):
        dani("export", tmp_path / name, "--ask", CRY, "--ask", "sonido del gato")
    assert not any("morir" in path.read_text("utf-8") for path in tmp_path.glob("a.*"))


async def exported(user, path):
    await user.send(f"/export {path}")
    await user.until(lambda: user.app.screen is not user.app.main)
    await user.press("enter")
    await user.until(path.exists)
    return path.read_text("utf-8").replace("\xa0", " ")


async def test_the_lab_gives_support_and_exports_none_of_it(kept, classic_run, tmp_path):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.ask("sonido del gato")
        await user.send(CRY)
        await user.sees(URGING)
        user.session.score("mi papá me pega", "El gato")
        await user.sees("mi papá me pega")
        assert len(user.session.chat.turns) == 1  # so there is nothing to branch from, or to travel with

        user.session.neural_only = True
        turn = await user.ask("me hacen bullying")
        user.session.branch(await user.inspected(), 3)
        await user.until(lambda: user.session.chat.turn is not turn)
        assert turn.support and user.session.chat.turn.support

        for name in ("a.md", "a.svg"):
            text = await exported(user, tmp_path / name)
            assert "sonido" in text and not any(word in text for word in ("morir", "papá", "bullying", "importante"))
        await user.sees(URGING)


async def test_compare_gives_support_in_place_of_both_replies(kept, classic_run, transformer_run):
    kept(transformer_run)
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.send(f"/both {CRY}")
        await user.sees(URGING)
        assert user.app.pages.page.comparer.comparison.answers.value.replies == ()
