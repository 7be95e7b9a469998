"""Byte-pair encoding (BPE): start from single bytes, and keep joining the two neighbours that occur together most.

Any text is some bytes, so nothing is lost and no word is unknown. A token is its bytes, each written as one visible
character in GPT-2's way: " año" is "ĠaÃ±o".
"""

import heapq
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from typing import Self

from dani_model.text import visible
from dani_model.tokenizers.protocol import Tokenizer

# No token crosses the edge of one of these words, so a digit stands alone and "<user>" can never be one token. The
# ranges are spelt out, as \w differs between regex engines. The limit on length keeps merging quick on any text.
_LETTERS = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff"
WORD = f" ?[{_LETTERS}]{{1,32}}| ?[^{_LETTERS}0-9 \n]{{1,32}}|[0-9 \n]"
LONGEST_TOKEN = 1 + 32 * 4  # bytes
FITTED_WORDS = 5000  # the commonest, or twice the tokens if that is more. Rare words are better spelt in common pieces.

_words = re.compile(WORD).findall
# No word crosses a space or a line break, and a text repeats what lies between them, so each chunk is read once.
_chunks = re.compile(" ?[^ \n]+|[ \n]").findall
_spare = count(256)
BYTES = tuple(chr(byte if chr(byte).isprintable() and byte != 32 else next(_spare)) for byte in range(256))
_BYTE_OF = {character: byte for byte, character in enumerate(BYTES)}

type Pair = tuple[str, str]


class BytePairs(Tokenizer):
    def __init__(self, table: Sequence[str] = BYTES) -> None:
        """`table` holds the 256 bytes, then the token that each merge made, in order."""
        self._ranks = {token: rank for rank, token in enumerate(table)}
        self._cached: Callable[[str], tuple[str, ...]] = lru_cache(maxsize=1 << 19)(self._split_chunk)

    @classmethod
    def fit(cls, texts: Iterable[str], size: int) -> Self:
        """At most `size` tokens, though never fewer than the bytes. A pair that occurs only once is not merged."""
        words: Counter[str] = Counter()
        for chunk, times in Counter(chain.from_iterable(map(_chunks, texts))).items():
            for word in _words(chunk):
                words[word] += times
        merges = _learn_merges(words.most_common(max(FITTED_WORDS, 2 * size)), size - len(BYTES))
        return cls([*BYTES, *(left + right for left, right in merges)])

    @classmethod
    def restore(cls, state: Sequence[str]) -> Self:
        ranks = {token: rank for rank, token in enumerate(state)}

        def is_a_merge(token: str) -> bool:
            halves = ((token[:cut], token[cut:]) for cut in range(1, min(len(token), LONGEST_TOKEN)))
            return any(all(ranks.get(half, math.inf) < ranks[token] for half in pair) for pair in halves)

        if tuple(state[: len(BYTES)]) != BYTES or len(ranks) < len(state) or not all(map(is_a_merge, state[256:])):
            raise ValueError("not a table of byte pairs")
        return cls(state)

    def table(self) -> tuple[str, ...]:
        return tuple(self._ranks)

    @cached_property
    def merges(self) -> tuple[Pair, ...]:
        """The two halves of each token after the bytes, in the order in which they were learnt."""
        halves = ([*map(tuple, self._merging(list(token)))][-2] for token in self.table()[len(BYTES) :])
        return tuple((left, right) for left, right in halves)

    def split(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._cached, _chunks(text))))

    def steps(self, text: str) -> Iterator[tuple[int, list[str]]]:
        return merge_steps([_as_bytes(word) for word in _words(text)], numbered(self.merges))

    def join(self, tokens: Iterable[str]) -> str:
        return _raw("".join(tokens)).decode(errors="replace")

    def spell(self, token: str) -> str:
        r"""The token's text, with its space. Part of a character shows as \xc3, and a line break as \n."""
        return visible(_raw(token).decode(errors="backslashreplace"))

    def _split_chunk(self, chunk: str) -> tuple[str, ...]:
        if len(words := _words(chunk)) != 1:
            return tuple(chain.from_iterable(map(self._cached, words)))
        *_, pieces = self._merging(_as_bytes(chunk))
        return tuple(map(sys.intern, pieces))  # so that the cache holds each token once

    def _merging(self, pieces: list[str]) -> Iterator[list[str]]:
        """Merges a word's pieces in place, earliest learnt first, and yields them before and after each merge."""
        rank, never = self._ranks.get, len(self._ranks)
        ranks = [*(rank(left + right, never) for left, right in pairwise(pieces)), never]  # of each with the next
        yield pieces
        while (earliest := min(ranks)) != never:
            at = ranks.index(earliest)
            pieces[at] += pieces.pop(at + 1)
            del ranks[at + 1]
            ranks[at] = rank(pieces[at] + pieces[at + 1], never) if at + 1 < len(pieces) else never
            if at:
                ranks[at - 1] = rank(pieces[at - 1] + pieces[at], never)
            yield pieces


def numbered(merges: Iterable[Pair]) -> dict[Pair, int]:
    return {pair: number for number, pair in enumerate(merges, 1)}


def merge_steps(words: list[list[str]], numbers: dict[Pair, int]) -> Iterator[tuple[int, list[str]]]:
    """Merges a whole text at once, so that each merge can be watched."""
    yield 0, list(chain.from_iterable(words))
    while pairs := {pair for word in words for pair in pairwise(word) if pair in numbers}:
        pair = min(pairs, key=numbers.__getitem__)
        words = [_merged(word, pair) for word in words]
        yield numbers[pair], list(chain.from_iterable(words))


def _learn_merges(counted: list[tuple[str, int]], most: int) -> list[Pair]:
    """Each merge recounts only the words that hold its pair."""
    words = [_as_bytes(word) for word, _ in counted]
    counts: dict[Pair, int] = defaultdict(int)
    holders: dict[Pair, set[int]] = defaultdict(set)
    for index, word in enumerate(words):
        for pair in pairwise(word):
            counts[pair] += counted[index][1]
            holders[pair].add(index)
    queue = sorted((-times, pair) for pair, times in counts.items())  # commonest first
    merges: list[Pair] = []
    while queue and len(merges) < most:
        queued, best = heapq.heappop(queue)
        if counts[best] < 2:
            continue
        if counts[best] != -queued:  # other merges have taken some of it since
            heapq.heappush(queue, (-counts[best], best))
            continue
        merges.append(best)
        token, new = "".join(best), set()
        for index in holders.pop(best):
            times = counted[index][1]
            for pair in pairwise(words[index]):
                counts[pair] -= times
            words[index] = _merged(words[index], best)
            for pair in pairwise(words[index]):
                counts[pair] += times
                if token in pair:
                    holders[pair].add(index)
                    new.add(pair)
        for pair in new:
            heapq.heappush(queue, (-counts[pair], pair))
    return merges


def _merged(pieces: list[str], pair: Pair) -> list[str]:
    merged: list[str] = []
    for piece in pieces:
        if piece == pair[1] and merged and merged[-1] == pair[0]:
            merged[-1] += piece
        else:
            merged.append(piece)
    return merged


def _as_bytes(word: str) -> list[str]:
    return [BYTES[byte] for byte in word.encode(errors="replace")]


def _raw(token: str) -> bytes:
    return bytes(map(_BYTE_OF.__getitem__, token))
