"""What the chat says of a run on the user's own data, as it starts and as it ends."""

from dani_model.evaluation.outcome import outcome, preset_note, shortfall
from dani_model.evaluation.stage_effects import stopping_note
from dani_model.messages import Note
from dani_tui.session.chat import Notice
from dani_tui.session.status import Status

BEGINNING = {
    "train": Note("Training."),
    "pre-train": Note(
        "Pre-training: it reads text and predicts each token. It will continue what you type, and not answer."
    ),
    "fine-tune": Note("Fine-tuning: the same network now imitates replies, and learns to answer."),
    "prefer": Note("Preferences: of two replies, the chosen one is made likelier than the rejected one."),
}


def run_notices(previous: Status, status: Status) -> list[Notice]:
    run, same = status.run, status.serial == previous.serial
    if run is None or run.snapshot.corpus.bundled or status.library.root:
        return []
    preset = preset_note(run) if not same and not run.finished else None
    notices = [Notice(preset)] if preset else []
    if not run.recall or (same and previous.run and previous.run.recall is run.recall):
        return notices
    if warning := shortfall(run):
        return [Notice(warning, "warning")]
    just_trained = same and not run.snapshot.plan.stages[-1].is_brief
    return [Notice(result)] if just_trained and (result := outcome(run)) else []


def stage_notices(previous: Status, status: Status) -> list[Notice]:
    """Each stage is announced as it begins, but for choices, which speak for themselves."""
    run, before = status.run, previous.run if status.serial == previous.serial else None
    if run is None or status.library.root or (before and before.snapshot is run.snapshot):
        return []
    notices = [Notice(note, "warning")] if before and not before.finished and (note := stopping_note(run)) else []
    phases, step = [phase for phase in run.snapshot.phases if not phase.opening.chosen], run.snapshot.step
    if len(phases) < 2 or (before and before.snapshot.step >= phases[-1].stop):
        return notices
    for place, phase in enumerate(phases, 1):
        start = phase.opening.start
        if before.snapshot.step < start <= step if before else start <= step < phase.stop:
            said = Note("Stage {place} of {count}. {what}", place=place, count=len(phases), what=BEGINNING[phase.kind])
            notices.append(Notice(said))
    if step >= phases[-1].stop:
        notices.append(Notice(Note("/after puts one question to the model after each stage."), action="after"))
        if not run.snapshot.continues:
            notices.append(
                Notice(Note("Ctrl+Y draws two replies, and it learns from the one you pick."), action="choose")
            )
    return notices
