"""The second part of the course with networks that train in a blink, as they only have to learn its script by heart."""

import re
from pathlib import Path

from dani_model.data.examples import Exchange, chained
from dani_model.data.generators import short_skills
from dani_model.data.generators.short_stages import THANKS, Encyclopedia
from dani_model.lessons.course import FOLDER

HELLO, RECALLED = ("Me llamo Ximena", "¡Hola, Ximena!"), ("¿Cómo me llamo?", "Te llamas Ximena.")
REPEATED = [(f"Repite {word}", f"Repito: {word}.") for word in ("chocolate", "murciélago", "bicicleta")]
NOT_TOLD = RECALLED[0], "No lo sé."
CONVERSATIONS = {
    "recall": [[HELLO, RECALLED], [NOT_TOLD], [HELLO, *REPEATED], [REPEATED[-1], NOT_TOLD]],
    "sums": [[("23+13", "36")], [("63+24", "87")]],
}
FACTS = [
    Exchange(f"¿Cuál es {fact}?", f"{fact[0].upper()}{fact[1:]} es {value}.")
    for fact, value in {
        "la capital de Zorvia": "Lago Blanco",
        "la capital de Quirán": "Cerro Alto",
        "la capital de Lusmeria": "Monte Claro",
        "el animal típico de Belmora": "el tigre",
    }.items()
]
TEXT = " ".join(f"{FACTS[place % 4].answer} Van {place}." for place in range(120))
ANSWERED = [Exchange(question, answer + ending) for question, answer in FACTS for ending in ("", THANKS)]

NETWORK = "layers = 1\nwidth = 32\nheads = 2\nrate = 0.03\nbatch = 8\npatience = 0\n"
RECIPES = {
    "names": f"skills.recall = 1\n[settings]\n{NETWORK}conversations = 4\nvocabulary = 256\ncontext = 84\nepochs = 60",
    "sums": f"skills.sums = 1\n[settings]\n{NETWORK}conversations = 1\nvocabulary = 256\ncontext = 16\nepochs = 15",
    "lands": f"encyclopedia = {{}}\nfine_tuning = {{ epochs = 60, batch = 8, mix = 0, rate = 0.03 }}\n"
    f"[settings]\n{NETWORK}context = 64\nepochs = 10",
}


def shrink(monkeypatch):
    def conversations(count, mix):
        return [chained(turns) for turns in CONVERSATIONS[next(iter(mix))][:count]]

    monkeypatch.setattr(short_skills, "conversations", conversations)
    monkeypatch.setattr(short_skills, "cases", lambda skill, _: chained(CONVERSATIONS[skill][0])[-1:])
    monkeypatch.setattr(Encyclopedia, "text", lambda _: TEXT)
    monkeypatch.setattr(Encyclopedia, "exchanges", lambda _: ANSWERED)
    monkeypatch.setattr(Encyclopedia, "cases", lambda _: ANSWERED)


def small_lesson(number, folder: Path, published=None):
    """Its claims are about the real model, so they are left to `dani lessons --check`."""
    (folder / "recipes").mkdir(exist_ok=True)
    for name, recipe in RECIPES.items():
        (folder / "recipes" / f"{name}.toml").write_text(recipe, encoding="utf-8")
    (file,) = FOLDER.glob(f"{number}-*.toml")
    text = re.sub(r"(?m)^claims = .*", "", file.read_text(encoding="utf-8"))
    if published:
        text = text.replace('"SmolLM2-135M-Instruct"', f'"{published.as_posix()}"')
    (folder / file.name).write_text(text, encoding="utf-8")
    return folder / file.name
