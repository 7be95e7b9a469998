"""Whether a reply is a guess, from how like the training data its question is and how sure the network was.

Neither is enough alone. A network is often sure of itself on a subject that it never met, and a fair question may
share few words with those in training. The constants were chosen on validation data.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dani_model.data.examples import Example
from dani_model.data.familiarity import Likeness, assess
from dani_model.inference.generation import Reply
from dani_model.inference.model import LanguageModel

# Where replies are looked up, the evidence is the question's likeness to those with this reply, plus these two.
SURENESS_WEIGHT = 0.3
MOST_LEAD = 0.15  # over the likeness to questions with any other reply; it is negative when they are nearer
# The evidence needed falls as the corpus's words get rarer, since even a fair question will then have new ones.
NOVELTY, NEEDED = (0.07, 0.4), (1.05, 0.6)
ALIKE = 0.76  # a question this like one in training is not itself the trouble

# Where replies are composed, the least sure token decides.
SURE = 0.7
SURE_DESPITE_NEW_WORDS = 0.95
SURE_WITH_NO_CORPUS = 0.2  # a published model has many ways to word the same thing
LONGEST_JUDGED = 40  # tokens; a longer reply, such as a story, may rightly go many ways

type Doubt = Literal["question", "mismatch", "network"]


@dataclass(frozen=True)
class Familiarity:
    familiar: bool | None = None  # None: nothing is against it, but the training data is not at hand to say
    doubt: Doubt | None = None  # why it is a guess
    nearest: tuple[Example, ...] = ()


def judge(model: LanguageModel, reply: Reply) -> Familiarity:
    written = [token.probability for token in reply.tokens if not token.given]
    sureness = min(written, default=1.0)
    open_ended = model.continues or len(written) > LONGEST_JUDGED
    if model.corpus is None:
        return Familiarity() if open_ended or sureness >= SURE_WITH_NO_CORPUS else Familiarity(False, "network")
    likeness = assess(model.corpus, reply.question, reply.text, whole=reply.ended)
    doubt: Doubt | None
    if model.continues or not reply.question:
        doubt = "question" if likeness.score < ALIKE else None
    elif likeness.trained is not None:
        doubt = None if likeness.trained else "mismatch"
    elif likeness.composed:
        doubt = _doubt_of_composed(likeness, SURE if open_ended else sureness)
    else:
        doubt = _doubt_of_looked_up(likeness, sureness)
    return Familiarity(doubt is None, doubt, likeness.nearest)


def _doubt_of_looked_up(likeness: Likeness, sureness: float) -> Doubt | None:
    lead = likeness.own - likeness.other
    needed = float(np.interp(likeness.novelty, NOVELTY, NEEDED))
    if likeness.own + min(lead, MOST_LEAD) + SURENESS_WEIGHT * sureness >= needed:
        return None
    if likeness.score < ALIKE * needed:
        return "question"
    return "mismatch" if lead < 0 else "network"


def _doubt_of_composed(likeness: Likeness, sureness: float) -> Doubt | None:
    if likeness.new_words and sureness < SURE_DESPITE_NEW_WORDS:
        return "question"
    return "network" if sureness < SURE else None
