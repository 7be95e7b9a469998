"""The heads that copy, and what is lost without them."""

from dani_model.explain.copying import Copying, Trial, copying_heads
from dani_model.messages import Note
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, note, pick, wrap
from dani_tui.drawing.marks import probability_bar
from dani_tui.screens.lab.inspector.tab import ModelTab
from dani_tui.session.background import Background
from dani_tui.session.needs import CAUSAL
from dani_tui.session.session import Session
from dani_tui.strings import percent, t
from dani_tui.strings.names import shorten
from dani_tui.views.waiting import waiting


class CopyingTab(ModelTab):
    TITLE = Note("Copying")
    SUMMARY = Note("The heads that copy a name")
    NEEDS = (CAUSAL,)
    ABOUT = Note(
        "The model is told a few made-up names and asked for each back. A head that copies (an induction head) looks, "
        "just before each token of the name is written, at that same token where it was said before. The heads that "
        "look there most are silenced until the name is lost; as many others are the control. The figures are the "
        "geometric mean of each token's probability, and “rest” is that of the words before the name. Your own "
        "conversation plays no part, so it is a fair test."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Background[Copying] = Background(session.post)
        self._wanted = False  # to be silenced as soon as they are found

    def silence(self) -> None:
        """Or lets them speak again."""
        if self.found.value and self.found.value.heads and self._silenced(self.found.value):
            self.session.selection.silence_only(self.model, frozenset())
        else:
            self._wanted = True

    def _silenced(self, found: Copying) -> bool:
        return set(self.session.selection.silenced_names()) == set(found.heads)

    def update_alone(self) -> None:
        """A measurement under way is left to finish if only training has moved on."""
        model, before = self.model, self.found.result.key
        same = isinstance(before, tuple) and before[1] == self.session.status.serial
        if not (same and self.found.busy):
            self.found.want(
                (model, self.session.status.serial), lambda progress: copying_heads(model, progress), keep=same
            )
        if self._wanted and (found := self.found.value) and (self.session.status.training or not self.found.busy):
            self._wanted = False
            self.session.selection.silence_only(model, frozenset(map(model.network.unit_named, found.heads)))
            self.session.post(lambda: None)  # the selection has already been brought up to date this time

    def cancel(self) -> bool:
        wanted, self._wanted = self._wanted, False
        return wanted

    def state_alone(self) -> object:
        return self.found.result, self.session.selection.silenced, self.session.selection.variant

    def draw_alone(self, width: int, height: int) -> Drawing:
        found = self.found.value
        if found is None:
            return Drawing([*note(t("Telling it made-up names…"), width), *waiting(self.found.result, width)])
        opening = wrap(_verdict(found), width)
        silenced, left = self.session.selection.silenced_names(), min(44, width * 2 // 5 if width > 60 else width)
        room = min(70, width - left - 3) if width > 60 else width
        columns = [
            _ranking(found, silenced, left, height - len(opening)),
            _trials(found, room) + self._next(found, room),
        ]
        caption = line((t("names tried: {names}", names=shorten(", ".join(found.names), width - 24)), ink.muted))
        return Drawing(opening + beside(columns, width), caption=caption)

    def _next(self, found: Copying, width: int) -> Lines:
        if not found.heads:
            return []
        if not self._silenced(found):
            return [line(), *wrap(pick((t("Enter silences them."), ink.accent), "action", "copying"), width)]
        variant = self.session.selection.variant
        if variant is None:
            return [line(), *wrap((t("They are silenced. Tell it your name, and see."), ink.warning), width)]
        if variant.reply.text == variant.turn.reply.text:
            return [line(), *wrap((t("This reply does not need them. Pick one with a name."), ink.warning), width)]
        replies = (t("with them: "), variant.turn.reply), (t("without: "), variant.reply)
        return [
            line(),
            *(cell(line((label, ink.warning), " ".join(reply.text.split())), width) for label, reply in replies),
        ]

    def shortcuts(self) -> list[Key]:
        return [Key("enter space", "Enter", t("silence"), "copying")]


def _verdict(found: Copying) -> str:
    facts = {"before": percent(found.intact.name), "after": percent(found.silenced.name)}
    if not found.heads:
        return t("No head copies a new name: its tokens get {before}.", before=facts["before"])
    heads = ", ".join(found.heads) if len(found.heads) <= 3 else t("{count} heads", count=len(found.heads))
    if found.lost:
        return t("Without {heads}, a new name falls from {before} to {after}.", heads=heads, **facts)
    return t("Without {heads}, a new name only goes from {before} to {after}: others help.", heads=heads, **facts)


def _ranking(found: Copying, silenced: list[str], width: int, height: int) -> Lines:
    lines = [cell((t("Attention on the name"), ink.accent), width)]
    for head, score in list(found.scores.items())[: max(3, height - 1)]:
        mark = ("× ", ink.bad) if head in silenced else ("● " if head in found.heads else "  ", ink.accent)
        lines.append(line(mark, cell(head, 8), probability_bar(score, width - 10)))
    return lines


def _trials(found: Copying, width: int) -> Lines:
    rows: list[tuple[str, Trial]] = [(t("All heads"), found.intact)]
    if found.heads:
        rows += [
            (t("Without these {count}", count=len(found.heads)), found.silenced),
            (t("Without {count} others", count=len(found.others)), found.control),
        ]
    label, rest = 19, 8
    heading = (
        cell((t("Probability of the name"), ink.accent), width - rest),
        cell((t("rest"), ink.accent), rest, right=True),
    )
    return [
        line(*heading),
        *(
            line(
                cell(title, label),
                probability_bar(trial.name, max(8, width - label - rest)),
                cell((percent(trial.rest), ink.muted), rest, right=True),
            )
            for title, trial in rows
        ),
    ]
