"""The same model after each stage: what it says, what it has learnt and what it has forgotten."""

from rich.text import Text

from dani_model.messages import Note
from dani_model.training.snapshots import Phase, Snapshot
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, flow, line, pick, wrap
from dani_tui.screens.compare.comparer import Comparer
from dani_tui.screens.compare.stages import StageComparison
from dani_tui.strings import number, say, t
from dani_tui.strings.names import shorten
from dani_tui.views.replies import reply_text
from dani_tui.views.stages import others_lines, phase_name, score_phrases, share_sentence
from dani_tui.views.support import support_lines
from dani_tui.views.waiting import waiting
from dani_tui.widgets.prompted import PromptedPane
from dani_tui.widgets.workspace import Workspace

INDENT = "  "
MEANINGS = {
    "train": Note("learnt from its first data"),
    "pre-train": Note("read text, so it continues whatever is typed"),
    "fine-tune": Note("imitated replies, so it answers"),
    "prefer": Note("was shown which of two replies is better (DPO)"),
}


class StagesPane(PromptedPane, can_focus=False):
    ID = "stages"
    TITLE = Note("Ask after each stage")
    ABOUT = Note(
        "One network, as each stage left it, always writing its most probable token. All are scored on the same "
        "held-out examples. Fewer bits a character mean that it predicts the text better, so a rise is text forgotten; "
        "mixing old text into fine-tuning prevents that. Enter on an empty line tries another question."
    )

    def __init__(self, workspace: Workspace, comparer: Comparer) -> None:
        super().__init__(workspace)
        self._comparer = comparer

    def state(self) -> object:
        if not ((each := self._comparer.stages) and each.holds):
            return None
        results = each.replies.result, each.scores.result, each.effects.result, each.overdone.result
        return results, each.question, each.session.run.snapshot.phase.kind, self.session.chat.exporting

    def draw(self, width: int, height: int) -> Drawing:
        self.entry.placeholder = t("Type a question for every stage")
        comparison, caption = self._comparer.stages, pick((t("new comparison"), ink.accent), "action", "comparisons")
        if not (comparison and comparison.holds) or (comparison.support and self.session.chat.exporting):
            return Drawing([], caption=caption)
        gap = [line()] * (height > 22)
        lines = wrap(line((t("Each reads: "), ink.muted), shorten(comparison.question, 2 * width)), width)
        lines += support_lines(comparison.support, width) if comparison.support else []
        last = max((place for place, (phase, _) in enumerate(comparison.stages) if phase.kind == "prefer"), default=-1)
        for place, (phase, end) in enumerate(comparison.stages):
            lines += [*gap, *_heading(phase_name(place, phase), _meaning(phase, comparison), width)]
            lines += _outcome(comparison, end, width) if end else _not_yet(phase, comparison, width)
            if place == last and (effects := comparison.effects.value):
                lines += wrap((share_sentence(effects), ink.muted), width, INDENT)
                lines += others_lines(effects, width, INDENT, examples=0)
        follow = range(0)
        if (result := comparison.overdone.result).key:
            first = len(lines)
            lines += [*gap, *_heading(t("Overdone"), t("a copy, with far larger steps and no tie to its start"), width)]
            lines += _reply(comparison, result.value[0], width) if result.value else waiting(result, width)
            if result.value:
                lines += wrap((share_sentence(result.value[1]), ink.muted), width, INDENT)
                lines += others_lines(result.value[1], width, INDENT, examples=2)
            follow = range(first, len(lines))
        return Drawing(lines, footer=flow(_next_steps(comparison), width), caption=caption, follow=follow)

    def shortcuts(self) -> list[Key]:
        return [Key("enter", "Enter", t("send"), lambda _: self._comparer.ask(self.take()))]

    def picked(self, *what: str | int) -> None:
        self.do(*map(str, what[1:]))


def _heading(title: str, meaning: str, width: int) -> Lines:
    return wrap(line((title, ink.key), (f" · {meaning}", ink.muted)), width)


def _meaning(phase: Phase, comparison: StageComparison) -> str:
    meaning = say(MEANINGS[phase.kind])
    if phase.opening.adds is None or phase.kind == "prefer":
        return meaning
    mix = phase.opening.settings(comparison.session.run.snapshot.settings).mix
    return f"{meaning} · {t('{share} old data mixed in', share=number(mix, '.0%'))}"


def _reply(comparison: StageComparison, model: Snapshot, width: int) -> Lines:
    reply = next((each for each in comparison.replies.value or () if each.model is model), None)
    return wrap(reply_text(reply), width, INDENT) if reply else []


def _outcome(comparison: StageComparison, end: Snapshot, width: int) -> Lines:
    scores = dict(zip(comparison.models, comparison.scores.value or (), strict=False))
    phrases = " · ".join(score_phrases(scores[end])) if end in scores else t("Working it out…")
    return _reply(comparison, end, width) + wrap((phrases, ink.second), width, INDENT) * bool(phrases)


def _not_yet(phase: Phase, comparison: StageComparison, width: int) -> Lines:
    step = comparison.session.run.snapshot.step
    if step >= phase.stop:
        text = t("This file lacks the weights of that moment.")
    else:
        text = t("Under way…") if step >= phase.opening.start else t("Still to come.")
    return wrap((text, ink.muted), width, INDENT)


def _next_steps(comparison: StageComparison) -> list[Text]:
    run, steps = comparison.session.run, []
    tuning = next((phase.opening for phase in reversed(run.snapshot.phases) if phase.kind == "fine-tune"), None)
    if tuning and run.source.is_staged and not (run.source.prefers or comparison.session.status.library.load):
        mixed = tuning.settings(run.snapshot.settings).mix
        steps.append(
            (t("/mix 0: fine-tune with no old text"), "mix", "0")
            if mixed
            else (t("/mix 0.3: mix old text in"), "mix", "0.3")
        )
    if comparison.effects.value and not comparison.overdone.result.key:
        steps.append((t("/overdo: see what too much preferring breaks"), "overdo", ""))
    return [pick((text, ink.accent), "do", action, argument) for text, action, argument in steps]
