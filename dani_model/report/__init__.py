"""The report card of a run, as plain data. docs/report.md says what each figure means."""

from dani_model.report.calibration import Bin, Calibration
from dani_model.report.card import Failure, Report, SplitReport
from dani_model.report.curve import CurveReading, read_curve
from dani_model.report.figures import Estimate, Figures
from dani_model.report.scoring import report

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
