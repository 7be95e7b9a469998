"""Which words mattered: the network is run again without each one."""

from dataclasses import dataclass

from dani_model.data.sequences import Batch
from dani_model.explain.prediction import Prediction, last_probability

RECENT = 8


@dataclass(frozen=True)
class WordEffect:
    text: str
    back: int  # how many tokens back in the reply; 0 for a word of the question
    known: bool
    without: float  # the token's probability without it
    effect: float  # the probability lost without it


def word_effects(prediction: Prediction) -> list[WordEffect]:
    """A question word is taken out. A reply token is blanked where it stands, so that the others keep their places."""
    snapshot, reply, index = prediction.snapshot, prediction.reply, prediction.index
    words, ids = [word.token for word in reply.words], prediction.context.replies.ids.tolist()
    recent = range(max(0, index - max(RECENT, snapshot.settings.window)), index)
    questions = [words[:i] + words[i + 1 :] for i in range(len(words))] + [words] * len(recent)
    replies = [ids] * len(words) + [[*ids[:i], snapshot.network.blank, *ids[i + 1 :]] for i in recent]
    labels = [(word.text, 0, word.known) for word in reply.words] + [
        (reply.tokens[i].text, index - i, True) for i in recent
    ]
    if not labels:
        return []
    without = last_probability(snapshot, Batch.of(snapshot.vocabulary, questions, replies), prediction.column).tolist()
    return [
        WordEffect(*label, left, prediction.probability - left) for label, left in zip(labels, without, strict=True)
    ]
