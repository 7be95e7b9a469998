"""A form: labelled fields, and a mistake shown in place so that nothing typed is lost."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static

from dani_model.messages import DaniError
from dani_tui.dialogs.dialog import Dialog
from dani_tui.drawing.contents import Drawing, Key, direction
from dani_tui.drawing.layout import tabs
from dani_tui.strings import say, t
from dani_tui.widgets.entry import Entry, one_line
from dani_tui.widgets.sheet import Sheet

type Values = Mapping[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    meaning: str = ""  # shown below the form while the field has the focus
    options: Sequence[tuple[str, str]] = ()  # (value, title) pairs, to choose among instead of typing
    when: tuple[str, tuple[str, ...]] | None = None  # shown only while that other field has one of those values


class Choice(Sheet, can_focus=True):
    def __init__(self, field: Field, changed: Callable[[], None]) -> None:
        super().__init__()
        self.value, self._options, self._changed = field.value, field.options, changed

    def state(self) -> object:
        return self.value

    def draw(self, width: int, height: int) -> Drawing:
        return Drawing([tabs(self._options, self.value, width, "option")])

    def picked(self, *what: str | int) -> None:
        self.value = str(what[1])
        self._changed()

    def shortcuts(self) -> list[Key]:
        return [Key("left right", "", "", self._turn)]

    def _turn(self, key: str) -> None:
        values = [value for value, _ in self._options]
        self.picked("option", values[(values.index(self.value) + direction(key)) % len(values)])


class Form(Dialog):
    DEFAULT_CSS = """
    Form Static { margin-right: 1; }
    Form #intro { color: $text-muted; margin-bottom: 1; }
    Form #fields { height: auto; max-height: 15; scrollbar-size-vertical: 1; }
    Form .field { height: 1; margin-right: 1; }
    Form .field Label { width: 21; text-overflow: ellipsis; text-wrap: nowrap; }
    Form .field:focus-within Label { color: $accent; text-style: bold reverse; }
    Form .field Entry { padding-left: 1; }
    Form Choice { width: 1fr; height: 1; }
    Form #message { color: $text-muted; margin-top: 1; min-height: 1; }
    Form #message.problem { color: $error; }
    """
    # With priority, the focus moves before the next key is routed, however fast that comes.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,down", "app.focus_next", priority=True),
        Binding("shift+tab,up", "app.focus_previous", priority=True),
        ("enter", "submit"),
    ]

    def __init__(
        self, title: str, intro: str, fields: Sequence[Field], submit: Callable[[Values], object], start: str = ""
    ) -> None:
        """`submit` gets the fields that are showing, and raises DaniError to refuse them. `start` has the focus."""
        super().__init__()
        self._title, self._intro, self._fields, self._submit, self._start = title, intro, fields, submit, start
        self._inputs: dict[str, Entry | Choice] = {
            field.name: Choice(field, self._arrange) if field.options else Entry(field.value, field.placeholder)
            for field in fields
        }
        self._rows = {
            field.name: Horizontal(Label(Content(field.label)), self._inputs[field.name], classes="field")
            for field in fields
        }
        self._message = Static(id="message")

    def compose(self) -> ComposeResult:
        rows = VerticalScroll(*self._rows.values(), id="fields", can_focus=False)
        keys = t("Enter confirms · Esc cancels")
        yield self.framed(self._title, keys, Static(Content(self._intro), id="intro"), rows, self._message)

    def on_mount(self) -> None:
        self._arrange()
        self.set_focus(self._inputs[self._start or self._fields[0].name])

    def _arrange(self) -> None:
        for field in self._fields:
            self._rows[field.name].display = self._applies(field)

    def _applies(self, field: Field) -> bool:
        return not field.when or self._inputs[field.when[0]].value in field.when[1]

    def on_descendant_focus(self) -> None:
        self._say(next((field.meaning for field in self._fields if self._inputs[field.name] is self.focused), ""))

    def _say(self, text: str, problem: bool = False) -> None:
        self._message.update(Content(text))
        self._message.set_class(problem, "problem")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if self.app.screen is not self:
            return
        names = (field.name for field in self._fields if self._applies(field))
        try:
            self._submit({name: one_line(self._inputs[name].value).strip() for name in names})
        except DaniError as error:
            self._say(say(error.note), problem=True)
        else:
            self.action_close()
