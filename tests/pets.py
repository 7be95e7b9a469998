"""A corpus that either network learns in a fraction of a second."""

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
