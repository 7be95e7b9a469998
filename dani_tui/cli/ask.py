"""`dani ask`."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

import click

from dani_model.data.examples import exchanges_in
from dani_model.messages import Note
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation
from dani_tui.cli import options
from dani_tui.cli.named_model import model_of
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import say, t
from dani_tui.strings.names import caveats, guess_warning, shorten, support_label

if TYPE_CHECKING:
    from dani_model.inference.chat import Answer
    from dani_model.inference.generation import Reply
    from dani_model.inference.model import LanguageModel
    from dani_model.inference.sampling import Sampling

_print = partial(print, flush=True)


@click.command(cls=options.TakesText, help=t("Reply to a question, or to each line of standard input."))
@click.argument("question", nargs=-1)
@options.replying
def ask(question: tuple[str, ...], seed: int | None, **given: Any) -> None:
    gc.set_threshold(100_000)  # imports and a corpus make many objects and no garbage, so collecting only delays
    sampling, rng = options.sampling_of(given), Random(seed)
    model = model_of(given)
    if not question and sys.stdin.isatty():
        remark(t("Type a question on each line. Ctrl+C ends."))
    for text in [" ".join(question)] if question else sys.stdin:
        reply_to(model, text, sampling, rng, {**given, "by_lines": not question})


def reply_to(
    model: "LanguageModel",
    text: str,
    sampling: "Sampling",
    rng: Random,
    given: options.Given,
    history: Conversation = (),
) -> "Answer":
    """Prints the answer. A published model's is printed as it is written."""
    from dani_model.inference.chat import answer

    watch = _Streamed() if given.get("pretrained") and not given["as_json"] else None
    replied = answer(model, text, sampling, rng, history=history, neural_only=given["neural_only"], watch=watch)
    write = _print_on_one_line if given.get("by_lines") else _print
    print_answer(replied, given["as_json"], watch.finish if watch else write)
    return replied


class _Streamed:
    """Prints a reply as it is written. In a pipe it stays one line, so that replies can be told apart."""

    def __init__(self) -> None:
        self._printed = ""

    def __call__(self, so_far: "Reply") -> None:
        self._extend(so_far.text.rstrip("\ufffd"))  # half a character, which the next token may complete

    def finish(self, text: str) -> None:
        self._extend(text)
        print(flush=True)

    def _extend(self, text: str) -> None:
        new, self._printed = text[len(self._printed) :], max(text, self._printed, key=len)
        print(new if sys.stdout.isatty() else new.replace("\n", " "), end="", flush=True)


def _print_on_one_line(text: str) -> None:
    """A line of input gets one line of output, even from a model that writes line breaks."""
    _print(text.replace("\n", " "))


def history_of(model: "LanguageModel", given: options.Given) -> Conversation:
    """The messages given with --after, and the model's replies to them."""
    from dani_model.inference.chat import converse, history_after
    from dani_model.inference.context import require_memory

    if given["after"]:
        require_memory(model)
    answers = converse(model, given["after"], given.get("neural_only", False))
    if support := next((each.support for each in answers if each.support), None):
        remark(support.text)
    return history_after(answers)


def print_answer(answer: "Answer", as_json: bool, write: Callable[[str], None] = _print) -> None:
    """One line on standard output, whatever the answer. All else is a remark."""
    if as_json:
        print_json(answer.as_json())
        return
    write(clean(answer.text) if answer.source == "support" else answer.text)
    if answer.source != "support":
        _caveats(answer)
    if support := answer.support:
        remark(f"{support.text}\n" * support.beside + f"({support_label(support)})")


def _caveats(answer: "Answer") -> None:
    reply, nearest = answer.reply, [shorten(each.question, 60) for each in exchanges_in(answer.familiarity.nearest)]
    parts = [t("From the catalog, not the network.")] * (answer.catalog is not None)
    parts += caveats(reply)
    if reply.model and reply.model.samples and not reply.sampling.greedy:
        drawn = Note(
            "Drawn at random, at temperature {value:g}.", value=reply.sampling.temperature, remedy="temperature"
        )
        parts.append(say(drawn))
    if answer.source == "network" and not (reply.ended or (reply.model and reply.model.is_endless)):
        cap = Note(
            "The reply was cut off at its limit of {count:,} tokens.",
            count=sum(not each.given for each in reply.tokens),
            remedy="max_tokens",
        )
        parts.append(say(cap))
    if answer.familiar is False:
        parts += guess_warning(answer.familiarity) + [t("The nearest it knows: ") + " · ".join(nearest)] * bool(nearest)
    if parts:
        remark(f"({' '.join(parts)})")
