"""Early stopping: when more training only makes the held-out data less likely, go back to the best weights."""

from dataclasses import replace

from dani_model.training.history import History
from dani_model.training.run import Run
from dani_model.training.snapshots import Snapshot
from dani_model.training.stages import moment_at, rewound

NOISE = 1.005  # a validation loss within this of another is no worse
WOBBLE = 1.02  # and while the rate is still high, within this


def _points(snapshot: Snapshot, history: History) -> list[tuple[int, float]]:
    """Those that may be gone back to: on the newest data, since anything was last taught."""
    plan = snapshot.plan
    first = plan.last_opening
    if plan.to_come(snapshot.step) or plan.stages[-1].is_brief or not first.settings(snapshot.settings).patience:
        return []
    since = max(first.start + 1, *(stage.stop if stage.is_brief else 0 for stage in plan.stages))
    return [point for point in history.validation if point[0] >= since]


def best_step(snapshot: Snapshot, history: History) -> int:
    return min(_points(snapshot, history), key=lambda point: point[1], default=(0, 0))[0]


def harmed(run: Run) -> Run | None:
    """The run at its best, if it has ended worse than that, or has been getting worse for longer than its patience.

    Added epochs raise the rate, and with it the loss, so while they last they are compared only with themselves.
    """
    snapshot, plan = run.snapshot, run.snapshot.plan
    if not (points := _points(snapshot, run.history)):
        return None
    own = [loss for step, loss in points if step > plan.stage(snapshot.step - 1).start]
    patience, loss = plan.last_opening.settings(snapshot.settings).patience, points[-1][1]
    worsening = len(own) > patience and min(own[-patience:]) > WOBBLE * min(own) and loss > own[-patience - 1]
    kept = [(at, moment) for step, at in points if (moment := moment_at(run, step))]
    least, best = min(kept, key=lambda pair: pair[0])
    if not ((run.finished or worsening) and loss > NOISE * least):
        return None
    run = rewound(run, best)
    plan = run.snapshot.plan.amended(run.snapshot.plan.stages[-1], harm=loss)
    return rewound(replace(run, snapshot=replace(run.snapshot, plan=plan)), best)
