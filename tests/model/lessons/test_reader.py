import json
import random
import tomllib

import pytest

from dani_model.lessons.asking import Question
from dani_model.lessons.course import course, find_lesson
from dani_model.lessons.lesson import LANGUAGES, PAGES, PANES, PLACEHOLDER, TABS
from dani_model.lessons.measures import MEASURES
from dani_model.lessons.reader import MOST_BYTES, read_lesson
from dani_model.lessons.tasks import TASKS
from dani_model.messages import DaniError
from tests.fuzzing import altered, opens, scrambled
from tests.lesson_example import BLOCKS, MANUAL, write_example


def test_each_lesson_has_a_prediction_a_task_and_a_claim():
    for lesson in course():
        assert lesson.verdicts and any(step.task for step in lesson.steps) and any(step.claims for step in lesson.steps)
        assert {"model", "optimizer", "rate", "batch", "epochs", "seed"} <= lesson.steps[0].before.choices.keys()


def test_both_languages_of_a_step_quote_the_same_measures():
    for step in (step for lesson in course() for step in lesson.steps):
        spanish, english = (step.text[language] for language in LANGUAGES)
        assert spanish != english and set(PLACEHOLDER.findall(spanish)) == set(PLACEHOLDER.findall(english))


def test_the_manual_names_every_measure_task_and_place():
    assert [name for name in (*MEASURES, *PANES, *TABS, *PAGES) if f"`{name}`" not in MANUAL] == []
    assert [name for name in TASKS if f"`{name} = " not in MANUAL] == []


def test_a_measure_is_about_the_question_and_token_last_named(tmp_path):
    lesson = read_lesson(write_example(tmp_path))
    assert lesson.measures["sure"].arguments == {"question": Question("¿Cuándo hierve el aceite?"), "token": 3}
    assert lesson.verdicts == {2: 0}


def test_a_lesson_of_format_1_still_opens(tmp_path):
    assert read_lesson(write_example(tmp_path, "format = 2", "format = 1")) == read_lesson(write_example(tmp_path))


def test_one_language_serves_for_both(tmp_path):
    lesson = read_lesson(write_example(tmp_path, '{ es = "Pregúntaselo.", en = "Ask it." }', '"Ask\\u001b[2J it."'))
    assert lesson.steps[1].text == {"es": "Ask it.", "en": "Ask it."}


ASK = 'do.ask = "¿Cuándo hierve el aceite?"'


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("minutes = 2", "minutes = = 2", ": Line 3 is not valid TOML"),
        ("format = 2", "format = 3", ", format: This Dani reads formats 1 and 2"),
        ("format = 2", "", ", format: It is missing"),
        ("minutes = 2", "minuets = 2", ", minuets: There is no such field"),
        ("water.csv", "wine.csv", ", corpus: There is no such file"),
        ("epochs = 60", "epochs = true", ", settings.epochs: epochs must be a whole number"),
        ("epochs = 60", "heads = 2", ", settings: heads is a setting of another network: transformer"),
        ("is {sure}", "is {shure}", BLOCKS["text"].strip().removeprefix("dani: water.toml")),
        ("is {sure}", "is {sure.__class__}", ", step 3, text.en: No measure called"),
        ("is {sure}", "is {sure", ", step 3, text.en: A brace has no partner"),
        ("Ask it.", "Ask {oil}.", ", step 2, text.en: No measure called “oil”"),
        ('"probability"', '"likelihood"', ", step 3, measures.sure.of: It must be one of these"),
        ('"probability"', '"similarity"', ", step 3, measures.sure.word: It is missing"),
        ('"probability"', '"probability", temperature = 0', ", step 3, measures.sure.temperature: It must be a"),
        ("sure > 0.8", "__import__('os')", ", step 3, claims.2: Write two values"),
        ("sure > 0.8", "oil > 0.8", ", step 3, claims.2: Compare a number with a number"),
        ("oil != water", "oil != wine", ", step 1, choices.2.when: No measure called “wine”"),
        (', when = "oil != water"', "", ", step 1, choices.2.when: It is missing"),
        ('point = "next"', 'point = "nest"', ", step 3, point: It must be one of these"),
        (ASK, "do.token = 1", ", step 2, do.token: This needs a reply"),
        (ASK, "do = { ask = 'a', token = 1 }", ", step 2, do: Give the learner exactly one thing"),
        (ASK, f"{ASK}\nwrite = true", ", step 2, do: A step has only one of these"),
        (
            ASK,
            ASK + "\n[[step]]\ntext = '?'\nquiz = [{ en = 'a' }, { en = 'b' }]",
            ", step 3, quiz: Give exactly one choice",
        ),
        (ASK, f"{ASK}\nwhy = 'So.'", ", step 2, why: It explains a quiz"),
        (ASK, f"{ASK}\n[[step]]\ntext = 'More?'\noptional = 1", ", step 3, optional: The last step cannot"),
        (ASK, f"{ASK}\nname = '1'", ", step 2, name: Name it with"),
        (ASK, f"{ASK}\nshows = '{{oil}}'", ", step 2, shows: No measure called"),
        (ASK, "do.undo = true", ", step 2, do: That would leave the model as it is"),
        (ASK, "do.train = { rate = -1 }", ", step 2, do.train.rate: rate must be a number"),
        (ASK, f"{ASK}\nmeasures.oil = {{ of = 'weights' }}", ", step 3, measures.oil: An earlier step has"),
        ("minutes = 2", "minutes = " + "9" * 3000, ", minutes: It must be a whole number"),
        ("minutes = 2", "minutes = " + "[\n" * 5000, ": Its brackets are nested too deep"),
        ("minutes = 2", "a." * 20_000 + "a = 1", ": Line 3 has more than"),
        ("minutes = 2", "#\n" * MOST_BYTES, ": A lesson can have at most"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_told_with_its_place(tmp_path, old, new, told):
    file = write_example(tmp_path, old, new)
    with pytest.raises(DaniError) as error:
        read_lesson(file)
    assert str(error.value).startswith(f"{file}{told}")


@pytest.mark.parametrize("name", ["0", "99", "9" * 5000, "²", "missing.toml", ".", "a\0b", "x" * 5000], ids=range(8))
def test_a_lesson_that_is_not_there_is_refused(name):
    with pytest.raises(DaniError):
        find_lesson(name)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)} = {as_toml(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(map(as_toml, value)) + "]"
    return json.dumps([] if value is None else value).replace("NaN", "nan")


def use_lesson(path):
    lesson = read_lesson(path)
    texts = [lesson.title, *(each.text for step in lesson.steps for each in (step, *step.choices))]
    return [text.replace("\n", "") for wording in texts for text in wording.values()]


def test_a_damaged_file_is_read_or_refused_in_one_clear_line(tmp_path):
    rng, outcomes = random.Random(1), []
    for lesson in course():
        document = tomllib.loads(lesson.file.read_text("utf-8"))
        document = {name: value for name, value in document.items() if name not in ("corpus", "validation")}
        for _ in range(6):
            steps = altered(document["step"], rng)
            for changed in (altered(document, rng), {**document, "step": steps}):
                fields = changed.items() if isinstance(changed, dict) else []
                text = "\n".join(f"{name} = {as_toml(value)}" for name, value in fields).encode()
                outcomes.append(opens(use_lesson, tmp_path / "a.toml", text))
            outcomes.append(opens(use_lesson, tmp_path / "a.toml", scrambled(text, rng)))
    assert 0 < sum(outcomes) < len(outcomes)
