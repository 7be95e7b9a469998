import json
import zipfile
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.source import Source
from dani_model.inference.generation import generate
from dani_model.messages import DaniError, Note
from dani_model.storage.model_file import is_model, load_run, save_run
from dani_model.storage.sharing import share_run
from dani_model.text import clean
from dani_model.training.run import new_run
from tests.fuzzing import damaged, opens, rezipped, use_model
from tests.pets import PETS
from tests.weights import bytes_of

texts = st.text(min_size=1, max_size=12).map(clean).filter(bool)


@pytest.fixture
def path(tmp_path, classic_run):
    save_run(replace(classic_run, timeline=classic_run.timeline[:2]), tmp_path / "model.npz")
    return tmp_path / "model.npz"


def edit(path, document, keys, value):
    def change(text):
        whole = part = json.loads(text)
        for key in keys[:-1]:
            part = part[key]
        part[keys[-1]] = value
        return json.dumps(whole)

    path.write_bytes(rezipped(path.read_bytes(), f"{document}.json", change))


def nested(depth, inner):
    return inner if depth == 0 else {"template": "{a}" * 8, "details": {"a": nested(depth - 1, inner)}}


def test_a_run_comes_back_whole(any_run, tmp_path):
    save_run(any_run, tmp_path / "model.npz")
    run = load_run(tmp_path / "model.npz")
    assert bytes_of(run) == bytes_of(any_run)
    assert (run.choices, run.seconds, run.finished) == (any_run.choices, any_run.seconds, True)
    assert run.history.validation == any_run.history.validation
    assert run.snapshot.settings.as_choices() == any_run.snapshot.settings.as_choices()
    assert [generate(each, "gato").tokens for each in run.timeline[::9]] == [
        generate(each, "gato").tokens for each in any_run.timeline[::9]
    ]
    assert all((run.optimizer_memory[name] == values).all() for name, values in any_run.optimizer_memory.items())


@settings(max_examples=20)
@given(st.lists(st.builds(Exchange, texts, texts), min_size=1, max_size=3), st.sampled_from(["words", "letters"]))
def test_any_text_survives_a_model_file(tmp_path_factory, exchanges, tokens):
    path, note = (
        tmp_path_factory.getbasetemp() / "any.npz",
        Note("{a}: {b:,}", a=Note("{c}", c=exchanges[0].question), b=1000),
    )
    saved = new_run(Corpus("x", tuple(exchanges), notes=(note,)), {"tokens": tokens})
    save_run(saved, path)
    loaded = load_run(path).snapshot
    assert (loaded.corpus.train, str(loaded.corpus.notes[0])) == (tuple(exchanges), str(note))
    assert loaded.vocabulary.tokens == saved.snapshot.vocabulary.tokens


def test_numpy_alone_reads_the_weights_without_pickle(path, classic_run):
    with np.load(path, allow_pickle=False) as arrays:
        output = arrays[f"step-{classic_run.snapshot.step}/output"]
    assert (output == classic_run.snapshot.network.weights["output"]).all()


def test_a_shared_copy_does_not_name_the_users_folders(classic_run, tmp_path):
    share_run(replace(classic_run, source=Source((tmp_path / "private" / "faq.csv",))), tmp_path / "model.npz")
    assert b"private" not in (tmp_path / "model.npz").read_bytes()


@pytest.mark.parametrize(
    ("document", "keys", "value"),
    [
        ("about", ["format"], "other"),
        ("about", ["finished"], False),
        ("about", ["source", "options", "max_words"], "many"),
        ("about", ["taught"], [["hola", "\x1b]0;x\x07"]]),
        ("run", ["settings", "hidden"], 4096),
        ("run", ["settings", "hidden"], 10**12),
        ("run", ["settings", "seed"], True),
        ("run", ["newest", "tokens"], 10**9),
        ("run", ["plan", 0, "stop"], 1),
        ("run", ["outputs", 1], 10**6),
        ("run", ["tokens", 5], "\x1b[2J"),
        ("run", ["corpus", "train", 0], ["hola", "a " * 100_000]),
        ("run", ["corpus", "notes"], [{"template": "{a.__class__}", "details": {"a": 1}}]),
        ("run", ["corpus", "notes"], [{"template": "{a:999999999}", "details": {"a": 1}}]),
        ("run", ["corpus", "notes"], [nested(3, "x" * 1000)]),
        ("run", ["corpus", "notes"], [nested(30, "")]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_false_claim_or_hostile_text_is_refused(path, document, keys, value):
    edit(path, document, keys, value)
    with pytest.raises(DaniError, match="damaged"):
        load_run(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda raw: b"",
        lambda raw: b"question,answer\n",
        lambda raw: raw[: len(raw) // 2],
        lambda raw: rezipped(raw, "losses.npy", lambda array: array[:-4] + np.float32("nan").tobytes()),
        lambda raw: rezipped(raw, "losses.npy", lambda array: array.replace(b",), }" + b" " * 9, b"000000000,), }")),
        lambda raw: rezipped(raw, "run.json", lambda text: text + b" " * 10**6, zipfile.ZIP_DEFLATED),
    ],
    ids=["empty", "foreign", "cut", "not finite", "huge array", "compressed"],
)
def test_a_damaged_or_foreign_file_gets_a_plain_message(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DaniError, match="damaged, or is not a Dani model"):
        load_run(path)


def test_a_file_from_a_newer_version_says_so(path):
    edit(path, "about", ["version"], 99)
    with pytest.raises(DaniError, match="newer Dani"):
        load_run(path)


def test_a_folder_or_a_missing_file_is_no_model(path):
    assert [is_model(each) for each in (path, path.parent, path / "x", path.with_name("x"))] == [1, 0, 0, 0]


def test_a_fuzzed_file_works_or_is_refused(path):
    raw, rng = path.read_bytes(), Random(0)
    assert generate(load_run(path).snapshot, PETS[0].question).text == PETS[0].answer
    assert {opens(use_model, path, damaged(raw, rng)) for _ in range(60)} == {True, False}
