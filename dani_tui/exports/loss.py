"""The loss history as CSV. It holds no text of the user's, so no cell can be a formula."""

import csv
import io

from dani_model.training.run import Run


def loss_csv(run: Run) -> str:
    """A row for each step, from 0. A loss that was not measured at that step is left empty."""
    plan, validation = run.snapshot.plan, dict(run.history.validation)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["step", "epoch", "stage", "train_loss", "validation_loss"])
    for step, loss in enumerate([None, *run.history.train.tolist()]):
        stage = "teaching" if plan.stage(step - 1).drilled else "training"
        losses = ("" if each is None else f"{each:.7g}" for each in (loss, validation.get(step)))
        table.writerow([step, f"{plan.epoch(step):.7g}", stage, *losses])
    return text.getvalue()
