from dani_model.storage.library import library_for
from tests.pets import QUICK
from tests.tui.monkey import wander
from tests.tui.user import using


async def test_a_random_user_breaks_nothing(pets_file, monkeypatch):
    monkeypatch.chdir(pets_file.parent)
    original = pets_file.read_bytes()
    async with using(library_for(pets_file), {**QUICK["classic"], "epochs": 2000}) as user:
        visited = await wander(user, 200, seed=0)
    assert len(visited) >= 4
    assert pets_file.read_bytes() == original
