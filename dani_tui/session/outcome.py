"""What the chat says of a run on the user's own data, as it starts and as it ends."""

from dani_model.evaluation.outcome import outcome, preset_note, shortfall
from dani_tui.session.chat import Notice
from dani_tui.session.status import Status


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
    just_trained = same and not run.snapshot.plan.stages[-1].drilled
    return [Notice(result)] if just_trained and (result := outcome(run)) else []
