from dataclasses import replace

from dani_model.storage.library import library_for
from dani_model.storage.model_file import load_run
from dani_model.training.trainer import finish
from tests.pets import QUICK
from tests.tui.user import using

CAT = "¿Qué sonido hace el gato?"
ENDLESS = {**QUICK["classic"], "epochs": 100_000}


def same_weights(first, second):
    return all((second.network.weights[name] == weight).all() for name, weight in first.network.weights.items())


def step(user):
    return user.session.run.snapshot.step


async def test_no_time_is_promised_from_the_first_steps(pets_file):
    async with using(library_for(pets_file), ENDLESS) as user:
        await user.sees("tok/s")
        await user.press("ctrl+t")
        await user.sees("paused")
        status = replace(user.session.status, paused=False, seconds_left=7200, tokens_per_second=900)
        for at, promised in ((20, False), (2000, True)):
            user.session.status = replace(
                status, run=replace(status.run, snapshot=replace(status.run.snapshot, step=at))
            )
            assert ("2.0 h left" in user.lab.loss.draw(70, 10).caption.plain) == promised


async def test_it_answers_while_it_trains_and_can_be_paused_and_stepped(pets_file):
    async with using(library_for(pets_file), ENDLESS) as user:
        turn = await user.ask(CAT)
        await user.sees("tok/s")
        await user.press("ctrl+t")
        await user.sees("paused")
        paused_at = step(user)
        await user.send("/step")
        await user.until(lambda: step(user) == paused_at + 1)
        assert (await user.inspected()).source.step == turn.reply.model.step < paused_at
        await user.send("/slow")
        await user.until(lambda: step(user) == paused_at + 2)


async def test_quitting_and_reopening_gives_the_weights_of_an_unbroken_run(pets_file):
    library = library_for(pets_file)
    async with using(library) as user:
        user.session.worker.slow(True)
        user.session.worker.open(library, QUICK["classic"])
        await user.until(lambda: user.session.status.serial == 2 and step(user) > 0)
        await user.send("/salir")
    assert not next(library.store.runs()).about.finished
    async with using(library) as user:
        await user.trained()
        assert same_weights(user.session.run.snapshot, finish(library.fresh(QUICK["classic"]).trainer()).snapshot)
        assert len(user.session.run.history.train) == step(user)


async def test_a_diverged_experiment_says_so_and_spares_the_model_before_it(kept, classic_run):
    library = kept(classic_run)
    async with using(library) as user:
        await user.trained()
        await user.press("ctrl+r", "tab", *"1e9", "enter")
        await user.sees("Try a lower")
        await user.ask(CAT)
    assert same_weights(library.current().run.snapshot, classic_run.snapshot)


async def test_a_setting_that_cannot_work_is_refused_in_the_form(kept, transformer_run):
    async with using(kept(transformer_run)) as user:
        await user.trained()
        await user.press("ctrl+r")
        await user.click("2 ", nth=0, within=user.app.screen._inputs["heads"])
        await user.press("end", "ctrl+u", "3", "enter")
        await user.sees("3 heads do not divide a width of 16")


async def test_training_longer_makes_a_run_that_can_be_left_for_the_earlier_one(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.send("/longer 5")
        await user.sees("epoch 65/65")
        await user.until(lambda: len(list(user.session.status.library.store.runs())) == 2)
        await user.send("/runs")
        await user.press("down", "enter")
        await user.sees("epoch 60/60")


async def test_teaching_is_watched_kept_and_undone(kept, any_run):
    library = kept(any_run)
    async with using(library) as user:
        await user.ask("¿Qué hace la vaca?")
        await user.press("ctrl+l")
        await user.type("La vaca hace mu.")
        await user.press("enter")
        await user.sees("Learnt.")
        rising = user.session.status.teaching.probabilities
        assert rising[0] == 0 < 0.3 < rising[-1]
        assert (await user.ask("que hace la vaca")).reply.text == "La vaca hace mu."
        await user.press("ctrl+z")
        await user.until(lambda: not user.session.run.snapshot.corpus.taught)
        assert same_weights(user.session.run.snapshot, any_run.snapshot)
    assert library.taught() == ()


async def test_a_file_that_cannot_be_read_leaves_the_model_in_place(kept, classic_run, tmp_path):
    (tmp_path / "[b]empty.csv").touch()
    (tmp_path / "faq.csv").write_text("pregunta;respuesta\n¿Cuándo abre?;A las 8:30.\n", encoding="cp1252")
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.send(f"/open {tmp_path / '[b]empty.csv'}")
        await user.sees("It holds no exchanges")
        await user.press("escape")
        assert (await user.ask(CAT)).reply.text == "El gato hace miau."
        await user.press("ctrl+o")
        await user.type(str(tmp_path / "fa"))
        await user.sees("faq.csv")
        await user.press("enter")
        await user.sees("→ A las 8:30.")
        await user.type("a b c d e f g")  # someone who is already typing a question
        await user.press("enter")
        await user.sees("Using faq.csv")
        await user.trained()
        assert (await user.ask("cuando abre")).reply.text == "A las 8:30."


async def test_a_bad_file_at_the_start_ends_the_app_with_its_reason(tmp_path):
    async with using(library_for(tmp_path / "missing.csv")) as user:
        await user.until(lambda: user.app.parting)
    assert user.app.return_code == 1
    assert "missing.csv" in user.app.parting[0]


async def test_saving_never_replaces_a_file_unasked(kept, classic_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dani-classic.npz").write_text("someone's work")
    async with using(kept(classic_run)) as user:
        await user.trained()
        await user.press("ctrl+s", "enter")
        await user.sees("whoever gets it")
        await user.until(lambda: user.app.screen.query("#message.problem"))
        assert (tmp_path / "dani-classic.npz").read_text() == "someone's work"
        await user.press("tab", "right", "enter")
        await user.sees("Saved")
    assert same_weights(load_run(tmp_path / "dani-classic.npz").snapshot, classic_run.snapshot)
