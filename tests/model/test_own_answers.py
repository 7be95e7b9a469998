"""A file's own questions get its own answers, or Dani says that they do not, with advice that works."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dani_model
from dani_model.data.audit import audit
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange, chained
from dani_model.data.source import corpus_of
from dani_model.evaluation.curve import read_curve
from dani_model.evaluation.outcome import shortfall
from dani_model.evaluation.scores import evaluate, whole_replies_right
from dani_model.networks.classic_limits import obstacles
from dani_model.tokenizers.vocabulary import Tokenized
from dani_model.tokenizers.words import Letters, Words, question_key, spelling_key
from dani_model.training.recall import Recall
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from tests.pets import ALIKE, PETS, REPEATING, directory


def trained(rows, **choices):
    return finish(Trainer(new_run(corpus_of("file", tuple(rows)), choices)))


def tokens(tokenizer, text):
    return [token for token, _ in tokenizer.split_question(text)]


@pytest.mark.parametrize("choices", [{}, {"model": "transformer", "width": 32}, {"tokens": "letters"}])
def test_questions_that_the_file_tells_apart_get_their_own_answers_also_once_saved(choices, tmp_path):
    dani_model.train(ALIKE, epochs=60, **choices).save(tmp_path / "m.npz")
    model = dani_model.load(tmp_path / "m.npz")
    assert [model.ask(question).text for question, _ in ALIKE] == [answer for _, answer in ALIKE]
    assert [model.ask(typed).text for typed in ("¡Papá!", "PAPA", "que es CO")] == ["Padre.", "Patata.", "Un gas."]
    assert model.recall.right == len(ALIKE) and not audit(model.run.snapshot.corpus).conflicts


def test_teaching_one_of_two_such_questions_leaves_the_other_as_it_was():
    model = dani_model.train(ALIKE, epochs=60)
    model.teach("Papá", "El mío.")
    model.teach(":D", "Qué risa.")
    assert [model.ask(each).text for each in ("papá", "papa", ":D", ":(")] == [
        "El mío.",
        "Patata.",
        "Qué risa.",
        "Vaya.",
    ]
    assert model.run.snapshot.corpus.overruled == {1}


def test_the_answer_to_one_spelling_is_not_right_for_the_other():
    assert whole_replies_right(ALIKE[:2], ["Padre.", "Padre."]) == (False, True)


@given(st.lists(st.text("aáA ?(:)", min_size=1, max_size=4), min_size=2, max_size=8, unique_by=spelling_key))
def test_any_spellings_with_answers_of_their_own_are_read_differently(questions):
    corpus = Corpus("c", tuple(Exchange(question, str(row)) for row, question in enumerate(questions)))
    assert len({corpus.question_key(question) for question in questions}) == len(questions)


def test_spellings_with_one_answer_stay_one_question():
    assert Corpus("c", (Exchange("¿Qué tal?", "Bien."), Exchange("que tal", "Bien."))).distinct_questions == ()


@pytest.mark.parametrize(
    ("typed", "read"),
    [("(12+13)*2", "(12+13)*2"), ("¿Cuánto es 12 : 4?", "cuanto es 12:4"), ("f(x), 5!", "f(x),5!"), ("Hola.", "hola")],
)
def test_letters_keep_the_marks_within_a_question(typed, read):
    assert "".join(tokens(Letters(()), typed)) == read


def test_words_keep_brackets_only_in_a_formula():
    assert question_key("(1+2)*3") != question_key("1+2*3") and question_key("(hola)") == "hola"


def test_a_tokenizer_of_version_1_reads_as_it_did_and_so_does_its_corpus():
    assert "".join(tokens(Letters.restore(()), "(12+13)*2")) == "12 + 13 * 2"
    assert tokens(Words.restore(()), ":)") == [] and tokens(Words.restore(()), "(Papá+1)") == ["papa", "+", "1"]
    old = Corpus("c", ALIKE, taught=(Exchange("papá", "Otro."),), tells_apart=False)
    assert old.overruled == {0, 1} and new_run(old, {}).snapshot.tokenizer.state() == ()


@pytest.mark.parametrize(("rows", "rooms"), [(400, 4), (5000, 2000)])
def test_no_row_of_a_directory_is_held_out(rows, rooms):
    assert not corpus_of("file", directory(rows, rooms)).validation


def test_a_task_still_has_a_validation_split():
    random = Random(1)
    sentences = [random.sample(range(300), 3) for _ in range(5000)]
    rows = tuple(Exchange(*(" ".join(f"{tongue}{n}" for n in each) for tongue in "ab")) for each in sentences)
    assert len(corpus_of("file", rows).validation) > 200


@pytest.mark.parametrize(
    ("rows", "preset"),
    [
        (directory(20, 1000), "faq"),
        (directory(400, 4), "directory"),
        ([Exchange(f"tema{n % 20} forma{n}", f"r{n % 20}") for n in range(80)], "few-phrasings"),
        ([Exchange(f"tema{n % 20} forma{n}", f"r{n % 20}") for n in range(400)], "phrasings"),
        ([Exchange(f"p{n}", " ".join(f"w{n + k}" for k in range(300))) for n in range(20)], "long-answers"),
    ],
)
def test_a_file_gets_the_preset_of_its_kind_unless_one_is_chosen(rows, preset):
    corpus = corpus_of("file", tuple(rows))
    assert new_run(corpus, {}).snapshot.settings.preset == preset
    assert new_run(corpus, {"preset": "phrasings"}).snapshot.settings.optimizer == "sgd"


def test_a_directory_is_learnt_by_heart():
    run = trained(rows := directory(400, 150), epochs=25)
    assert evaluate(run.snapshot, rows).exact_reply == run.recall.share >= 0.98 and shortfall(run) is None


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([("a", "x y z x y w")], {0: "repeats"}),
        ([("a", "x y z x y")], {0: "repeats"}),
        ([("a", "x y x z"), ("a", "w")], {}),
        ([("a b", "x"), ("b a", "y"), ("b b a a", "z"), ("a a b", "w")], dict.fromkeys(range(3), "order")),
        ([("a b", "x"), ("b a", "x")], {}),
    ],
)
def test_what_the_classic_network_cannot_learn_is_known_beforehand(rows, found):
    assert obstacles([Tokenized(question.split(), reply.split()) for question, reply in rows], window=2) == found


@pytest.mark.parametrize("rows", [REPEATING, (Exchange("Ana ve a Luis", "Ana."), Exchange("Luis ve a Ana", "Luis."))])
def test_a_file_beyond_the_classic_network_gets_the_transformer_unless_the_classic_is_named(rows):
    named = trained(rows, model="classic", epochs=60)
    assert "Use the transformer" in str(shortfall(named)) and "Use the transformer" in str(read_curve(named).advice)
    chosen = trained(rows, epochs=60)
    assert chosen.snapshot.settings.model == "transformer" and chosen.recall.share == 1
    assert "Using the transformer" in str(chosen.snapshot.corpus.limits[0])


@pytest.mark.parametrize(
    ("choices", "setting"),
    [
        ({"epochs": 1}, "epochs"),
        ({"hidden": 1, "epochs": 260}, "hidden"),
        ({"vocabulary": 20, "epochs": 30}, "vocabulary"),
        ({"context": 2, "epochs": 30}, "context"),
        ({"rate": 1e-5, "epochs": 50}, "rate"),
    ],
)
def test_following_the_advice_helps(choices, setting):
    rows = directory(24, 1000)
    before = trained(rows, **choices)
    advice = shortfall(before).details["advice"].details
    assert advice.get("remedy", "rate") == setting
    after = trained(rows, **choices | {setting: advice.get(setting, advice.get("value", 1000))})
    assert after.recall.enough


def test_a_low_level_loss_with_most_replies_wrong_asks_for_more_epochs():
    run = trained(directory(40, 1000), epochs=40)
    reading = read_curve(replace(run, recall=replace(run.recall, right=13, missed=("?",))))
    assert "more epochs" in str(reading.advice) and "Train" in str(reading.advice)


def test_held_out_questions_count_as_the_files_own_and_teaching_mends_them():
    rows = directory(12, 1000)
    run = finish(
        Trainer(new_run(Corpus("c", rows[1:], rows[:1]), {"epochs": 40}, dani_model.train(PETS, epochs=1).run.source))
    )
    assert "held out" in str(shortfall(run))
    trainer = Trainer(run)
    trainer.teach(rows[:1])
    assert finish(trainer).recall.enough


def test_conversations_point_to_the_network_that_reads_them():
    rows = [each for name in ("Ana", "Luis") for each in chained([(f"soy {name}", "Hola."), ("¿quién soy?", name)])]
    assert "Use the GPT" in str(shortfall(trained(rows, epochs=40)))


def test_the_training_loss_is_measured_as_the_validation_loss_is():
    run = finish(Trainer(new_run(Corpus("c", PETS, PETS), {"dropout": 0.8, "epochs": 40})))
    history = run.history
    assert [loss for _, loss in history.measured] == pytest.approx([loss for _, loss in history.validation])
    assert history.batch_loss > 1.5 * history.train_loss


def test_bundled_rows_beside_a_file_do_not_count_as_its_own():
    run = trained([*directory(3, 9), *(replace(each, origin="bundled") for each in REPEATING)], epochs=1)
    assert run.snapshot.settings.model == "classic" and run.recall.questions == 3


def test_settings_fitted_for_rewording_give_way_to_the_preset_that_learns_by_heart():
    start = new_run(corpus_of("file", directory(24, 1000)), {"preset": "phrasings"})
    short = replace(start, recall=Recall(24, 24, 20, missed=("?",)))
    assert "the preset directory" in str(shortfall(short))
