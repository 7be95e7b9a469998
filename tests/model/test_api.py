import pytest

import dani_model as dani
from dani_model.data.examples import Exchange
from dani_model.storage.taught import as_lines
from tests.pets import HELD_OUT, PETS, QUICK
from tests.weights import bytes_of


@pytest.fixture
def model(classic_run):
    return dani.Model(classic_run)


def test_pairs_and_a_file_train_the_same_model_and_nothing_is_written(pets_file, home):
    seen = []
    from_pairs, from_file = dani.train(PETS, epochs=2, watch=seen.append), dani.train(str(pets_file), epochs=2)
    assert bytes_of(from_pairs.run) == bytes_of(from_file.run) == bytes_of(seen[-1])
    assert "Nothing is held out" in str(from_file.notes[0])
    assert not home.exists()


def test_it_answers_explains_and_samples_repeatably(model):
    assert model.ask(PETS[0].question).text == PETS[0].answer
    assert model.explain(PETS[0].question, 4).as_json()["token"] == "miau"
    hot = [model.ask("gato", temperature=9, seed=seed).text for seed in (1, 1, 2)]
    assert hot[0] == hot[1] != hot[2]


def test_a_test_file_is_scored_and_its_skipped_rows_are_reported(model, tmp_path):
    (tmp_path / "exam.jsonl").write_text(as_lines([*HELD_OUT, Exchange(PETS[0].question, "")]), encoding="utf-8")
    card = model.evaluate(tmp_path / "exam.jsonl")
    assert (model.evaluate().headline.name, card.headline.name, card.headline.exchanges) == ("validation", "test", 8)
    assert "Skipped 1" in str(card.notes[0])


def test_what_is_taught_is_saved_with_the_model(model, tmp_path):
    assert model.teach("¿Y la vaca?", "Muge.").checked == len(PETS + HELD_OUT)
    model.save(tmp_path / "model.npz")
    assert dani.load(str(tmp_path / "model.npz")).ask("y la vaca").text == "Muge."


def test_saving_replaces_a_file_only_when_asked_and_never_the_data(pets_file, tmp_path):
    model = dani.train(pets_file, epochs=1)
    model.save(tmp_path / "model.npz")
    model.save(tmp_path / "model.npz", replace=True)
    with pytest.raises(dani.DaniError, match="already exists"):
        model.save(tmp_path / "model.npz")
    with pytest.raises(dani.DaniError, match="own inputs"):
        model.save(pets_file, replace=True)


@pytest.mark.parametrize(
    ("data", "settings"),
    [([], {}), ([("a", "")], {}), ("missing.csv", {}), (PETS, {"epoch": 1}), (PETS, {**QUICK["classic"], "rate": 1e9})],
)
def test_a_mistake_is_a_dani_error(data, settings):
    with pytest.raises(dani.DaniError):
        dani.train(data, **settings)


def test_results_print_briefly_and_keep_a_users_text_as_text_in_a_notebook():
    model = dani.train([("<b>hola</b>", "<script> $1 y $2"), *PETS], **QUICK["classic"])
    results = model, model.ask("<b>hola</b>"), model.explain("<b>hola</b>"), model.evaluate()
    assert all(len(repr(each)) < 200 for each in (*results, model.run, results[1].reply, model.teach("a", "b")))
    pages = [each._repr_html_() for each in results]
    assert all("<table" in page and "<script>" not in page for page in pages) and "&lt;script&gt;" in pages[1]


def test_silencing_every_unit_leaves_only_the_bias(classic_run):
    model = dani.Model(classic_run)
    why = model.explain(PETS[0].question, silence=model.units).as_json()
    assert why["logit"] == pytest.approx(why["bias"]) and model.ask(PETS[0].question).text == PETS[0].answer
    with pytest.raises(dani.DaniError, match="no unit called L9"):
        model.ask("hola", silence="L9")
