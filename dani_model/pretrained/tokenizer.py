"""A published model's own tokenizer, behind Dani's protocol."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import tokenizers

from dani_model.messages import DaniError
from dani_model.pretrained.files import TOKENIZER, damaged, read_text
from dani_model.text import visible
from dani_model.tokenizers.bpe import BYTES, BytePairs, Pair, merge_steps, numbered
from dani_model.tokenizers.protocol import Tokenizer

_LONE_BYTE = re.compile("<0x([89A-F][0-9A-F])>")
_BYTE_PAIRS, _BYTES = BytePairs(), frozenset(BYTES)


class Placed(NamedTuple):
    token: str
    start: int  # in the text
    stop: int


class PublishedTokenizer(Tokenizer):
    def __init__(self, folder: Path, size: int) -> None:
        """`size` is the number of rows in the embedding table, which may have some to spare."""
        text = read_text(folder / TOKENIZER)
        try:
            self._library = tokenizers.Tokenizer.from_str(text)
        except Exception as error:  # the library raises nothing narrower
            raise damaged(folder / TOKENIZER, error) from error
        self._library.no_truncation()
        self._library.no_padding()
        if self._library.get_vocab_size() > size:
            raise DaniError("This model's tokenizer has more tokens than its weights have rows.")
        self._table = tuple(self._library.id_to_token(id_) or f"<unused {id_}>" for id_ in range(size))
        added = self._library.get_added_tokens_decoder().values()
        self._added = frozenset(each.content for each in added)
        self.special = frozenset(each.content for each in added if each.special)
        self._byte_level = isinstance(self._library.decoder, tokenizers.decoders.ByteLevel)

    def table(self) -> tuple[str, ...]:
        return self._table

    @property
    def opening(self) -> tuple[str, ...]:
        """What it puts before any text."""
        whole = self._library.encode("a")
        return tuple(self._table[id_] for id_ in whole.ids[: [*whole.special_tokens_mask, 0].index(0)])

    def split(self, text: str) -> list[str]:
        """Text that looks like a special token stays text."""
        return [piece for each in self.placed(text) for piece in self.as_text(each.token)]

    def placed(self, text: str) -> list[Placed]:
        """Special tokens are read as such."""
        encoded = self._library.encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        return [Placed(self._table[id_], *at) for id_, at in zip(encoded.ids, encoded.offsets, strict=True)]

    def as_text(self, token: str) -> list[str]:
        """A special token, spelt out in ordinary ones. Any other stays as it is."""
        if token not in self.special:
            return [token]
        parts = (token[:1], token[1:]) if len(token) > 1 else ()
        return [each.token for part in parts for each in self.placed(part) if each.token not in self.special]

    def spell(self, token: str) -> str:
        if token in self._added or (self._byte_level and not _BYTES.issuperset(token)):
            return visible(token)
        if self._byte_level:
            return _BYTE_PAIRS.spell(token)
        if lone := _LONE_BYTE.fullmatch(token):
            return f"\\x{lone[1].lower()}"
        return visible(self.join(["a", token])[1:])  # some decoders drop the space that begins a text

    def join(self, tokens: Sequence[str]) -> str:
        decoder = self._library.decoder
        return str(decoder.decode(list(tokens))) if decoder else " ".join(tokens)

    def steps(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """None unless it is BPE, and its merges alone account for how it cuts this text."""
        normalizer, cutter = self._library.normalizer, self._library.pre_tokenizer
        normal = normalizer.normalize_str(text) if normalizer else text
        words = [word for word, _ in cutter.pre_tokenize_str(normal)] if cutter else [normal]
        steps = list(merge_steps([list(word) for word in words], self._numbers))
        return iter(steps if self._numbers and steps[-1][1] == self.split(text) else ())

    @cached_property
    def _numbers(self) -> dict[Pair, int]:
        return numbered(map(tuple, json.loads(self._library.to_str())["model"].get("merges", ())))
