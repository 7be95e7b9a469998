from random import Random

import pytest

from tests.fuzzing import CORPORA, damaged, opens, use_corpus


@pytest.mark.parametrize("name", CORPORA)
def test_a_fuzzed_file_is_read_or_refused(tmp_path, name):
    rng = Random(0)
    assert opens(use_corpus, tmp_path / name, CORPORA[name])
    assert False in {opens(use_corpus, tmp_path / name, damaged(CORPORA[name], rng)) for _ in range(30)}
