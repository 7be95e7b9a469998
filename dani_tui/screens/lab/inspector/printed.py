"""The account of one token as a single page."""

from dani_model.explain.explanation import Explanation
from dani_model.explain.logit_lens import logit_lens
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, line, note, rule, wrap
from dani_tui.screens.lab.inspector.attention import attention_view, head_headline
from dani_tui.screens.lab.inspector.features import features_view
from dani_tui.screens.lab.inspector.layers import lens_sentence, lens_view
from dani_tui.screens.lab.inspector.removal import removal_view
from dani_tui.screens.lab.inspector.sources import pieces, ranking, sources_sentence
from dani_tui.screens.lab.inspector.sums import sums_view
from dani_tui.strings import t
from dani_tui.strings.names import caveats, quoted
from dani_tui.views.replies import history_lines, question_text, reply_text
from dani_tui.views.support import support_lines

HEIGHT = 13


def explanation_view(explanation: Explanation, width: int) -> Lines:
    prediction, reply = explanation.prediction, explanation.prediction.reply
    place = t(
        "{token}, token {number} of {count}",
        token=quoted(prediction.text),
        number=prediction.index + 1,
        count=len(reply.tokens),
    )
    lines = history_lines(reply.history, width)
    lines += wrap(question_text(reply), width, (t("You").ljust(5), ink.muted))
    lines += support_lines(explanation.support, width) if explanation.support else []
    lines += wrap(reply_text(reply, prediction.index), width, ("Dani ", ink.key))
    lines += wrap((place, ink.strong), width, " " * 5)
    lines += [each for caveat in caveats(reply) for each in note(caveat, width)]
    origin, ranked = explanation.provenance, explanation.sources
    sections = {
        t("Features"): features_view(prediction, width, HEIGHT),
        t("Sums"): sums_view(prediction, None, width, HEIGHT),
        t("Words"): removal_view(prediction, explanation.words, width),
        t("Attention"): head_headline(prediction, head, width)
        + attention_view(prediction, prediction.model.network.heads.index(head.unit), width, 2 * HEIGHT)
        if (head := explanation.head)
        else [],
        t("Layers"): wrap(lens_sentence(prediction, stops), width)
        + lens_view(stops, None, min(width, 60), len(stops) + 1)
        if (stops := logit_lens(prediction))
        else [],
        t("Sources"): wrap(sources_sentence(prediction, origin, ranked), width)
        + ranking(prediction, ranked, width)
        + pieces(origin, width)
        if origin
        else [],
    }
    for title, section in sections.items():
        if section:
            lines += [line(), rule(title, width, ink.key), *section]
    return lines
