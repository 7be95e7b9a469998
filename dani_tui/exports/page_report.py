"""The sections of the page that come from the report."""

from xml.etree.ElementTree import Element

from dani_model.evaluation import Failure, Report, SplitReport
from dani_model.training.run import Run
from dani_tui.exports.plots import calibration_plot, loss_plot
from dani_tui.exports.tags import Child, tag
from dani_tui.strings import number, say, t
from dani_tui.strings.names import name, shorten
from dani_tui.views.report import wording as words
from dani_tui.views.report.failures import LONGEST, around, failures_sentence

SHOWN_FAILURES, MOST_FAILURES = 8, 500


def section(title: str, *children: Child) -> Element:
    return tag("section", tag("h2", title), *children)


def summary(card: Report) -> Element:
    """The headline, and the network beside its baselines."""
    split = card.headline
    if split is None:
        return tag("section", tag("p.lead", words.headline(card)))
    figure, (comparison, ahead) = words.main_figure(split), words.against_baselines(split)
    tiles = []
    for method, figures in words.methods(split).items():
        estimate = getattr(figures, figure)
        value, interval = words.written(figure, estimate)
        whisker = f"left: {estimate.low:.2%}; width: {estimate.high - estimate.low:.2%}"
        meter = tag(
            "div.meter", tag("span.fill", style=f"width: {estimate.value:.2%}"), tag("span.ends", style=whisker)
        )
        about = tag("small", f"{say(words.FIGURES[figure])} · {interval}")
        tiles.append(tag(f"div.tile.{method}", tag("h3", say(words.METHODS[method])), tag("b", value), meter, about))
    return tag(
        "section",
        tag("p.lead", words.headline(card)),
        tag("div.tiles", *tiles),
        tag("p.verdict" if ahead else "p.verdict.warning", comparison),
    )


def scores(card: Report) -> Element:
    intro = t(
        "The network alone, beside two ways to answer without one: word counting goes by the last three tokens, and "
        "nearest question copies the reply of the most similar training question."
    )
    return section(
        t("Scores"),
        tag("p", intro),
        tag("p.note", words.table_key()),
        *(_split_table(split) for split in reversed(card.splits.values())),
        *(tag("p.note", caution) for caution in words.cautions(card)),
    )


def _split_table(split: SplitReport) -> Element:
    def cell(score: words.Score | None) -> Element:
        if score is None:
            return tag("td", tag("span.value.absent", "—"))
        value = tag("span.value.best", f"★ {score.value}") if score.best else tag("span.value", score.value)
        return tag("td", value, " ", tag("small", score.interval))

    titles = [tag("th", say(words.METHODS[method]), scope="col") for method in words.methods(split)]
    rows = [
        tag("tr", tag("th", say(words.FIGURES[figure]), scope="row"), *map(cell, row))
        for figure, row in words.score_table(split).items()
    ]
    shares = [tag("span", f"{label} ", tag("b", share), " ") for label, share in words.novelty(split)]
    return tag(
        "figure",
        tag("h3", name(split.name), tag("small", f" · {words.split_size(split)}")),
        tag("table.scores", tag("thead", tag("tr", tag("td"), *titles)), tag("tbody", *rows)),
        tag("p.note.facts", *shares),
    )


def curve(run: Run, card: Report) -> Element:
    history, reading = run.history, card.curve
    losses = (("train", history.train_loss), ("validation", history.validation_loss))
    legend = [
        tag(f"span.key.{split}", f"{name(split)} ", tag("b", number(loss, ".3g")))
        for split, loss in losses
        if loss is not None
    ]
    legend += [tag("span.key.teaching", t("teaching"))] * any(stage.drilled for stage in run.snapshot.plan.stages)
    return section(
        t("Curve"),
        tag("p", tag("b", words.verdict(reading)), f" {say(reading.meaning)} {say(reading.advice)}"),
        tag("figure", loss_plot(run), tag("figcaption.facts", *legend)) if len(history.train) else None,
    )


def calibration(split: SplitReport) -> Element | None:
    if split.calibration is None:
        return None
    both = ((t("all tokens"), split.calibration), (t("first tokens"), split.first_token_calibration))
    figures = [
        tag("figure", tag("h3", title), calibration_plot(each), tag("figcaption", say(each.reading)))
        for title, each in both
        if each
    ]
    intro = t(
        "When it says 80 %, is it right 80 % of the time? If so, the dots lie on the diagonal; below it, it is too "
        "sure. A larger dot holds more predictions."
    )
    return section(f"{t('Calibration')} · {name(split.name)}", tag("p", intro), tag("div.pair", *figures))


def failures(split: SplitReport) -> Element | None:
    if split.network.exact_reply is None:
        return None
    items = [_failure(each) for each in split.failures[:MOST_FAILURES]]
    first, rest = items[:SHOWN_FAILURES], items[SHOWN_FAILURES:]
    marked = t("The marked token is the first where its reply parts from the expected one.")
    return section(
        t("Failures"),
        tag("p", failures_sentence(split), f" {marked}" if items else None),
        *first,
        tag("details", tag("summary", t("{count:,} more", count=len(rest))), *rest) if rest else None,
    )


def _failure(failure: Failure) -> Element:
    def reply(kind: str, title: str, text: str, span: tuple[int, int]) -> list[Element]:
        before, token, after = around(text, span)
        return [tag(f"dt.{kind}", title), tag(f"dd.{kind}", before, tag("mark", token), after)]

    return tag(
        "div.failure",
        tag("p", shorten(failure.question, LONGEST)),
        tag(
            "dl",
            *reply("expected", t("expected"), failure.expected, failure.expected_span),
            *reply("said", t("said"), failure.generated, failure.generated_span),
        ),
    )
