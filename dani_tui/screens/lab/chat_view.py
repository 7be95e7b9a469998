"""The entries of the chat."""

from rich.style import Style
from rich.text import Text

from dani_model.data.examples import exchanges_in
from dani_model.evaluation.comparison import Outcome
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, Part, cell, joined, line, pick, wrap
from dani_tui.drawing.marks import sparkline
from dani_tui.session.chat import Notice, ReplyEntry, SupportEntry
from dani_tui.session.selection import Variant
from dani_tui.session.status import Teaching
from dani_tui.strings import percent, say, t
from dani_tui.strings.names import caveats, epoch_name, guess_warning, shorten
from dani_tui.views.replies import LONGEST_QUESTION, question_text, reply_text, turn_label
from dani_tui.views.support import support_lines

INDENT = " " * 5


def _speaker(text: str, own: bool) -> Part:
    return cell((text, ink.muted if own else ink.key), len(INDENT))


def turn_lines(
    turn: ReplyEntry, selected: int | None, width: int, labelled: bool = True, controls: Text | None = None
) -> Lines:
    reply, familiarity = turn.reply, turn.familiarity
    if turn.struck:
        return _struck_lines(turn, width) + (wrap(controls, width, INDENT) if controls else [])
    tokens = reply_text(reply, selected, turn.shown, ("token", id(turn)), breaks=True)
    lines = [] if turn.kind == "branch" else wrap(question_text(reply), width, _speaker(t("You"), True))
    if turn.catalog is None:
        speaker = {"reply": "Dani", "given": "Dani", "branch": "  └─", "scored": "  ="}[turn.kind]
        lines += wrap(tokens, width, _speaker(speaker, False))
    else:
        lines += wrap(turn.catalog, width, _speaker("Dani", False))
        lines += wrap((t("catalog, not predicted · the network would say:"), ink.muted), width, INDENT)
        lines += wrap(tokens, width, INDENT)
    if turn.was is not None:
        lines += wrap(line((t("before: "), ink.warning), (shorten(turn.was, 200), ink.muted)), width, INDENT)
    if labelled or turn.kind != "reply" or not reply.ended:
        label = line((" · ".join(turn_label(turn) + [t("→ writes on")] * (not reply.ended)), ink.muted))
        parts = [label, controls] if controls else [label]
        whole = joined(parts, (" · ", ink.muted))
        for part in [whole] if len(INDENT) + whole.cell_len <= width else parts:
            lines += wrap(part, width, INDENT)

    warnings: list[Part] = [(each, ink.warning) for each in caveats(reply)]
    if familiarity and (guess := guess_warning(familiarity)) and turn.catalog is None:
        warnings += [(guess[0], ink.warning + ink.strong), (guess[1], ink.warning)]
        known = [
            pick((shorten(each.question, 60), ink.accent), "ask", each.question)
            for each in exchanges_in(familiarity.nearest[:2])
        ]
        warnings += [line((t("The nearest it knows: "), ink.muted), joined(known))] if known else []
    return lines + (wrap(joined(warnings, " "), width, INDENT) if warnings else [])


def _struck_lines(turn: ReplyEntry, width: int) -> Lines:
    """The ✗ is for a terminal that draws no line through text."""
    said = (t("You"), turn.reply.question), ("Dani", turn.text)
    return [
        pick(each, "token", id(turn), 0)
        for speaker, text in said
        for each in wrap(
            (shorten(text, LONGEST_QUESTION), ink.muted + Style(strike=True)),
            width,
            line(_speaker(speaker, True), ("✗ ", ink.bad)),
        )
    ]


def writing_lines(turn: ReplyEntry, width: int) -> Lines:
    asked = [] if turn.kind == "branch" else wrap(question_text(turn.reply), width, _speaker(t("You"), True))
    written = wrap(
        reply_text(turn.reply, None, turn.shown, breaks=True), width, _speaker("Dani" if asked else "  └─", False)
    )
    status = t("writing token {count} · Esc stops", count=len(turn.reply.tokens) + 1)
    return [*asked, *written, line(INDENT, pick((status, ink.accent), "action", "stop"))]


def support_entry_lines(entry: SupportEntry, width: int) -> Lines:
    question = wrap(shorten(entry.question, LONGEST_QUESTION), width, _speaker(t("You"), True))
    return question + support_lines(entry.support, width)


def variant_lines(variant: Variant, selected: int | None, width: int) -> Lines:
    reply, units = variant.reply, variant.snapshot.network.units
    reasons = [] if variant.snapshot is variant.turn.reply.model else [t("at {epoch}", epoch=epoch_name(reply.epoch))]
    reasons += [
        t("without {units}", units=shorten(" ".join(units[unit] for unit in sorted(reply.silenced)), 30))
    ] * bool(reply.silenced)
    link = ("token", id(variant.turn)) if selected is not None else ()
    return wrap(
        line((", ".join(reasons) + ": ", ink.warning), reply_text(reply, selected, link=link)),
        width,
        ("  └─ ", ink.warning),
    )


def notice_lines(notice: Notice, width: int) -> Lines:
    mark, style = {"info": ("·", ink.muted), "warning": ("!", ink.warning), "error": ("✗", ink.bad)}[notice.tone]
    text = line((say(notice.note), style))
    return wrap(
        pick(text, "action", *notice.action.split(" ", 1)) if notice.action else text, width, (f"{mark} ", style)
    )


def teaching_lines(teaching: Teaching, width: int) -> Lines:
    (question, answer), rising = teaching.exchange, teaching.probabilities
    lines = wrap(
        line((t("Teaching: "), ink.key), shorten(question, 200), (" → ", ink.muted), shorten(answer, 200)), width
    )
    room = max(4, width - 26)
    frames = [rising[round(i * (len(rising) - 1) / (room - 1))] for i in range(room)] if len(rising) > room else rising
    lines.append(
        line(INDENT, (percent(rising[0]), ink.muted), " ", sparkline(frames), " ", (percent(rising[-1]), ink.strong))
    )
    if teaching.said is None or teaching.effects is None:
        return lines
    if teaching.said == answer:
        verdict = (t("Learnt."), ink.good)
    else:
        verdict = (t("Not learnt yet: it says “{reply}”", reply=shorten(teaching.said, 60)), ink.warning)
    effects = teaching.effects
    summary = t(
        "Of {checked} other replies, {gained} gained and {forgotten} forgotten.",
        checked=effects.checked,
        gained=len(effects.gained),
        forgotten=len(effects.forgotten),
    )
    undo = pick((t("Ctrl+Z undoes it."), ink.accent), "action", "undo")
    lines += wrap(joined([verdict, (summary, ink.muted), undo], " "), width, INDENT)
    lines += wrap((say(effects.warning), ink.warning), width, INDENT) if effects.warning else []
    return lines + _changed("+", effects.gained, width) + _changed("−", effects.forgotten, width)


def _changed(sign: str, outcomes: list[Outcome], width: int) -> Lines:
    style = ink.good if sign == "+" else ink.bad
    rows = (
        line(INDENT, (f"{sign} ", style), (f"{each.exchange.question} → {each.replies[1]}", ink.muted))
        for each in outcomes[:2]
    )
    return [pick(cell(text, width), "ask", each.exchange.question) for text, each in zip(rows, outcomes, strict=False)]
