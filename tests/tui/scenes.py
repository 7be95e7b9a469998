"""Where the random user begins, and what it likes to do there."""

from typing import NamedTuple

from dani_model.storage.library import library_for
from dani_model.storage.model_file import save_run
from tests.chats import chatty_run
from tests.pets import QUICK
from tests.tui.monkey import playpen, wander
from tests.tui.user import using


class Scene(NamedTuple):
    data: str | None
    choices: dict | None
    commands: tuple[str, ...]  # to begin with
    favourites: str  # names of actions


CLASSIC, TRANSFORMER = ({"model": model, **QUICK[model]} for model in ("classic", "transformer"))
_GPT = "tab tab tab tab new strike rewrite tokens copying patch silence skills enlarge branch prove teach earlier"
_STAGES = "choose choose pick pick after overdo mix fine_tune preferences undo earlier prove tab longer"
_LESSONS = "continue_lesson continue_lesson lesson_back lesson hand_in summarise_class"
SCENES = {
    "classic": Scene("pets.jsonl", CLASSIC, ("hola",), "tab teach undo twin"),
    "transformer": Scene(None, TRANSFORMER, ("hola",), "tab teach undo compare_networks"),
    "chat": Scene("chats.npz", None, ("me llamo Ana", "¿cómo me llamo?"), _GPT),
    "skills": Scene(None, {"model": "gpt"}, ("hola",), _GPT),
    "published": Scene("pets.jsonl", CLASSIC, ("/pretrained tuned",), f"{_GPT} system compare_published compare_base"),
    "text": Scene("book.txt", {"model": "gpt"}, ("El gato",), f"{_STAGES} {_GPT}"),
    "stages": Scene("stages", {}, ("hola",), _STAGES),
    "sources": Scene("files", CLASSIC, ("/conflicts",), "add_data conflicts open open_as removed corpora data"),
    "lessons": Scene("pets.jsonl", CLASSIC, ("/lesson 1",), _LESSONS),
}


async def play(scene, folder, actions, seed):
    """Returns the actions taken in each place. Nothing that was in the folder may have changed."""
    data, choices, commands, favourites = SCENES[scene]
    with playpen(folder):
        given = {file: file.read_bytes() for file in folder.glob("*.*")}
        if choices is None:
            save_run(chatty_run(), folder / data)
        library = library_for(load=data) if choices is None else library_for(data, choices.get("model"))
        async with using(library, choices) as user:
            await user.until(lambda: user.session.status.run)
            for command in commands:
                await user.send(command)
            visited = await wander(user, actions, seed, favourites.split())
        assert all(file.read_bytes() == contents for file, contents in given.items())
    return visited
