"""A short form of the fuzzing in tests/benchmarks/faults.py."""

from random import Random

import pytest

from tests import samples
from tests.fuzzing import damaged, opens, use_corpus, use_hand_in, use_model, use_preferences, use_published
from tests.published import write_model


def published(folder):
    return {file.name: file.read_bytes() for file in write_model(folder, shards=2).iterdir()}


@pytest.mark.parametrize(
    ("use", "files", "trials"),
    [
        (use_corpus, lambda _: samples.CORPORA, 8),
        (use_preferences, lambda _: samples.PREFERENCE_FILES, 20),
        (use_hand_in, lambda _: samples.hand_ins(), 20),
        (use_published, published, 6),
        (use_model, samples.model_files, 8),
    ],
    ids=["data", "preferences", "hand-ins", "published", "models"],
)
def test_a_sound_file_works_and_a_fuzzed_one_works_or_is_refused(tmp_path, use, files, trials):
    (folder := tmp_path / "files").mkdir()
    rng, outcomes = Random(0), set()
    for name, sound in files(folder).items():
        outcomes |= {opens(use, folder / name, damaged(sound, rng)) for _ in range(trials)}
        assert opens(use, folder / name, sound), name
    assert False in outcomes
