"""The logit lens, and the feed-forward neurons that fired in one layer."""

from dani_model.explain.logit_lens import Firing, Stop, firing, logit_lens
from dani_model.explain.prediction import Prediction
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, pick, row, window, wrap
from dani_tui.drawing.marks import probability_bar, signed
from dani_tui.screens.lab.inspector.tab import UnitListTab
from dani_tui.session.background import Background
from dani_tui.session.needs import ATTENTION
from dani_tui.session.selection import Inspection
from dani_tui.session.session import Session
from dani_tui.strings import number, percent, t
from dani_tui.strings.names import quoted, shorten, token_name
from dani_tui.views.waiting import waiting


class LayersTab(UnitListTab):
    """Its units are the feed-forward blocks, one for each layer."""

    TITLE = Note("Layers")
    SUMMARY = Note("The logit lens, and the neurons that fired")
    NEEDS = (ATTENTION,)
    ABOUT = Note(
        "On the left is the logit lens: the prediction as it would stand if the network stopped after each layer, with "
        "this token's rank and the favourite. On the right are the neurons of the chosen layer's feed-forward block "
        "that move this token's score most. Each writes one fixed vector, as strongly as it fires, and so pushes some "
        "tokens up. That is only its direct effect: later layers read it too."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lens: Background[list[Stop]] = Background(session.post)
        self._firing: Background[Firing] = Background(session.post)

    def order(self, seen: Inspection) -> list[int]:
        return [unit for unit, name in enumerate(seen.source.network.units) if name.endswith(".FF")]

    def first_choice(self, seen: Inspection) -> int:
        return self.order(seen)[-1]

    def update(self, seen: Inspection) -> None:
        layer, earlier = self.order(seen).index(self.unit(seen)), self._firing.result.key
        self._lens.want(seen, lambda _: logit_lens(seen.prediction))
        same = isinstance(earlier, tuple) and earlier[0] is seen
        self._firing.want((seen, layer), lambda _: firing(seen.prediction, layer), keep=same)

    def state(self, seen: Inspection) -> object:
        return self.unit(seen), self._lens.result, self._firing.result

    def draw(self, seen: Inspection, width: int, height: int) -> Drawing:
        stops, fired, order = self._lens.value, self._firing.value, self.order(seen)
        if not stops:
            return Drawing(waiting(self._lens.result, width))
        opening = wrap(lens_sentence(seen.prediction, stops), width)
        rows, left = max(4, height - len(opening)), min(60, (width - 3) * 11 // 20) if width > 60 else width
        lens = lens_view(stops, order.index(self.unit(seen)) + 1, left, rows)
        shown = window(len(stops), order.index(self.unit(seen)) + 1, rows - 1)
        lens[1:] = [pick(text, "layer", order[max(0, at - 1)]) for text, at in zip(lens[1:], shown, strict=True)]
        right = width - left - 3 if width > 60 else width
        return Drawing(opening + beside([lens, _neurons(fired, right, rows) if fired else []], width))

    def shortcuts(self) -> list[Key]:
        moving, silencing = super().shortcuts()
        return [Key(moving.names, moving.cap, t("layer"), moving.press), silencing]


def lens_sentence(prediction: Prediction, stops: list[Stop]) -> str:
    token = quoted(prediction.text)
    behind = max((at for at, stop in enumerate(stops) if stop.rank > 1), default=-1)
    if behind < 0:
        return t("{token} leads from the start.", token=token)
    if behind == len(stops) - 1:
        return t("{token} is not the favourite: it ends in place {rank:,}.", token=token, rank=stops[-1].rank)
    return t(
        "{token} takes the lead in layer {number} of {count}.", token=token, number=behind + 1, count=len(stops) - 1
    )


def lens_view(stops: list[Stop], current: int | None, width: int, rows: int) -> Lines:
    leader = 10 if width < 50 else 18
    bar = width - 2 - 8 - 7 - leader - 1
    titles = cell(f"  {t('Logit lens')}", 10 + bar), cell(t("rank"), 7, right=True), " ", cell(t("favourite"), leader)
    lines = [line(*titles)]
    lines[0].stylize(ink.accent)
    for at in window(len(stops), len(stops) if current is None else current, rows - 1):
        stop = stops[at]
        share = (f" {percent(stop.favourite_probability)}", ink.muted) if leader > 10 and stop.rank > 1 else ""
        text = line(
            cell(t("layer {number}", number=at) if at else t("input"), 8),
            probability_bar(stop.probability, max(8, bar)),
            cell((number(stop.rank), ink.muted), 7, right=True),
            " ",
            (shorten(token_name(stop.favourite), 10), ink.strong if stop.rank == 1 else ink.muted),
            share,
        )
        lines.append(row(text, at == current, width))
    return lines


def _neurons(fired: Firing, width: int, rows: int) -> Lines:
    shown = fired.neurons[: max(1, rows - 3)]
    about = t(
        "L{layer}.FF: {strong:,} of {count:,} fired hard", layer=fired.layer + 1, strong=fired.strong, count=fired.count
    )
    titles = cell(t("neuron"), 7), cell(t("fired"), 7, right=True), cell(t("adds"), 7, right=True), "  ", t("pushes")
    lines = [cell((about, ink.accent), width), cell((line(*titles).plain, ink.muted), width)]
    for each in shown:
        pushes = " ".join(map(token_name, each.pushes))
        figures = (
            signed(each.activation, 7, "+.2f" if abs(each.activation) < 100 else "+.0f"),
            signed(each.contribution),
        )
        lines.append(cell(line(cell(f"#{each.number}", 7), *figures, "  ", pushes), width))
    rest = fired.total - sum(each.contribution for each in shown)
    return [*lines, line(cell((t("other {count:,}", count=fired.count - len(shown)), ink.muted), 14), signed(rest))]
