import json
import os
from functools import cache

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# No test, however random, reaches Hugging Face or the models that the user has downloaded.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=os.path.join(os.devnull, "hub"))  # noqa: PTH118

import pytest
from hypothesis import settings

from dani_model.data.corpus import Corpus
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from dani_tui.strings import set_language
from tests.pets import HELD_OUT, PETS, QUICK

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own folder, or their language."""
    monkeypatch.setenv("DANI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("DANI_SUPPORT", raising=False)
    set_language("en")
    return tmp_path / "home"


@cache
def pets_run(model):
    return finish(Trainer(new_run(Corpus("pets", PETS, HELD_OUT), {"model": model, **QUICK[model]})))


@pytest.fixture(scope="session")
def classic_run():
    return pets_run("classic")


@pytest.fixture(scope="session")
def transformer_run():
    return pets_run("transformer")


@pytest.fixture(scope="session", params=["classic", "transformer"])
def any_run(request):
    return pets_run(request.param)


@pytest.fixture
def pets_file(tmp_path):
    path = tmp_path / "pets.jsonl"
    path.write_text("".join(json.dumps(exchange.as_json()) + "\n" for exchange in PETS), encoding="utf-8")
    return path


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from tests.hub import serving  # its client is slow to import

    with serving(tmp_path, monkeypatch) as served:
        yield served
