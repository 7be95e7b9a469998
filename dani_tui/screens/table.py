"""Every screen, in the order of the top line. Importing a screen's actions adds them to the table of actions."""

# isort: skip_file
from dani_tui.screens.lab.actions import LAB
from dani_tui.screens.compare.actions import COMPARE
from dani_tui.screens.words.actions import WORDS
from dani_tui.screens.data.actions import DATA
from dani_tui.screens.report.actions import REPORT
from dani_tui.screens.lessons.actions import LESSONS

SCREENS = (LAB, COMPARE, WORDS, DATA, REPORT, LESSONS)
