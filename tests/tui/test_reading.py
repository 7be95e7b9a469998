import json

from dani_model.storage.library import library_for
from tests.tui.user import using

QUIZ = [{"pregunta": "¿Quién [/b] ladra?", "opciones": ["El gato.", "El perro.", "El pez."], "correcta": 1}]


async def test_a_new_file_is_shown_and_its_question_asked_and_a_used_one_is_not(kept, classic_run, tmp_path):
    quiz = tmp_path / "quiz.json"
    quiz.write_text(json.dumps(QUIZ))
    async with using(kept(classic_run), size=(80, 24)) as user:
        await user.trained()
        await user.send(f"/open {quiz}")
        await user.sees("from 0 or from 1")
        assert "press Enter" not in user.screen
        await user.press("enter")
        await user.sees("Dani cannot train on it as it is")
        assert not any(library_for(quiz).store.runs())
        await user.press("right")
        await user.sees("→ El perro.")
        await user.sees("If they look right, press Enter")
        await user.press("enter")
        await user.sees("Using quiz.json")
        await user.trained()
        assert user.session.run.source.options.first_option == 0
        await user.until(lambda: any(library_for(quiz).store.runs()))
        await user.send(f"/open {quiz}")
        assert user.app.screen is user.app.main
        await user.send("/columns")
        await user.sees("→ El perro.")
