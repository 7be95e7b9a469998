"""What a view may need, and a model may lack. A view lists its needs, and never asks which network it has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_tui.session.status import Status


@dataclass(frozen=True)
class Need:
    met: Callable[[LanguageModel, Status], object]
    why_not: Note


MODEL = Need(lambda *_: True, Note("No model. Ctrl+O opens a file."))
ATTENTION = Need(lambda model, _: model.network.heads, Note("This network has no attention. Ctrl+N changes it."))
CAUSAL = Need(lambda model, _: model.network.causal, Note("This needs a GPT. Ctrl+N changes the model."))
CORPUS = Need(lambda model, status: model.corpus and status.run, Note("This model's training data is not at hand."))
TIMELINE = Need(
    lambda model, status: model.epoch is not None and status.run,
    Note("This model came with no record of its training."),
)


def unmet(needs: Sequence[Need], status: Status, model: LanguageModel | None = None) -> Note | None:
    """Why a view with these needs cannot be given of that model, by default the one in use."""
    model = model or status.model
    if model is None:
        return None if not needs else Note("Getting the data ready…") if status.opening else MODEL.why_not
    return next((need.why_not for need in needs if not need.met(model, status)), None)
