"""The loss history as CSV."""

from dani_model.training.run import Run
from dani_tui.exports.spreadsheet import Cell, csv_text


def loss_csv(run: Run) -> str:
    """A row for each step, from 0. A loss that was not measured at that step is left empty."""
    plan, validation, measured = run.snapshot.plan, dict(run.history.validation), dict(run.history.measured)
    rows: list[list[Cell]] = [["step", "epoch", "stage", "train_loss", "validation_loss", "train_loss_without_dropout"]]
    for step, loss in enumerate([None, *run.history.train.tolist()]):
        stage = "teaching" if plan.stage(step - 1).drilled else "training"
        rows.append([step, plan.epoch(step), stage, loss, validation.get(step), measured.get(step)])
    return csv_text(rows)
