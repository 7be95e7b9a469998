"""The panes of the Report screen. All four draw from one `Grading`."""
