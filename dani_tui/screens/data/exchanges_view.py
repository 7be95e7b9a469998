"""The exchanges of a corpus as a table, and one of them laid open."""

from dataclasses import replace

from rich.text import Text

from dani_model.data.audit import Kind
from dani_model.data.corpus import Corpus
from dani_model.explain.listing import Listing
from dani_model.inference.generation import Reply
from dani_model.messages import Note
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, cell, flow, line, note, pick, row, tabs, wrap
from dani_tui.screens.data.browser import Table
from dani_tui.strings import number, percent, say, t
from dani_tui.strings.names import caveats, name, origin_of, shorten, token_name
from dani_tui.views.replies import asked_in, earlier_questions, reply_text

SIGNS: dict[Kind, str] = {"duplicate": "=", "conflict": "≠", "leak": "↔"}
FILTERS = {
    "all": Note("all"),
    "overruled": Note("overruled"),
    "duplicate": Note("duplicates"),
    "conflict": Note("conflicts"),
    "leak": Note("shared"),
}
EXPLAINED = {
    "duplicate": Note("The same exchange more than once in a split: it counts that many times."),
    "conflict": Note("One question with different answers: the network cannot give them all."),
    "leak": Note("Both trained on and held out: these flatter the scores."),
    "overruled": Note("A taught answer took their place: they are neither trained on nor held out."),
}
MOST_FELLOWS = 3
MOST_WORDS = 200  # of a question, when it is laid open


def filter_name(key: str) -> str:
    return say(FILTERS[key]) if key in FILTERS else name(key)


def offered_filters(table: Table, current: str) -> list[str]:
    """A fault is offered even when nothing has it, since that is worth knowing."""
    return [key for key, rows in table.lists.items() if len(rows) or key in ("all", current, *SIGNS)]


def filter_tabs(table: Table, current: str, width: int) -> Text:
    signs = {str(kind): f"{sign} " for kind, sign in SIGNS.items()}
    titles = [
        (key, f"{signs.get(key, '')}{filter_name(key)} {number(len(table.lists[key]))}")
        for key in offered_filters(table, current)
    ]
    return tabs(titles, current, width, "filter", close_up=False)


def _columns(corpus: Corpus, loss: Part, signs: Part, split: Part, question: Part, answer: Part, width: int) -> Text:
    lead = line(cell(loss, 7, right=True), " ", cell(signs, 3), line(cell(split, 14), " ") if width >= 70 else "")
    room = width - lead.cell_len
    if corpus.is_text:
        return line(lead, cell(answer, room))
    return line(lead, cell(question, room // 2 - 1), "  ", cell(answer, room - room // 2 - 1))


def table_heading(corpus: Corpus, width: int) -> Text:
    reply = t("text") if corpus.is_text else t("answer")
    heading = line(
        "  ",
        _columns(
            corpus,
            t("loss"),
            "",
            t("file") if origin_of(corpus, corpus.train[0]) else t("split"),
            t("question"),
            reply,
            width - 2,
        ),
    )
    heading.stylize(ink.accent)
    return heading


def table_row(table: Table, at: int, current: bool, width: int) -> Text:
    listing = table.listing
    question, answer = (shorten(text, width) for text in (asked_in(listing.examples[at]), listing.examples[at].text))
    loss = number(float(table.losses.values[at]), ".3f") if table.losses else "·"
    signs = "".join(SIGNS[kind] for kind in listing.faults_of(at))
    split = listing.split(at)
    label = (
        (split == "train" and origin_of(listing.corpus, listing.examples[at])) or filter_name(split),
        ink.muted if split == "train" else ink.second,
    )
    text = _columns(listing.corpus, loss, (signs, ink.warning), label, question, (answer, ink.muted), width - 2)
    return pick(row(text, current, width), "row", at)


def exchange_view(listing: Listing, at: int, reply: Reply, width: int) -> Lines:
    whole = reply.ended
    if whole and reply.model and reply.model.is_endless and len(reply.tokens) > 1:
        reply = replace(reply, tokens=reply.tokens[:-1])  # running text has no such token to learn
    hardest = min(reply.tokens, key=lambda token: token.probability)
    sentence = t(
        "The hardest token is {token}, at {share}.",
        token=t("‹end›") if hardest.end else t("“{text}”", text=shorten(token_name(hardest.text), 24)),
        share=percent(hardest.probability),
    )
    lines, spell = wrap(sentence, width), reply.model.tokenizer.spell if reply.model else str
    if earlier := earlier_questions(reply.history, 2 * width - 12):
        lines += note(t("Read before: ") + earlier, width)
    words = [
        line(
            (shorten(token_name(spell(word.token)), width), ink.cursor if word.known else ink.warning + ink.cursor),
            *[("?", ink.warning)] * (not word.known),
        )
        for word in reply.words[:MOST_WORDS]
    ]
    lines += flow([*words, *["…"] * (len(reply.words) > MOST_WORDS)], width, 1)
    lines += wrap(reply_text(reply, shown=len(reply.tokens) if whole else None), width, ("→ ", ink.muted))
    counts = t("{asked:,} + {said:,} tokens", asked=len(reply.words), said=len(reply.tokens))
    counts = counts if reply.question else t("{count:,} tokens", count=len(reply.tokens))
    origin = origin_of(listing.corpus, listing.examples[at])
    lines += note(" · ".join(filter(None, (origin, filter_name(listing.split(at)), counts))), width)
    for caveat in caveats(reply):
        lines += wrap((caveat, ink.warning), width)
    for kind in listing.faults_of(at):
        lines += wrap((say(EXPLAINED[kind]), ink.warning), width, (f"{SIGNS[kind]} ", ink.warning))
        fellows = listing.fellows(at, kind)
        for other in fellows[:MOST_FELLOWS].tolist():
            split = (
                f"  {origin_of(listing.corpus, listing.examples[other]) or filter_name(listing.split(other))} · ",
                ink.muted,
            )
            lines.append(cell(line(split, shorten(listing.examples[other].text, width)), width))
        if len(fellows) > MOST_FELLOWS:
            lines += note("  " + t("and {count:,} more", count=len(fellows) - MOST_FELLOWS), width)
    return lines
