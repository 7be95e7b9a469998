"""The report card of a run, as plain data. docs/report.md says what each figure means."""

__lazy_modules__ = ["dani_model.evaluation.card", "dani_model.evaluation.reporting"]

from dani_model.evaluation.card import Report
from dani_model.evaluation.reporting import report

__all__ = ["Report", "report"]
