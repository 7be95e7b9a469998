from dani_model.messages import Note
from dani_tui.strings import say
from dani_tui.strings.remedies import advising, on_command_line


def test_each_interface_adds_its_own_way_to_act_on_a_note():
    note = Note("Cannot read it. {problem}", problem=Note("Choose a sheet.", remedy="sheet"))
    assert str(note) == "Cannot read it. Choose a sheet."
    assert say(note) == "Cannot read it. Choose a sheet (/columns)."
    with advising(on_command_line):
        assert say(note) == "Cannot read it. Choose a sheet (--sheet)."


def test_a_remedy_that_an_interface_lacks_adds_nothing():
    assert say(Note("Replace it.", remedy="replace")) == say(Note("Replace it.", remedy="\x1b[2J")) == "Replace it."
