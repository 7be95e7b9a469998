"""The report card of a run, as plain data. docs/report.md says what each figure means."""

from dani_model.evaluation.calibration import Bin, Calibration
from dani_model.evaluation.card import Failure, Report, SplitReport
from dani_model.evaluation.curve import CurveReading, read_curve
from dani_model.evaluation.figures import Estimate, Figures
from dani_model.evaluation.reporting import report

__all__ = [
    "Bin",
    "Calibration",
    "CurveReading",
    "Estimate",
    "Failure",
    "Figures",
    "Report",
    "SplitReport",
    "read_curve",
    "report",
]
