"""The fixed reply to a message that speaks of harm, and when it takes the network's place."""

import os
from dataclasses import dataclass
from pathlib import Path

from dani_model.data.asked import asking
from dani_model.data.corpus import Corpus
from dani_model.data.examples import Exchange
from dani_model.data.resources import home
from dani_model.inference.distress import Language, distress_language
from dani_model.messages import DaniError, Note
from dani_model.text import clean

MOST_BYTES = 8000  # of a school's own text


@dataclass(frozen=True)
class Support:
    text: str
    beside: bool  # it is shown with the network's reply, and not in its place
    problem: Note | None = None  # why the school's own text could not be used


def support_for(message: str, corpus: Corpus | None = None, *, beside: bool = False) -> Support | None:
    """None for an ordinary message. Whatever shows a user a reply asks this first; evaluation never does."""
    language = distress_language(clean(message))
    if language is None:
        return None
    beside = beside or (corpus is not None and _answers(corpus, message))
    try:
        return Support(_schools_text(language) or language.reply, beside)
    except DaniError as error:
        return Support(language.reply, beside, error.note)


def is_private(*texts: str) -> bool:
    """Whether any of them must stay out of an export."""
    return any(distress_language(clean(text)) for text in texts)


def exportable(taught: tuple[Exchange, ...]) -> tuple[Exchange, ...]:
    return tuple(exchange for exchange in taught if not is_private(*_texts(exchange)))


def _texts(exchange: Exchange) -> list[str]:
    return [*exchange, exchange.rejected, *(turn.text for turn in exchange.history)]


def _answers(corpus: Corpus, message: str) -> bool:
    """Whether the user's own data has this very question."""
    if corpus.bundled:
        return corpus.question_key(clean(message)) in corpus.taught_answers
    return bool(asking(corpus, message))


def _schools_text(language: Language) -> str:
    """Read each time, so that an edit needs no restart."""
    from dani_model.data.readers.loading import decode  # an ordinary message is answered sooner without it

    folder = Path(os.environ.get("DANI_SUPPORT") or home())
    for path in (folder / f"support.{language.code}.txt", folder / "support.txt"):
        try:
            if os.path.isfile(path):  # noqa: PTH113 - Path's own raises for a folder that may not be read
                if path.stat().st_size > MOST_BYTES:
                    raise DaniError("It is longer than {most:,} bytes.", most=MOST_BYTES)
                if lines := list(filter(None, map(clean, decode(path.read_bytes(), []).splitlines()))):
                    return "\n".join(lines)
        except (DaniError, OSError) as error:
            why = error.note if isinstance(error, DaniError) else str(error.strerror)
            raise DaniError("{file} could not be used. {why}", file=path.name, why=why) from error
    return ""
