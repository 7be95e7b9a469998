"""One token and one question, followed through the moments of a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dani_model.explain.prediction import last_probability
from dani_model.inference.generation import Reply, context_of, generate
from dani_model.tokenizers.vocabulary import UNKNOWN
from dani_model.training.snapshots import Snapshot

REPLY_TOKENS = 16


@dataclass(frozen=True)
class Moment:
    step: int
    epoch: float
    probability: float  # of that token after the same words; 0 before it was in the vocabulary
    reply: Reply  # the beginning of the greedy reply then


def token_history(
    moments: Sequence[Snapshot],
    reply: Reply,
    index: int,
    known: dict[int, Moment] | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> list[Moment]:
    """`known` keeps the results by step, so that following a run as it grows computes each moment once."""
    known = {} if known is None else known
    for done, snapshot in enumerate(moments):
        if snapshot.step not in known:
            progress(done / len(moments))
            vocabulary = snapshot.vocabulary
            column = int(vocabulary.columns[vocabulary.ids.get(reply.tokens[index].token, UNKNOWN)])
            probability = (
                last_probability(snapshot, context_of(snapshot, reply, index), column)[0] if column >= 0 else 0
            )
            then = generate(snapshot, reply.question, history=reply.history, more=REPLY_TOKENS)
            known[snapshot.step] = Moment(snapshot.step, snapshot.epoch, float(probability), then)
    return [known[snapshot.step] for snapshot in moments]
