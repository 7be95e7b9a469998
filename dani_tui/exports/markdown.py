"""The chat as Markdown."""

import re
from collections.abc import Sequence

from dani_model.text import clean
from dani_tui.exports.transcript import Said
from dani_tui.strings import t

# What means something within a line, to CommonMark or to the usual extensions: maths, emoji, tables and bare links.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$^={}@#]|:(?=\S)|\.(?=[^\W\d])")


def literal(text: str) -> str:
    """Safe anywhere but at the start of a line, where no user's text is ever put."""
    return _MARKUP.sub(r"\\\g<0>", clean(text))


def chat_markdown(chat: Sequence[Said]) -> str:
    paragraphs = [f"# {t('A chat with Dani')}"]
    for said in chat:
        paragraphs += [f"## {t('New conversation')}"] * said.fresh
        if said.question is not None:
            paragraphs += ["---", f"**{t('You')}:** {literal(said.question)}"]
        paragraphs += [f"**{said.speaker}:** {literal(said.text)}", f"> ({literal(said.label)})"]
    return "\n\n".join(paragraphs) + "\n"
