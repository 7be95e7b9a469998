import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dani_model.storage.library import library_for
from dani_tui.drawing.layout import line
from dani_tui.drawing.scatter import Mark, scatter
from dani_tui.screens.words import page as words
from tests.pets import QUICK
from tests.tui.user import using

coordinates = st.floats(-1, 1)


@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=40), st.integers(1, 60), st.integers(1, 12))
def test_a_label_is_drawn_whole_or_not_at_all_and_never_touches_another(points, width, height):
    labels = [f"猫{place}a" for place in range(len(points))]
    marks = {place: Mark(line(label), line("·") if place > 2 else None) for place, label in enumerate(labels)}
    lines = scatter(np.array(points), marks, width, height, 30)
    drawn = [word for each in lines for word in each.plain.split() if word != "·"]
    assert len(lines) == height and all(each.cell_len <= width for each in lines)
    assert len(set(drawn)) == len(drawn) and set(drawn) <= set(labels)
    assert width < 4 or height < 3 or set(labels[:3]) <= set(drawn)


async def test_a_word_is_found_picked_on_the_map_or_said_to_be_unknown(pets_file):
    async with using(library_for(pets_file), QUICK["classic"]) as user:
        await user.trained()
        await user.send("/word GÁTO")
        await user.sees("“gato” is these 12")
        await user.sees("●gato")
        await user.sees("of the variation")
        page = user.app.pages.page
        await user.click("perro", page.map)
        await user.sees("●perro")
        user.app.workspace.do("word", "gatto")
        await user.sees("Dani does not know “gatto”")
        await user.click("gato", page.vocabulary)
        await user.sees("●gato")


async def test_a_replay_walks_the_time_cursor_from_the_start_to_the_present(pets_file, monkeypatch):
    async with using(library_for(pets_file), QUICK["transformer"] | {"model": "transformer"}, (48, 24)) as user:
        await user.trained()
        monkeypatch.setattr(words, "REPLAY_FRAME", 1000)
        await user.send("/replay")
        await user.sees("Before training")
        await user.press("escape")
        await user.until(lambda: user.session.selection.moment is None)
        monkeypatch.setattr(words, "REPLAY_FRAME", 0.001)
        user.app.workspace.do("replay")
        assert user.session.selection.moment.step == 0
        await user.until(lambda: not user.app.pages.page.search.replaying)
        await user.sees("epoch 40")
        assert user.session.selection.moment is None
