"""What a Python user can do with any language model, wherever its weights came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from dani_model.explain.copying import Copying, copying_heads
from dani_model.explain.explanation import Explanation, explain
from dani_model.explain.patching import Patching, patch_question
from dani_model.inference.chat import Answer, answer
from dani_model.inference.model import LanguageModel, Piece
from dani_model.inference.notebook import table
from dani_model.inference.sampling import Sampling
from dani_model.pretrained import require_libraries
from dani_model.storage.files import full_path
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation, Role, Turn


class Chatbot(ABC):
    @property
    @abstractmethod
    def language_model(self) -> LanguageModel: ...

    def __repr__(self) -> str:
        model = self.language_model
        age = "" if model.epoch is None else f", epoch {model.epoch:.0f}"
        return f"<Dani {model.name}: {model.network.size:,} weights{age}>"

    def _repr_html_(self) -> str:
        weights = self.language_model.network.weights
        return table(repr(self), ("weights", "shape"), ((name, weight.shape) for name, weight in weights.items()))

    @property
    def units(self) -> tuple[str, ...]:
        """The names of the parts that can be silenced."""
        return self.language_model.network.units

    def tokenize(self, text: str) -> list[Piece]:
        return self.language_model.tokenize(text)

    def ask(
        self,
        question: str,
        *,
        after: Answer | None = None,
        system: str = "",
        silence: str | Iterable[str] = (),
        neural_only: bool = False,
        seed: int | None = None,
        **sampling: Any,
    ) -> Answer:
        """Greedily, unless it continues text or `temperature`, `top_k` or `top_p` is given. `max_tokens` is a cap."""
        return answer(
            self.language_model,
            question,
            Sampling.chosen(**sampling),
            Random(seed),
            history=_history(after, system),
            neural_only=neural_only,
            silenced=self._silenced(silence),
        )

    def explain(
        self,
        question: str,
        token: int | None = None,
        *,
        after: Answer | None = None,
        system: str = "",
        silence: str | Iterable[str] = (),
    ) -> Explanation:
        """Token number `token`, from 1, of the network's reply."""
        return explain(self.language_model, question, token, _history(after, system), self._silenced(silence))

    def patch(self, question: str, other: str, token: int | None = None, *, after: Answer | None = None) -> Patching:
        """Where in a GPT a changed word turns token number `token`, from 1, of the reply into another."""
        return patch_question(self.language_model, question, other, token, _history(after, ""))

    def copying_heads(self) -> Copying:
        """The heads of a GPT that copy a name from an earlier turn. Give its `heads` to `silence`, and see."""
        return copying_heads(self.language_model)

    def export_hugging_face(self, folder: Path | str, *, replace: bool = False) -> None:
        """Writes a GPT trained here so that `transformers` loads it."""
        require_libraries()
        from dani_model.pretrained.export import export

        export(self.language_model, full_path(folder), replace=replace)

    def _silenced(self, names: str | Iterable[str]) -> frozenset[int]:
        return frozenset(map(self.language_model.network.unit_named, [names] if isinstance(names, str) else names))


def _history(after: Answer | None, system: str) -> Conversation:
    """A new system prompt takes the place of any earlier one."""
    turns = after.conversation if after else ()
    return (
        (Turn(Role.SYSTEM, clean(system)), *(each for each in turns if each.role != Role.SYSTEM)) if system else turns
    )
