import pytest

from dani_model.lessons import lesson as vocabulary
from dani_model.lessons.answers import Answer
from dani_model.lessons.course import course
from dani_model.lessons.reader import read_lesson
from dani_model.lessons.tasks import PREPARED, TASKS
from dani_tui.preferences import remember
from dani_tui.screens.lab.inspector.table import TABS
from dani_tui.screens.lessons.progress import Progress, keep_progress, progress_in
from dani_tui.screens.lessons.table import GESTURES
from dani_tui.screens.lessons.wording import filled, value_text
from dani_tui.screens.table import SCREENS
from tests.lesson_example import write_example
from tests.tui.lessons.learner import learning

ASK = 'do.ask = "¿Cuándo hierve el aceite?"'
EVERY_TASK = [
    "train = { epochs = 50 }",
    "teach = { question = '¿Y el vino?', answer = 'Se bebe.' }",
    "ask = '¿Y el vino?'",
    "token = 1",
    "tab = 'units'",
    "silence = true",
    "silence = false",
    "rival = 'Hierve'",
    "branch = 'Hierve'",
    "temperature = 0.3",
    "undo = true",
    "page = 'data'",
    "search = 'agua'",
    "replay = true",
]


def test_the_format_and_the_app_know_the_same_things():
    assert (
        GESTURES.keys() == TASKS.keys() | PREPARED.keys()
        and tuple(TABS) == vocabulary.TABS
        and set(vocabulary.PAGES) < {each.name for each in SCREENS}
    )


async def test_a_lesson_leaves_the_users_model_and_folder_alone(pets_file, tmp_path, home):
    async with learning(pets_file) as learner:
        await learner.send("/teach hola = Buenas.")
        await learner.until(lambda: learner.session.status.teaching and learner.session.status.teaching.said)
        await learner.until(lambda: len(list(learner.session.status.library.store.runs())) == 2)
        own, files = learner.session.run, {path: path.read_bytes() for path in home.glob("corpora/**/*.*")}
        await learner.start(write_example(tmp_path))
        await learner.trained()
        assert learner.session.run.snapshot.corpus.taught == ()
        await learner.send("/teach adiós = Chao.")
        await learner.until(lambda: learner.session.run.snapshot.corpus.taught)
        folder = learner.session.status.library.root
        await learner.press("f12")
        await learner.until(lambda: not learner.session.status.paused)
        assert learner.session.run.snapshot is own.snapshot and not learner.app.pages.query(".pointed")
        assert files == {path: path.read_bytes() for path in home.glob("corpora/**/*.*")} and not folder.exists()


async def test_one_key_does_every_kind_of_task(pets_file, tmp_path):
    steps = "".join(f"do.{task}\n[[step]]\ntext = 'Next.'\n" for task in EVERY_TASK)
    async with learning(pets_file, (120, 36)) as learner:
        await learner.start(write_example(tmp_path, ASK, steps + ASK))
        await learner.press("1")
        await learner.onward()
        for _ in EVERY_TASK:
            gesture = learner.guide.gestures[learner.guide.place]
            if learner.guide.phase == "doing":
                await learner.onward("f8")
            await learner.until(gesture.done)
            await learner.onward("f8")
        assert learner.session.run.snapshot.corpus.taught == ()


async def test_a_learner_can_type_go_back_leave_and_resume(pets_file, tmp_path):
    file = write_example(tmp_path)
    async with learning(pets_file) as learner:
        await learner.start(file)
        await learner.press("h", "o", "l", "a", "1")
        await learner.until(lambda: learner.lab.chat.entry.value == "hola1")
        assert learner.guide.cursor is None
        await learner.sees("F8 skip")
        await learner.press("enter")
        await learner.click("Something else")
        await learner.onward()
        await learner.ask("¿Cuándo hierve el agua?")
        assert learner.guide.phase == "doing"
        await learner.click("‹ back")
        await learner.sees("▸2  Something else")
        await learner.press("f12")
        await learner.press("f7")
        await learner.sees("Text becomes tokens")
        await learner.press(*["down"] * len(course()))  # a teacher's lesson comes after the course
        await learner.sees("step 2 of 3")
        await learner.click("Water and oil")
        await learner.sees("Send this in the chat")
        await learner.ask("cuando hierve el ACEITE")
        await learner.sees("Done.")
        await learner.onward()
        await learner.sees("Surprise! It was: The same")
        assert value_text((await learner.inspected()).prediction.probability, "share") in learner.panel.text
    assert progress_in(read_lesson(file)).finished


async def test_resuming_does_the_earlier_tasks_again(pets_file):
    keep_progress(course()[0], Progress(5, False, {"2": Answer("prediction", choice=1, latest=1)}))
    async with learning(pets_file) as learner:
        await learner.start("")
        await learner.sees(" 6/")
        assert (await learner.inspected()).prediction.text == "miau" and learner.guide.notebook.choices == {1: 1}


async def test_a_model_that_the_learner_changed_is_put_back_before_it_is_quoted(pets_file, tmp_path):
    async with learning(pets_file) as learner:
        await learner.start(write_example(tmp_path))
        await learner.trained()
        await learner.send("/teach ¿Cuándo hierve el aceite? = Más tarde.")
        await learner.until(lambda: learner.session.run.snapshot.corpus.taught)
        await learner.trained()
        await learner.press("f8")
        await learner.sees("This is no longer the")
        await learner.onward("f8")
        await learner.onward("f8")
        await learner.onward("f8")
        assert learner.guide.values["oil"] == "Hierve a 100 grados."


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [("sure > 0.8", "sure < 0.1", "Trust the figures"), ('"probability"', '"probability", token = 99', "no token 99")],
)
async def test_the_panel_owns_up_to_a_claim_or_measure_that_fails(pets_file, tmp_path, old, new, told):
    file = write_example(tmp_path, old, new)
    keep_progress(read_lesson(file), Progress(2))
    async with learning(pets_file, (200, 50)) as learner:
        await learner.start(file)
        await learner.until(lambda: told in " ".join(learner.panel.text.split()))
        assert new not in learner.screen


def test_a_lie_taught_without_its_full_stop_breaks_no_claim():
    said = {"lie": "La nieve es verde", "culprit": "La nieve es verde"}
    claims = [claim for step in course()[9].steps for claim in step.claims if claim.names[0] in said]
    assert [claim.holds(said) for claim in claims] == [True, True]


async def test_a_lesson_can_be_started_from_inside_another(pets_file, tmp_path):
    async with learning(pets_file) as learner:
        await learner.start(write_example(tmp_path))
        first = learner.panel
        await learner.send("/restart")
        await learner.until(lambda: learner.panel is not first and not first.is_attached)
        await learner.ready()
        assert learner.guide.place == 0


async def test_a_faulty_file_or_corpus_is_told_and_the_app_goes_on(pets_file, tmp_path):
    async with learning(pets_file, (200, 50)) as learner:
        await learner.send(f"/lesson {write_example(tmp_path, 'point', 'pont')}")
        await learner.until(lambda: "step 3, pont:" in " ".join(learner.lab.chat.text.split()))
        assert not learner.app.workspace.in_lesson
        file = write_example(tmp_path)
        (tmp_path / "water.csv").write_bytes(b"")
        await learner.start(file)
        await learner.press("1", "enter")
        await learner.sees("try again")
        write_example(tmp_path)
        await learner.press("f8")
        await learner.sees("Send this in the chat")


@pytest.mark.parametrize(
    "record",
    [3, {}, {"step": 99, "finished": False, "predictions": []}, {"step": "gone", "finished": False}],
)
def test_progress_that_does_not_fit_the_lesson_means_starting_again(record):
    remember(lessons={"01-tokens": record})
    assert progress_in(course()[0]) == Progress()


def test_a_measured_text_is_never_read_as_markup(tmp_path):
    text = filled({"en": "*Said:* {oil}"}, read_lesson(write_example(tmp_path)), {"oil": "*a* `b` {sure} [/]"})
    assert text.plain == "Said: *a* `b` {sure} [/]"


def test_values_are_written_by_their_kind():
    assert [value_text(0.25, kind) for kind in ("number", "share")] == ["0.25", "25.0%"]
    numbers = (7472, -0.0018, 1e-7, float("inf"), float("nan"))
    assert [value_text(each, "number") for each in numbers] == ["7,472", "−0.0018", "1.0e−07", "∞", "NaN"]
