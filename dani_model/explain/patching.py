"""Activation patching: where in a GPT one word turns into another answer.

The same context is run with a word changed. One activation at a time is carried from that run into the original, to
see how far it alone moves the prediction. Positions are those of the original, counted from 0.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np

from dani_model.arrays import Floats
from dani_model.explain.prediction import Prediction, predict
from dani_model.explain.reruns import in_batches
from dani_model.inference.generation import Reply, generate
from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.activations import Site
from dani_model.networks.forks import Fork, Prefix, prefix_of
from dani_model.networks.gpt import GPT
from dani_model.text import clean, fold
from dani_model.tokenizers.roles import Conversation

MOST_COLUMNS = 24  # of the stream's map: the changed tokens, and the last ones
LEAST_GAP = 0.1  # in logits. Between two runs that differ by less, a share of the way means nothing.

type Swaps = Mapping[str, str]  # words, and what takes their place


class Patch(NamedTuple):
    site: Site
    layer: int
    which: int = 0  # of the stream, a position; of the heads, one of them


@dataclass(frozen=True, eq=False, repr=False)
class Patching:
    token: str  # that the original wrote
    other: str  # the changed run's favourite in its place
    gaps: tuple[float, float]  # the logit of `other` less that of `token`: in the original, and in the changed run
    columns: dict[int, tuple[str, str]]  # by position, the token there in each run
    layers: int
    heads: int
    moved: dict[Patch, float]  # 0 where a patch changes nothing, and 1 where it does all that the changed word does

    def __repr__(self) -> str:
        return f"<Patching from {self.token!r} to {self.other!r}: {self.layers} layers>"

    def flips(self, patch: Patch) -> bool:
        """Whether that patch puts `other` ahead of `token`."""
        return self.gaps[0] + self.moved[patch] * (self.gaps[1] - self.gaps[0]) > 0

    def as_json(self) -> dict[str, Any]:
        def table(site: Site, columns: Iterable[int]) -> list[list[float]]:
            return [[self.moved[Patch(site, layer, which)] for which in columns] for layer in range(self.layers)]

        return {
            "token": self.token,
            "other": self.other,
            "gaps": self.gaps,
            "columns": [{"position": at, "text": own, "other": other} for at, (own, other) in self.columns.items()],
            "stream": table("stream", self.columns),
            "heads": table("heads", range(self.heads)),
            "feed_forward": [each for (each,) in table("neurons", [0])],
        }


def patch(prediction: Prediction, swaps: Swaps, watch: Callable[[float, Patching], None] | None = None) -> Patching:
    """The stream as it enters each layer, a token at a time; and each head and feed-forward block, at every token."""
    model, network = prediction.model, _gpt(prediction.model)
    own, changed = _both_runs(model, prediction.reply, prediction.index, swaps)
    prefix = prefix_of(network, own)
    shared = min(Prefix(tuple(own)).shared(changed), len(own) - 1, len(changed) - 1)
    logits, activations = _recorded(network, prefix, Fork(shared, own[shared:]), "stream")
    other_logits, carried = _recorded(network, prefix, Fork(shared, changed[shared:]), "stream", "heads", "neurons")
    column, rival = prediction.column, int(other_logits.argmax())
    before, after = (float(each[rival] - each[column]) for each in (logits, other_logits))
    if after - before < LEAST_GAP:
        raise DaniError(
            "With that change the network still prefers “{token}” here. Pick a token that depends on the word.",
            token=model.vocabulary.output_text(rival).strip(),
        )

    partners = _partners(own[shared:], changed[shared:])  # rows of the two tails
    here, there = np.array(list(partners.items())).T
    by_interest = sorted(partners, key=lambda row: (own[shared + row] == changed[shared + partners[row]], -row))
    rows = sorted(dict.fromkeys([here[-1].item(), *by_interest][:MOST_COLUMNS]))

    def fork(each: Patch) -> Fork:
        start = each.which if each.site == "stream" else shared
        return Fork(start, own[start:])

    def run(some: list[Patch]) -> list[float]:
        forks, first = [fork(each) for each in some], min(each.layer for each in some)
        starts = np.cumsum([0, *(len(each.tail) for each in forks)])

        def hook(site: Site, layer: int, values: Floats) -> Floats:
            for number, each in enumerate(some):
                if (each.site, each.layer) != (site, layer):
                    continue
                source = carried[site, layer]
                if site == "stream":
                    values[starts[number]] = source[partners[each.which - shared]]
                elif site == "heads":
                    values[starts[number] + here, each.which] = source[there, each.which]
                elif layer < network.config.layers - 1:
                    values[starts[number] + here] = source[there]
                else:  # the last layer's neurons are worked out only for the token that predicts
                    values[number] = source[0]
            return values

        stream = np.concatenate([activations["stream", first][each.shared - shared :] for each in forks])
        patched = prefix.logits(replace(network, hook=hook), forks, (first, stream))
        shares: list[float] = ((patched[:, rival] - patched[:, column] - before) / (after - before)).tolist()
        return shares

    layers, heads, text = range(network.config.layers), range(network.config.heads), model.vocabulary.text
    columns = {shared + row: (text(own[shared + row]), text(changed[shared + partners[row]])) for row in rows}
    other = model.vocabulary.output_text(rival)
    found = Patching(prediction.text, other, (before, after), columns, len(layers), len(heads), {})
    of_stream = [Patch("stream", layer, at) for layer in layers for at in columns]
    of_units = [each for n in layers for each in (*(Patch("heads", n, head) for head in heads), Patch("neurons", n))]
    for part, patches in enumerate((of_stream[::-1], of_units[::-1])):  # the last layers are the quickest
        for done, moved in in_batches(run, {each: len(fork(each).tail) for each in patches}):
            found = replace(found, moved=found.moved | moved)
            if watch:
                watch((part + done) / 2, found)
    return found


def patch_question(
    model: LanguageModel, question: str, other: str, number: int | None = None, history: Conversation = ()
) -> Patching:
    """Token `number`, from 1, of the greedy reply. By default the first that changes, other than the word itself."""
    network, swaps = _gpt(model), swaps_between(question, other)
    reply = generate(model, question, history=history)
    if number is None:
        prefix, differing = Prefix(), []
        for index, token in enumerate(reply.tokens):
            changed = _both_runs(model, reply, index, swaps, strict=False)[1]
            prefix = prefix.reading(network, changed[:-1])
            favourite = prefix.logits(network, [Fork(len(changed) - 1, changed[-1:])]).argmax()
            if not token.given and favourite != token.id:
                differing.append(index)
                if not any(fold(token.text.strip()) in fold(word) for word in swaps):
                    differing = [index]
                    break
        if not differing:
            raise DaniError("The two questions get the same reply, so there is no change to trace.")
        number = differing[0] + 1
    return patch(predict(model, reply, number - 1), swaps)


def swaps_between(text: str, other: str) -> dict[str, str]:
    words, others = (re.findall(r"\w+", clean(each)) for each in (text, other))
    pairs = zip(words, others, strict=False)
    swaps = {word: new for word, new in pairs if word != new}
    if len(words) != len(others):  # one word may become two
        blocks = SequenceMatcher(None, words, others, autojunk=False).get_opcodes()
        swaps = {" ".join(words[a:b]): " ".join(others[c:d]) for kind, a, b, c, d in blocks if kind == "replace"}
    if not swaps or fold(_swapped(clean(text), swaps)) != fold(clean(other)):
        raise DaniError("The two questions must be the same but for a word, changed wherever it occurs.")
    return swaps


def _swapped(text: str, swaps: Swaps) -> str:
    """Whole words, whatever their capitals and accents, since a reply may write “peru” as “Perú”."""
    folded = "".join(each if len(each := fold(letter)) == 1 else letter for letter in text)
    wanted = {fold(word): new for word, new in swaps.items() if word}
    for found in reversed(list(re.finditer(rf"(?<!\w)({'|'.join(map(re.escape, wanted))})(?!\w)", folded))):
        new = wanted.get(found[0], "")
        capital = text[found.start() : found.end()].istitle()
        text = text[: found.start()] + (new[:1].upper() + new[1:] if capital else new) + text[found.end() :]
    return text


def _both_runs(
    model: LanguageModel, reply: Reply, index: int, swaps: Swaps, strict: bool = True
) -> tuple[list[int], list[int]]:
    """The ids before token `index`: as they were, and with the words changed in every turn and in the reply."""
    tokenizer, read = model.tokenizer, [each.token for each in reply.prompt.tokens]
    said = [each.token for each in reply.lead] + [each.token for each in reply.tokens[:index]]
    own = read + said[len(reply.lead) :]
    history = tuple(turn._replace(text=_swapped(turn.text, swaps)) for turn in reply.history)
    prompt = [each.token for each in model.prompt(_swapped(reply.question, swaps), history).tokens]
    if (text := _swapped(tokenizer.join(said), swaps)) != tokenizer.join(said):
        said = tokenizer.split(text)
    changed = prompt + said or own
    if strict and changed == own:
        raise DaniError("“{word}” does not come before this token. Name a word that does.", word=", ".join(swaps)[:40])
    return model.vocabulary.ids_of(own), model.vocabulary.ids_of(changed)


def _partners(own: list[int], changed: list[int]) -> dict[int, int]:
    """Which token stands for which. Words of unequal length are lined up by their ends, where their meaning gathers."""
    partners: dict[int, int] = {}
    if len(own) != len(changed):
        for _, a, b, c, d in SequenceMatcher(None, own, changed, autojunk=False).get_opcodes():
            partners |= dict(zip(reversed(range(a, b)), reversed(range(c, d)), strict=False))
    partners = partners or {row: row for row in range(len(own))}
    return dict(sorted((partners | {len(own) - 1: len(changed) - 1}).items()))


def _recorded(network: GPT, prefix: Prefix, fork: Fork, *sites: Site) -> tuple[Floats, dict[tuple[Site, int], Floats]]:
    activations = {}

    def record(site: Site, layer: int, values: Floats) -> Floats:
        if site in sites:
            activations[site, layer] = values
        return values

    return prefix.logits(replace(network, hook=record), [fork])[0], activations


def _gpt(model: LanguageModel) -> GPT:
    if not isinstance(model.network, GPT):
        raise DaniError("Patching needs a GPT. Choose that network.", remedy="model")
    return model.network
