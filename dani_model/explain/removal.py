"""Which tokens mattered: the network is run again without each one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction, last_probability
from dani_model.explain.reruns import in_batches
from dani_model.networks.forks import Fork, prefix_of
from dani_model.networks.gpt import GPT
from dani_model.networks.layers import softmax

RECENT = 8  # of the reply's tokens
LARGE, NEAREST = 20_000_000, 100  # with that many weights, only so many of the prompt's last tokens are tried


@dataclass(frozen=True)
class WordEffect:
    text: str
    back: int  # how many tokens back in the reply; 0 for a token of the prompt
    known: bool
    without: float  # the token's probability without it
    effect: float  # the probability lost without it
    place: int = 0  # among the tokens read


type Watch = Callable[[float, list[WordEffect]], None]
"""Sees the share of the work that is done, and the effects so far."""


def word_effects(prediction: Prediction, watch: Watch | None = None) -> list[WordEffect]:
    """A prompt's token is taken out. A reply's is blanked where it stands, so that the others keep their places."""
    model, reply, index = prediction.model, prediction.reply, prediction.index
    read = reply.prompt.tokens
    labels = {place: (each.text, 0, each.known) for place, each in enumerate(read) if not each.control}
    if model.network.size > LARGE:
        labels = dict(list(labels.items())[-NEAREST:])
    for i in range(max(0, index - max(RECENT, model.settings.window)), index):
        labels[len(read) + i] = (reply.tokens[i].text, index - i, True)
    if not labels or (model.network.causal and len(read) + index == 1):  # there would be nothing left to read
        return []
    found: dict[int, WordEffect] = {}
    for done, without in _reruns(prediction, list(labels)):
        found = {
            at: WordEffect(*labels[at], left, prediction.probability - left, at) for at, left in without.items()
        } | found
        if watch:
            watch(done, [found[place] for place in sorted(found)])
    return [found[place] for place in labels]


def _reruns(prediction: Prediction, places: list[int]) -> Iterator[tuple[float, dict[int, float]]]:
    """The share that is done, and the token's probability without each of a few more places."""
    model, network, column = prediction.model, prediction.model.network, prediction.column
    prompt, said = [each.token for each in prediction.reply.prompt.tokens], prediction.context.targets.ids.tolist()
    blank = [] if network.blank is None else [network.blank]
    if not isinstance(network, GPT):
        prompts = [prompt[:at] + prompt[at + 1 :] for at in places]
        targets = [said if (i := at - len(prompt)) < 0 else said[:i] + blank + said[i + 1 :] for at in places]
        without = last_probability(model, Batch.of(model.vocabulary, prompts, targets), column)
        yield 1.0, dict(zip(places, without.tolist(), strict=True))
        return

    ids = model.vocabulary.ids_of(prompt) + said[:-1]
    prefix, forks = prefix_of(network, ids), {}
    for at in reversed(places):  # the nearest are the quickest
        changed = ids[:at] + blank * (at >= len(prompt)) + ids[at + 1 :]
        shared = min(at, len(changed) - 1)
        forks[at] = Fork(shared, changed[shared:])

    def run(some: list[int]) -> list[float]:
        return [float(each[column]) for each in softmax(prefix.logits(network, [forks[at] for at in some]))]

    yield from in_batches(run, {at: len(fork.tail) for at, fork in forks.items()})
