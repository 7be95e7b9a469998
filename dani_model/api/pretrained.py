"""A published model as a Python user holds it."""

from pathlib import Path

from dani_model.api.chatbot import Chatbot
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.pretrained import require_libraries


class Pretrained(Chatbot):
    """It chats and explains like a model trained here. It has no training data, and cannot be trained."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    @property
    def language_model(self) -> LanguageModel:
        return self._model


def load_pretrained(name_or_folder: Path | str, *, download: bool = True) -> Pretrained:
    """A name is downloaded from Hugging Face the first time, and after that needs no network."""
    require_libraries()
    from dani_model.pretrained import hub
    from dani_model.pretrained.model import read_model

    source = hub.source_of(name_or_folder)
    if not (folder := hub.folder_of(source)):
        if not download:
            raise DaniError("{name} has not been downloaded.", name=source)
        folder = hub.download(hub.quote(source), lambda _: None)
    return Pretrained(read_model(folder, source))
