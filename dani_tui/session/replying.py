"""An answer as the chat keeps it."""

from dani_model.explain.provenance import provenance
from dani_model.inference.chat import answer
from dani_model.inference.generation import Reply, Watch
from dani_model.inference.model import LanguageModel
from dani_model.inference.sampling import Sampling
from dani_model.tokenizers.roles import Conversation
from dani_tui.session.chat import ReplyEntry, SupportEntry

INDEXED_EARLY = 20_000  # examples


def answered(
    model: LanguageModel,
    question: str,
    history: Conversation,
    sampling: Sampling,
    neural_only: bool,
    silenced: frozenset[int],
    watch: Watch,
) -> ReplyEntry | SupportEntry:
    given = answer(model, question, sampling, history=history, neural_only=neural_only, silenced=silenced, watch=watch)
    if given.support and not given.support.beside:
        return SupportEntry(given.reply.question, given.support)
    origin = provenance(model, given.reply)
    return ReplyEntry(given.reply, "reply", origin, given.catalog, given.familiarity, 0, given.support)


def warm_up(model: LanguageModel) -> None:
    """A large corpus takes a second or two to index, which is better spent before the first question than on it."""
    provenance(model, answer(model, "hola").reply)


def most_doubted(reply: Reply) -> int:
    """Of the tokens that the network chose, if it chose any."""
    own = [i for i, each in enumerate(reply.tokens) if not each.given] or range(len(reply.tokens))
    return min(own, key=lambda i: reply.tokens[i].probability)
