import pytest

from dani_model import load_pretrained
from tests.published import write_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return load_pretrained(write_model(tmp_path_factory.mktemp("tiny"))).language_model
