"""Whether a reply was copied from the training data, stitched from pieces of it, or is new."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dani_model.data.examples import Example
from dani_model.inference.generation import Reply
from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.vocabulary import UNKNOWN
from dani_model.training.snapshots import with_training


@dataclass(frozen=True)
class Piece:
    text: str
    example: Example  # a training example that contains it


@dataclass(frozen=True)
class Provenance:
    kind: Literal["copied", "stitched", "new"]
    pieces: tuple[Piece, ...]


def provenance(model: LanguageModel, reply: Reply) -> Provenance:
    """Copied: a whole training reply. Stitched: nearly all in runs of three or more tokens from them. Else new."""
    snapshot = with_training(model)
    examples, exchanges, vocabulary = snapshot.examples, snapshot.corpus.examples, snapshot.vocabulary
    closeness = examples.closeness(np.array([vocabulary.ids.get(word.token, -1) for word in reply.words], np.intp))
    copies = [row for row, exchange in enumerate(exchanges) if exchange.text == reply.text]
    if copies:
        return Provenance("copied", (Piece(reply.text, exchanges[max(copies, key=closeness.__getitem__)]),))

    tokens = [token for token in reply.tokens if not token.end]
    known, owners = examples.targets.ids, examples.targets.owners()
    pieces, covered, start = [], set[int](), 0
    while start < len(tokens):
        ends, stop = np.flatnonzero(known == tokens[start].id), start + 1
        while stop < len(tokens) and tokens[stop].id != UNKNOWN:
            longer = ends[known[ends + 1] == tokens[stop].id] + 1  # every reply ends in END, so this stays inside it
            if not len(longer):
                break
            ends, stop = longer, stop + 1
        if stop - start >= 3 and not covered.issuperset(range(start, stop)):
            rows = owners[ends]
            text = vocabulary.tokenizer.join([token.token for token in tokens[start:stop]])
            pieces.append(Piece(text, exchanges[rows[closeness[rows].argmax()]]))
            covered.update(range(start, stop))
        start = max(start + 1, stop - 2)  # pieces overlap where the network slid from one reply into another
    return Provenance("stitched" if pieces and len(covered) >= 0.8 * len(tokens) else "new", tuple(pieces))
