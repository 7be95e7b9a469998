"""`dani chat`."""

import sys
from collections.abc import Iterator
from random import Random
from typing import Any

import click

from dani_model.messages import Note
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation
from dani_tui.cli import options
from dani_tui.cli.ask import reply_to
from dani_tui.cli.named_model import model_of
from dani_tui.cli.output import remark
from dani_tui.strings import t


@click.command(help=t("Hold a conversation, a line at a time. An empty line starts a new one."))
@options.replying
def chat(seed: int | None, **given: Any) -> None:
    from dani_model.inference.context import why_one_turn

    sampling, rng = options.sampling_of(given), Random(seed)
    model = model_of(given)
    remembers, typed = model.remembers, sys.stdin.isatty()
    if not remembers:
        remark(why_one_turn(model))
    if typed:
        remark(t("Type a message on each line. An empty line starts a new conversation, and Ctrl+C ends."))
    history: Conversation = ()
    dropped = 0
    for text in _lines(typed):
        if not clean(text):
            if history and typed:
                remark(f"── {t('new conversation')} ──")
            history, dropped = (), 0
            continue
        answer = reply_to(model, text, sampling, rng, given, history)
        if answer.reply.prompt.dropped and not dropped and not given["as_json"]:
            remark(Note("(Its context is full, so the oldest turns are dropping out of it.)"))
        dropped += answer.reply.prompt.dropped
        history = answer.conversation if remembers and not answer.support else history


def _lines(typed: bool) -> Iterator[str]:
    while True:
        if typed:
            print("› ", end="", file=sys.stderr, flush=True)
        if not (text := sys.stdin.readline()):
            return
        yield text
