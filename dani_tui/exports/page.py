"""One HTML page to hand in or show a class. It has no script, and asks for nothing from anywhere."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from pathlib import Path
from xml.etree.ElementTree import Element

from dani_model.evaluation import Report
from dani_model.inference.generation import Reply
from dani_model.settings import RULES
from dani_model.training.run import Run
from dani_tui.drawing.ink import LIGHT, probability_wash
from dani_tui.exports import page_report
from dani_tui.exports.page_report import section
from dani_tui.exports.recipe import recipe
from dani_tui.exports.tags import Child, serialised, tag
from dani_tui.exports.transcript import Said
from dani_tui.strings import language, number, percent, say, t
from dani_tui.strings.names import epoch_name, name
from dani_tui.views.replies import END_MARK
from dani_tui.views.report.wording import whole_percent

SURE = 0.9  # a token less probable than this has its figure beside it, since paper has no tooltips


def page_html(run: Run, card: Report, chat: Sequence[Said]) -> str:
    snapshot, quoted = run.snapshot, card.headline or card.splits["train"]
    corpus = t("The bundled corpus") if snapshot.corpus.bundled else snapshot.corpus.name
    facts = [
        name(card.model),
        t("{weights:,} weights", weights=snapshot.network.size),
        epoch_name(card.epoch),
        f"{name('seed')} {snapshot.settings.seed}",
    ]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Dani · {corpus}"),
        tag("style", _style()),
    )
    body = tag(
        "main",
        tag("header", tag("p.brand", f"Dani · {t('Report')}"), tag("h1", corpus), tag("p.note", " · ".join(facts))),
        page_report.summary(card),
        page_report.curve(run, card),
        _chat(run, chat) if chat else None,
        page_report.scores(card),
        page_report.calibration(quoted),
        page_report.failures(quoted),
        _settings(run),
        _recipe(run),
        tag("footer.note", f"Dani {version('dani')} · NumPy {version('numpy')} · {date.today().isoformat()}"),
    )
    return "<!DOCTYPE html>\n" + serialised(tag("html", head, tag("body", body), lang=language()), "html")


def _style() -> str:
    colours = "; ".join(f"--{role}: {colour}" for role, colour in asdict(LIGHT).items() if isinstance(colour, str))
    return f"\n:root {{ {colours} }}\n" + Path(__file__).with_suffix(".css").read_text("utf-8")


def _chat(run: Run, chat: Sequence[Said]) -> Element:
    def turn(said: Said) -> Element:
        reply, label = said.predicted, said.label
        if reply and (reply.model is None or reply.model.network is not run.snapshot.network):
            label += f" · {t('not the weights that this page scores')}"
        asked = [] if said.question is None else [tag("dt", t("You")), tag("dd.asked", said.question)]
        text = tag("dd", *_tokens(reply)) if reply else tag("dd", said.text)
        origin = tag("dd.note", label) if reply else tag("dd.note", tag("span.badge", label))
        return tag("dl.turn", *asked, tag("dt.speaker", said.speaker), text, origin)

    legend = [_shaded(number(share, ".0%"), share) for share in (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)]
    intro = t("Each token is shaded by the probability that the network gave it, and underlined if that is under half.")
    ending = tag("span", t("{mark} ends a reply", mark=END_MARK))
    return section(t("Chat"), tag("p", intro), tag("p.legend.note", *legend, ending), *map(turn, chat))


def _tokens(reply: Reply) -> list[Child]:
    parts: list[Child] = []
    for token in reply.tokens:
        shaded = _shaded(token.text or END_MARK, token.probability)
        shaded.set("title", percent(token.probability))
        if token.probability < SURE:
            shaded.set("data-probability", whole_percent(token.probability))
        parts += [" " * (token.spaced or not token.text), shaded]
    return parts


def _shaded(text: str, probability: float) -> Element:
    kind = "span.token.unsure" if probability < 0.5 else "span.token"
    return tag(kind, text, style=f"background: {probability_wash(LIGHT, probability).hex}")


def _settings(run: Run) -> Element:
    rows = [
        tag(
            "tr",
            tag("th", name(setting), scope="row"),
            tag("td", number(value, ".12g") if isinstance(value, float) else name(str(value))),
            tag("td.note", say(RULES[setting].meaning)),
        )
        for setting, value in run.snapshot.settings.as_choices().items()
    ]
    return section(t("Settings"), tag("figure", tag("table.settings", *rows)))


def _recipe(run: Run) -> Element:
    steps, taught = recipe(run), run.snapshot.corpus.taught
    exact = t(
        "The seed decides every random draw. Another computer or version may round differently, and drift a little."
    )
    return section(
        t("To repeat this run"),
        tag("pre", *map(_command, steps.commands)) if steps.commands else None,
        *(tag("p", caveat) for caveat in steps.caveats),
        tag("ul", *(tag("li", f"{question} → {answer}") for question, answer in taught)) if taught else None,
        tag("p.note", exact) if steps.commands else None,
    )


def _command(command: str) -> Element:
    """A line breaks between options, not at their hyphens."""
    return tag("code", *(tag("span", option) for option in re.split("(?<= )(?=--)", command)))
