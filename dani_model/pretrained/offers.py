"""The published models that Dani suggests. Any other of the same families can be named."""

from typing import NamedTuple

from dani_model.messages import Note


class Offer(NamedTuple):
    name: str  # on the Hugging Face Hub
    about: Note


TUNED, BASE = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-135M"
OFFERS = (
    Offer(TUNED, Note("A real assistant, tuned to chat. Its Spanish is poor.")),
    Offer(BASE, Note("The same before tuning: it only continues text. Its Spanish is poor.")),
    Offer("HuggingFaceTB/SmolLM2-360M-Instruct", Note("Larger, better and slower. Its Spanish is still poor.")),
)


WARNING = Note("Nobody checks what a published model writes. It can say false or unpleasant things.")
SUGGESTIONS = {  # by whether the model only continues text
    False: ["What is the capital of Peru?", "¿Qué sonido hace el gato?", "Who wrote the novel The Glass Llama?"],
    True: ["The capital of Peru is", "Once upon a time", "El gato hace"],
}


def full_name(name: str) -> str:
    """An offered model can be named without its publisher, in any case."""
    return next((each.name for each in OFFERS if name.lower() in (each.name.lower(), title(each.name).lower())), name)


def title(name: str) -> str:
    return name.rpartition("/")[2]
