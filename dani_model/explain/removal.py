"""Which tokens mattered: the network is run again without each one."""

from dataclasses import dataclass

from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction, last_probability

RECENT = 8


@dataclass(frozen=True)
class WordEffect:
    text: str
    back: int  # how many tokens back in the reply; 0 for a token of the prompt
    known: bool
    without: float  # the token's probability without it
    effect: float  # the probability lost without it


def word_effects(prediction: Prediction) -> list[WordEffect]:
    """A prompt's token is taken out. A reply's is blanked where it stands, so that the others keep their places."""
    model, reply, index = prediction.model, prediction.reply, prediction.index
    prompt, ids = [each.token for each in reply.prompt.tokens], prediction.context.targets.ids.tolist()
    typed = {place: each for place, each in enumerate(reply.prompt.tokens) if not each.control}
    recent = range(max(0, index - max(RECENT, model.settings.window)), index)
    prompts = [prompt[:i] + prompt[i + 1 :] for i in typed] + [prompt] * len(recent)
    targets = [ids] * len(typed) + [[*ids[:i], model.network.blank, *ids[i + 1 :]] for i in recent]
    labels = [(each.text, 0, each.known) for each in typed.values()]
    labels += [(reply.tokens[i].text, index - i, True) for i in recent]
    if not labels:
        return []
    without = last_probability(model, Batch.of(model.vocabulary, prompts, targets), prediction.column).tolist()
    return [
        WordEffect(*label, left, prediction.probability - left) for label, left in zip(labels, without, strict=True)
    ]
