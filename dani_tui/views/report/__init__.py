"""A report as lines, for the screen, the command line and the exported page."""
