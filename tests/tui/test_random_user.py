"""A short form of tests/benchmarks/random_user.py."""

import pytest

from tests.tui.scenes import play


@pytest.mark.parametrize("scene", ["chat", "published", "stages", "lessons"])
async def test_a_random_user_breaks_nothing(tmp_path, scene):
    (folder := tmp_path / "work").mkdir()
    assert len(await play(scene, folder, 40, seed=0)) >= 2
