import re

from dani_model.messages import Note
from dani_tui.strings import say, spanish
from dani_tui.strings.remedies import advising, on_command_line
from tests.tui.templates import templates


def test_each_interface_adds_its_own_way_to_act_on_a_note():
    note = Note("Cannot read it. {problem}", problem=Note("Choose a sheet.", remedy="sheet"))
    assert str(note) == "Cannot read it. Choose a sheet."
    assert say(note) == "Cannot read it. Choose a sheet (/columns)."
    with advising(on_command_line):
        assert say(note) == "Cannot read it. Choose a sheet (--sheet)."


def test_a_remedy_that_an_interface_lacks_adds_nothing():
    assert say(Note("Replace it.", remedy="replace")) == say(Note("Replace it.", remedy="\x1b[2J")) == "Replace it."


def test_no_message_of_the_model_names_an_option_a_command_or_a_key():
    control = re.compile(r"--[a-z]|Ctrl|\bF\d\b|\bdani [a-z]|(^| )/[a-z]|\btab\b|pestaña")
    own = [template for template, file in templates().items() if file.parts[0] == "dani_model"]
    assert own and [each for each in own if control.search(f"{each} {spanish().get(each)}")] == []
