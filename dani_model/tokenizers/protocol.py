"""What every tokenizer can do. A token is a string, and a `Vocabulary` gives it its id."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Self


class Tokenizer(ABC):
    @classmethod
    def fit(cls, texts: Iterable[str], size: int) -> Self:
        """For these training texts, with about `size` tokens at most."""
        return cls()

    @classmethod
    def restore(cls, state: Sequence[str]) -> Self:
        """From what `state` gave. Raises ValueError for anything else."""
        return cls()

    def state(self) -> tuple[str, ...]:
        """All that `fit` learnt, for a model file."""
        return self.table()

    def telling_apart(self, questions: tuple[str, ...]) -> Self:
        """One that gives these questions different tokens. A tokenizer that does not fold already does."""
        return self

    def table(self) -> tuple[str, ...]:
        """Every token that it can give. If there is no end to them, none: the vocabulary then comes from the data."""
        return ()

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Loses nothing: `join` gives the text back."""

    def split_question(self, text: str) -> list[tuple[str, str]]:
        """For a network that never has to write a question: each token beside the text that it came from."""
        return [(token, self.spell(token)) for token in self.split(text)]

    def steps(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """For one that merges: the smallest pieces, beside 0; then the text after each merge, beside its number."""
        return iter(())

    def spell(self, token: str) -> str:
        """One token as it is shown."""
        return token

    def spaces(self, tokens: Iterable[str]) -> list[bool]:
        """Whether a space that is no token's own comes before each."""
        return [False for _ in tokens]

    def join(self, tokens: Sequence[str]) -> str:
        return "".join(" " * space + self.spell(each) for space, each in zip(self.spaces(tokens), tokens, strict=True))
