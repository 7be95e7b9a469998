from pathlib import Path

import pytest

import dani_model
from dani_model.storage.library import library_for
from dani_model.training.batches import MOST_VISITS
from tests.command import dani
from tests.pets import PETS


def write(name, *rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n".join(["pregunta,respuesta", *rows]), encoding="utf-8")


@pytest.fixture
def classroom():
    write("clase/ana.csv", "¿Qué es una célula?,Una unidad.", "¿Cuántos huesos hay?,206")
    write("clase/luis/faq.csv", "cuantos huesos hay,300", "¿Qué es un gen?,Un tramo de ADN.")
    write("clase/eva/faq.csv", "¿Cuántos huesos hay?,206")
    return "--data", "clase"


def test_every_file_given_is_read_once_whatever_the_order(classroom):
    ana, luis = "clase/ana.csv", "clase/luis/faq.csv"
    dani("--data", luis, "train", "--data", ana, "--data", ana, "--epochs", 1)
    active = library_for([ana, luis]).current()
    assert active.ready and [each.origin for each in active.run.snapshot.corpus.train] == 2 * ["ana.csv"] + 2 * [
        "faq.csv"
    ]


def test_a_file_in_a_folder_that_cannot_be_used_is_named_and_the_rest_are_read(classroom):
    strays = {"roto.json": b"{", "foto.heic": b"\0", "leeme.txt": b"uno\ndos\n"}
    for name, contents in {**strays, ".DS_Store": b"\0", "~$ana.csv": b"\0", "m.npz": b"\0"}.items():
        Path("clase", name).write_bytes(contents)
    shown = dani("data", "clase", "--json")
    assert {line["file"] for line in shown.lines} == {"ana.csv", "eva/faq.csv", "luis/faq.csv"}
    assert {line.split()[0] for line in shown.err.splitlines() if "passed over" in line} == strays.keys()
    for name in ("roto.json", "leeme.txt"):
        assert name in dani("ask", "hola", "--data", "clase/ana.csv", "--data", f"clase/{name}").mistake
    Path("vacía").mkdir()
    assert "no files" in dani("ask", "hola", "--data", "vacía").mistake


def test_a_new_file_in_the_folder_is_learnt_and_a_broken_one_is_named_without_training_again(classroom):
    dani("train", *classroom, "--epochs", 1)
    Path("clase/roto.json").write_text("{")
    asked = dani("ask", "hola", *classroom).err
    assert "roto.json was passed over" in asked and "Training" not in asked
    write("clase/zoe.csv", "¿Y un virus?,Un parásito.")
    assert "on 6 examples" in dani("ask", "hola", *classroom).err


def test_conflicts_between_files_are_listed_and_settled_by_teaching(classroom):
    assert "(dani conflicts)" in dani("train", *classroom, "--epochs", 40).err
    answers = [{"answer": "206", "files": ["ana.csv", "eva/faq.csv"]}, {"answer": "300", "files": ["luis/faq.csv"]}]
    assert dani("conflicts", *classroom, "--json").json == {"question": "¿Cuántos huesos hay?", "answers": answers}
    assert dani("conflicts", *classroom, "--keep", "1.3").mistake
    assert not dani("conflicts", *classroom, "--keep", "1.2").out
    assert (
        dani("ask", "¿Cuántos huesos hay?", *classroom).out
        == dani("ask", "cuantos huesos hay", *classroom).out
        == "300\n"
    )
    dani("taught", "undo", *classroom)
    assert "1.2  300  (luis/faq.csv)" in dani("conflicts", *classroom).out


def test_the_users_files_win_over_the_bundled_corpus_beside_them(small_bundle):
    write("mine.csv", f"{PETS[0].question},Ronronea.")
    corpus = library_for(["bundled", "mine.csv"]).corpus()
    rows = {each.question: (each.answer, each.origin) for each in corpus.train}
    assert (rows[PETS[0].question], rows[PETS[1].question]) == (("Ronronea.", "mine.csv"), (PETS[1].answer, "bundled"))
    assert library_for("bundled") == library_for() != library_for("./bundled")


def test_python_takes_the_same_sources_and_a_saved_model_remembers_them(classroom):
    write("extra.csv", "hola,Buenas.")
    model = dani_model.train(["clase", Path("extra.csv")], epochs=30)
    (conflict,) = model.conflicts
    assert "answer differently: 1" in str(model.notes)
    model.teach(conflict.question, "206")
    model.save("m.npz")
    again = dani_model.load("m.npz")
    assert not again.conflicts and again.run.snapshot.corpus.train[-1].origin == "extra.csv"


def test_a_few_rows_are_not_drowned_by_the_bundled_corpus(small_bundle):
    write("mine.csv", "¿Qué es un gen?,Un tramo de ADN.", "¿Y un virus?,Un parásito.")
    model = dani_model.train(["mine.csv", "bundled"], model="classic", epochs=1, batch=1)
    model.train(1)
    assert len(model.run.snapshot.corpus.train) == len(PETS) + 2
    assert model.run.snapshot.step == 2 * (len(PETS) + 2 * MOST_VISITS)
