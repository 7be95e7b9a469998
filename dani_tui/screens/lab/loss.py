"""The loss as it falls, and the controls of training."""

from rich.text import Text
from textual import events

from dani_model.messages import Note
from dani_model.training.run import Run
from dani_tui.drawing.chart import GUTTER
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, beside, cell, line, pick, spread
from dani_tui.drawing.marks import progress_bar
from dani_tui.session.needs import MODEL, TIMELINE
from dani_tui.strings import say, t
from dani_tui.strings.names import duration, epoch_name, epochs_done
from dani_tui.views.curves import dropout_caption, loss_chart, loss_legend, span_of
from dani_tui.views.model_card import model_card
from dani_tui.views.replies import reply_text
from dani_tui.views.skills import skills_view
from dani_tui.widgets.pane import Pane
from dani_tui.widgets.workspace import Workspace

SKILL_WIDTH, LEAST_SKILL, LEAST_CHART = 34, 25, 20  # columns
# A run is measured so often at first that its pace until then would promise hours.
SETTLED_STEPS, SETTLED_SHARE = 300, 0.08
_ABOUT_SKILLS = Note(
    "Beside it is a curve for each skill: the share of held-out cases, with names and sums that it never trained on, "
    "whose whole reply is right. Those that need a name to be copied stay at nothing, and then arrive together. "
    "Each point is of only a few dozen cases, so it jumps about; the Report scores more."
)


class LossPane(Pane):
    ID = "loss"
    NEEDS = (MODEL,)
    TITLE = Note("Loss")
    ABOUT = Note(
        "The loss is how surprised the network is by the right tokens: lower is better. The solid curve is measured on "
        "examples that it learns from, and the dashed one on validation examples that it never trains on; if that one "
        "turns upward, the network is memorising. Both are measured without dropout, so they can be compared. The "
        "faint curve is each step's own loss, which dropout raises by hiding part of the question. "
        "Move the cursor back to see a reply as it was then."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.log_scale = True
        self.skills_alone = False
        self._chart = 0  # its width, as last drawn

    def short_title(self) -> str:
        return t("Model") if self.session.status.bare else super().short_title()

    @property
    def has_skills(self) -> bool:
        run = self.session.status.run
        return bool(run and run.history.skills)

    def title(self) -> str:
        if self.session.status.bare:
            return t("This model")
        if not self.has_skills:
            return t("Loss: how wrong it still is")
        return t("Skills: held-out replies right") if self.skills_alone else t("Loss, and skills on held-out cases")

    def help(self) -> str:
        return super().help() + (f" {say(_ABOUT_SKILLS)}" if self.has_skills else "")

    def state(self) -> object:
        return self.session.status, self.session.selection.moment, self.log_scale, self.skills_alone

    def draw(self, width: int, height: int) -> Drawing:
        status, moment = self.session.status, self.session.selection.moment
        if status.bare:
            return Drawing(model_card(status.bare, width), caption=line((say(TIMELINE.why_not), ink.muted)))
        run, cursor = self.session.run, moment.step if moment else None
        caption = self._progress(run, width - 2)
        columns = -(-len(run.history.skills) // max(1, height))
        self._chart = width - min(SKILL_WIDTH * columns, max(width // 2, LEAST_SKILL * columns)) - 2 * bool(columns)
        if columns and (self.skills_alone or self._chart < LEAST_CHART):
            self._chart = 0
            return Drawing(skills_view(run, width, height, cursor, whole=True), caption=caption)
        lines = self._loss(run, self._chart, height, cursor)
        if columns:
            skills = skills_view(run, width - self._chart - 2, height, cursor, whole=False)
            loss = [cell(each, self._chart) for each in lines]
            lines = beside([loss, [pick(each, "action", "skills") for each in skills]], width, 2)
        return Drawing(lines, caption=caption)

    def _loss(self, run: Run, width: int, height: int, cursor: int | None) -> Lines:
        sample = self.session.status.sample
        narrow = loss_legend(run, marks=False).cell_len > width
        lines = [*loss_legend(run).split("  ")] if narrow else [self._legend(run, width)]
        lines += loss_chart(run, width, max(3, height - 1 - len(lines)), self.log_scale, cursor)
        if sample:
            answers = sample.words and not sample.lead  # a continued text begins with what was typed
            asked = f"{sample.question} → " if answers and len(sample.question) < width - 24 else "→ "
            lines.append(cell(line((asked, ink.muted), reply_text(sample)), width))
        return lines

    def _legend(self, run: Run, width: int) -> Text:
        """As much as fits."""
        scale, dropout = t("log scale") if self.log_scale else t("linear scale"), dropout_caption(run)
        needed = scale if run.history.measured else dropout  # curves that cannot be compared must say so
        for marks, caption in ((True, f"{dropout} · {scale}"), (True, needed), (False, needed)):
            if (legend := loss_legend(run, marks)).cell_len + len(caption) < width:
                return spread(legend, (caption, ink.muted), width)
        return cell(legend, width)

    def _progress(self, run: Run, width: int) -> Text:
        status, snapshot = self.session.status, run.snapshot
        if run.diverged:
            return line((t("diverged · Ctrl+R to lower the rate"), ink.bad))
        if run.finished:
            return line(
                (
                    t(
                        "trained in {time} · {weights:,} weights",
                        time=duration(run.seconds),
                        weights=snapshot.network.size,
                    ),
                    ink.muted,
                )
            )
        if status.paused or status.slow:
            state = t("paused") if status.paused else t("slow motion")
            facts = [state, t("step {step:,}", step=snapshot.step)]
        else:
            facts = [epoch_name(epochs_done(snapshot))] * (width > 50)
            speed = round(status.tokens_per_second, -2)  # none yet, while a new stage is being set up
            facts += [t("{speed:,.0f} tok/s", speed=speed)] * bool(speed)
            settled = speed and snapshot.step >= min(SETTLED_STEPS, SETTLED_SHARE * snapshot.plan.steps)
            if status.seconds_left and settled:
                facts.append(t("{time} left", time=duration(max(1, status.seconds_left))))
        text = " · ".join(facts)
        return line(
            progress_bar(snapshot.step / snapshot.plan.steps, max(0, min(16, width - len(text) - 3))),
            (f" {text}", ink.muted),
        )

    def shortcuts(self) -> list[Key]:
        status = self.session.status
        if status.bare:
            return [Key("enter", "Enter", t("hidden tokens"), "system")] * (not status.bare.continues)
        return [
            Key("left right", "←→", t("time travel"), "earlier later"),
            Key("space", t("Space"), t("resume") if status.paused else t("pause"), "pause"),
            *[Key("k", "k", t("loss") if self.skills_alone else t("skills"), "skills")] * self.has_skills,
            Key("s", "s", t("one step"), "step"),
            Key("m", "m", t("full speed") if status.slow else t("slow motion"), "slow"),
            Key("plus", "+", t("train longer"), "longer"),
            Key("l", "l", t("scale"), "scale"),
        ]

    def on_click(self, event: events.Click) -> None:
        run, offset = self.session.status.run, event.get_content_offset(self)
        if (
            run
            and run.timeline
            and offset
            and GUTTER <= offset.x <= self._chart
            and 0 < offset.y < self.size.height - 1
        ):
            step = (offset.x - GUTTER) / max(1, self._chart - GUTTER - 1) * span_of(run)
            moment = min(run.timeline, key=lambda each: abs(each.step - step))
            self.session.selection.moment = None if moment.step == run.snapshot.step else moment
            self.attempt()
