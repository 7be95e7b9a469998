"""A corpus that either network learns in a fraction of a second."""

from random import Random

from dani_model.data.examples import Exchange

SOUNDS = {"gato": "miau", "perro": "guau", "pato": "cuac", "cerdo": "oinc"}
FOODS = {"gato": "pescado", "perro": "carne", "pato": "semillas", "cerdo": "bellotas"}


def _about(sound_frames, food_frames):
    sounds = [(frame, f"El {pet} hace {sound}.", pet) for pet, sound in SOUNDS.items() for frame in sound_frames]
    foods = [(frame, f"El {pet} come {food}.", pet) for pet, food in FOODS.items() for frame in food_frames]
    return tuple(Exchange(frame.format(pet), answer) for frame, answer, pet in sounds + foods)


PETS = _about(
    ["¿Qué sonido hace el {}?", "sonido del {}", "dime qué ruido hace un {}"],
    ["¿Qué come el {}?", "comida del {}", "dime qué come un {}"],
)
HELD_OUT = _about(["dime el sonido del {}"], ["¿Qué comida come un {}?"])
QUICK = {
    "classic": {"epochs": 60, "batch": 8, "optimizer": "adamw", "rate": 0.02},
    "transformer": {
        "epochs": 40,
        "batch": 8,
        "width": 16,
        "heads": 2,
        "rate": 0.02,
        "weight_decay": 0.03,
        "distractors": 0,
    },
}

ALIKE = (
    Exchange("papa", "Patata."),
    Exchange("papá", "Padre."),
    Exchange("¿Qué es CO?", "Un gas."),
    Exchange("¿Qué es Co?", "Un metal."),
    Exchange(":)", "Bien."),
    Exchange(":(", "Vaya."),
)
_PHRASE = "se puede usar en todas las salas del centro durante"
REPEATING = (
    Exchange("¿Qué pases hay?", f"El corto {_PHRASE} un día. El largo {_PHRASE} todo el año."),
    Exchange("¿Cuándo abre?", "A las nueve."),
)


def directory(rows, rooms):
    """One question for each person, whose room nothing else gives away."""
    random = Random(1)
    return tuple(Exchange(f"¿Dónde está persona{n}?", f"En el aula {random.randrange(rooms)}.") for n in range(rows))
