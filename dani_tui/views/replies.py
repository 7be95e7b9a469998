"""A question and a reply as text: unknown words marked, tokens shaded by probability."""

import re

from rich.style import Style
from rich.text import Text

from dani_model.data.examples import Example, history_of, question_of
from dani_model.explain.prediction import Prediction
from dani_model.inference.generation import Reply
from dani_model.text import clean
from dani_model.tokenizers.roles import Conversation, Role
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, pick, wrap
from dani_tui.session.chat import ReplyEntry
from dani_tui.strings import percent, t
from dani_tui.strings.names import LINE_BREAK, ending, epoch_name, name, shorten
from dani_tui.views.bars import sampling_name

END_MARK = "∎"
_BYTES = re.compile(r"(?:\\x[89a-f][0-9a-f])+")
LONGEST_QUESTION = 400  # characters shown


def question_text(reply: Reply) -> Text:
    text = line(shorten(reply.question, LONGEST_QUESTION))
    position = 0
    for word in reply.words:
        if (start := text.plain.find(word.text, position)) < 0:
            break
        position = start + len(word.text)
        if not word.known:
            text.stylize(ink.warning + Style(underline=True), start, position)
    return text


def asked_in(example: Example) -> str:
    """Its question, after ↳ if other turns came before."""
    return "↳ " * any(turn.role == Role.USER for turn in history_of(example)) + question_of(example)


def earlier_questions(history: Conversation, most: int) -> str:
    """On one line of at most that many characters. The newest stay."""
    return ending(" › ".join(clean(turn.text) for turn in history if turn.role == Role.USER), max(2, most))


def history_lines(history: Conversation, width: int) -> Lines:
    speakers = {Role.USER: t("You"), Role.ASSISTANT: "Dani"}
    return [
        each
        for role, text in history
        for each in wrap(
            (shorten(text, LONGEST_QUESTION), ink.muted), width, (speakers.get(role, "").ljust(5), ink.muted)
        )
    ]


def reply_text(
    reply: Reply,
    selected: int | None = None,
    shown: int | None = None,
    link: tuple[str | int, ...] = (),
    breaks: bool = False,
) -> Text:
    """A click on a token picks (*link, its index). With `breaks`, a run of line breaks also ends the line."""
    text = line(*(each.text for each in reply.lead))
    texts = _whole_characters([token.text for token in reply.tokens], selected)
    for index, token in enumerate(reply.tokens[:shown]):
        style = ink.selected if index == selected else ink.shade(token.probability)
        piece = line((END_MARK if token.end else texts[index].replace(r"\n", LINE_BREAK), style))
        text.append(" " * (token.spaced or (token.end and index > 0)))
        text.append(pick(piece, *link, index) if link else piece)
        again = any(each.text.startswith(r"\n") for each in reply.tokens[index + 1 : index + 2])
        text.append("\n" * (breaks and r"\n" in token.text and not again))
    if not reply.ended and shown is None:
        text.append(" …", ink.muted)
    return text


def _whole_characters(texts: list[str], selected: int | None) -> list[str]:
    """A character whose bytes are in several tokens shows in the last, unless one of those tokens is selected."""
    first = 0
    for index in range(1, len(texts)):
        if not (texts[index].startswith("\\x") and _BYTES.search(texts[index - 1][-4:])):
            first = index
        elif selected is None or not first <= selected <= index:
            joined = _BYTES.sub(_decoded, "".join(texts[first : index + 1]))
            if not _BYTES.search(joined) and joined.isprintable():
                kept = _BYTES.split(texts[first])[0]
                texts[first : index + 1] = [kept, *[""] * (index - first - 1), joined[len(kept) :]]
    return texts


def _decoded(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("\\x", "")).decode(errors="backslashreplace")


def turn_label(turn: ReplyEntry) -> list[str]:
    """Where the network's reply came from."""
    reply = turn.reply
    source = {
        "reply": t("network"),
        "given": t("given, not written by the network"),
        "branch": t("branch"),
        "scored": t("your reply, scored"),
    }[turn.kind]
    if turn.kind == "given":
        return [source]
    parts = [source, name(reply.model_name), epoch_name(reply.epoch)]
    if origin := turn.provenance:
        parts += [t("new question")] * (origin.question_seen is False) + [name(origin.kind)] * reply.ended
    parts += [t("stopped")] * reply.stopped
    parts += [] if reply.sampling.greedy else [sampling_name(reply.sampling)]
    parts += [t("{count} silenced", count=len(reply.silenced))] if reply.silenced else []
    parts += [percent(reply.probability)] if turn.kind != "reply" and reply.ended else []
    return parts


def context_phrase(prediction: Prediction, most: int) -> str:
    """What came just before the token, in at most about that many characters."""
    before = "".join(" " * token.spaced + token.text for token in prediction.reply.tokens[: prediction.index]).strip()
    if not before:
        return t("to begin the reply")
    return t("after “{text}”", text=ending(before.replace(r"\n", LINE_BREAK), most))
