"""Data as Dani reads it, before any training, with the means to read it otherwise."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from dani_model.data.examples import Example, Exchange
from dani_model.data.readers import FORMATS, ReadOptions, read
from dani_model.data.source import Source
from dani_model.messages import DaniError, Note
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.settings import parse_number
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, cell, line, note, wrap
from dani_tui.session.background import Background, Post
from dani_tui.strings import say, t
from dani_tui.strings.remedies import advising
from dani_tui.widgets.sheet import Sheet

MOST_SHOWN = 20
ENCODINGS = ("utf-8", "windows-1252", "mac-roman", "cp850", "utf-16-le")
_WORKBOOKS, _NESTED = {"xlsx", "xls", "ods"}, {"json", "yaml"}
_RECORDS = {"csv", "tsv", "docx", *_WORKBOOKS, *_NESTED}
_MATTERS_FOR = {  # The other fields matter for every format.
    "question_column": _RECORDS,
    "answer_column": {*_RECORDS, "whatsapp"},
    "sheet": _WORKBOOKS | _NESTED,
    "encoding": {*FORMATS} - _WORKBOOKS - {"docx"},
    "first_option": set[str](),  # A note or an error brings these two up.
    "language": set[str](),
}


@dataclass(frozen=True)
class Glimpse:
    first: tuple[Example, ...]
    count: int
    format: str  # Empty for several files.
    notes: tuple[Note, ...]


def glimpse(source: Source) -> Glimpse:
    if source.is_one_file:
        reading = read(source.data[0], source.options)
        return Glimpse(reading.examples[:MOST_SHOWN], len(reading.examples), reading.format, reading.notes)
    notes: list[Note] = []
    examples = source.examples(notes)
    return Glimpse(examples[:MOST_SHOWN], len(examples), "", tuple(notes[:MOST_SHOWN]))


def _formats_by_name(source: Source) -> set[str]:
    """Those that files of these names may turn out to have."""
    endings = [path.suffix.lower()[1:] for path in source.data]
    return {each for ending in endings for each in ([ending] if ending in FORMATS else FORMATS)}


def _said(remark: Note) -> str:
    with advising(lambda _: None):  # The remedy is a field just below.
        return say(remark)


def _cause(problem: Note) -> Note:
    """Without the file's path, since the title names it."""
    inner = problem.details.get("problem")
    return inner if isinstance(inner, Note) else problem


class Preview(Sheet):
    def __init__(self, slot: Background[Glimpse]) -> None:
        super().__init__()
        self._slot = slot

    def state(self) -> object:
        return self._slot.result

    def draw(self, width: int, height: int) -> Drawing:
        seen, problem = self._slot.value, self._slot.result.problem
        if problem:
            return Drawing(wrap(_said(_cause(problem)), width, ("! ", ink.warning)))
        if not seen:
            return Drawing(note(t("Reading…"), width))
        found = t("Examples: {count:,}.", count=seen.count)
        found += " " + t("Format: {format}.", format=seen.format) if seen.format else ""
        summary = line((found, ink.strong), " ", (t("If they look right, press Enter."), ink.muted))
        notes = [row for remark in seen.notes for row in wrap((_said(remark), ink.muted), width, ("· ", ink.muted))]
        examples = [_example(example, width) for example in seen.first]
        fit = max(2, (height - len(notes) - 2) // len(examples[0]))  # The notes must be seen too.
        rows = [row for example in examples[:fit] for row in example]
        header = line((t("Reading…"), ink.strong)) if self._slot.busy else summary
        return Drawing([*rows, *[line()] * bool(notes), *notes], [header])


def _example(example: Example, width: int) -> Lines:
    if not isinstance(example, Exchange):
        return [cell(example.text[: 2 * width], width)]
    lead = "↳ " if any(turn.role for turn in example.history) else ""  # It follows on from other turns.
    question, answer = line((lead, ink.muted), example.question[: 2 * width]), example.answer[: 2 * width]
    return [cell(question, width), cell(line(("  → ", ink.muted), (answer, ink.accent)), width)]


class ReadingForm(Form):
    DEFAULT_CSS = """
    ReadingForm Preview { height: 1fr; margin-bottom: 1; }
    """

    def __init__(
        self, source: Source, post: Post, accept: Callable[[ReadOptions], object], cancel: Callable[[], object] = bool
    ) -> None:
        super().__init__(t("How Dani reads {name}", name=source.name), "", _fields(source.options), self._confirm)
        self._source, self._accept, self._cancel = source, accept, cancel
        self._slot: Background[Glimpse] = Background(lambda work: post(lambda: self._arrived(work)))
        self._preview, self._format = Preview(self._slot), ""
        self._raised: set[str] = set()  # The fields that a note or an error has pointed to.
        self._confirmed = self._touched = False

    def compose(self) -> ComposeResult:
        rows = VerticalScroll(*self._rows.values(), id="fields", can_focus=False)
        keys = t("Enter trains on this · ↑↓ changes the reading · Esc cancels")
        frame = self.framed(self._title, keys, self._preview, rows, self._message)
        frame.styles.height = 28  # The same whatever is read, so that the fields stay where they are.
        yield frame

    def key_pagedown(self) -> None:
        self._preview.turn_page(1)

    def key_pageup(self) -> None:
        self._preview.turn_page(-1)

    def on_input_changed(self) -> None:
        self._reread()

    def _arrange(self) -> None:
        """Shows the fields that can make a difference to this file."""
        formats = {self._format} if self._format else _formats_by_name(self._source)
        for name, row in self._rows.items():
            matters = formats.intersection(_MATTERS_FOR.get(name, FORMATS))
            row.display = bool(matters or name in self._raised or self._inputs[name].value or row.has_focus_within)
        self._reread()

    def _reread(self) -> None:
        try:
            source = replace(
                self._source, options=_options({name: each.value.strip() for name, each in self._inputs.items()})
            )
        except DaniError as error:
            self._say(say(error.note), problem=True)
        else:
            self._slot.want(source.options, lambda _: glimpse(source), keep=True)
            self._preview.sync()

    def _arrived(self, deliver: Callable[[], None]) -> None:
        deliver()
        if self._slot.busy or not self.is_attached:
            return
        seen, problem = self._slot.value, self._slot.result.problem
        remarks = [_cause(problem)] if problem else seen.notes if seen else ()
        remedies = [str(each.details.get("remedy")).replace("columns", "question_column") for each in remarks]
        self._raised |= {*remedies}
        self._format = seen.format if seen else self._inputs["format"].value or self._format
        self._arrange()
        if problem and remedies[0] in self._inputs and (self._confirmed or not self._touched):
            self.set_focus(self._inputs[remedies[0]])
        confirmed, self._confirmed, self._touched = self._confirmed, False, True
        if confirmed and seen:
            self.action_submit()

    def action_submit(self) -> None:
        """An Enter that comes while the file is being read waits for it."""
        self._reread()
        self._confirmed = self._slot.busy
        if not self._confirmed:
            super().action_submit()

    def _confirm(self, values: Values) -> None:
        options, seen = _options(values), self._slot.value
        if not seen:
            raise DaniError("Dani cannot train on it as it is. Change the reading, or mend the file.")
        if replace(options, max_words=None) == ReadOptions() != self._source.options:
            options = replace(options, format=seen.format or None)  # With no option at all, the last ones come back.
        self._accept(options)
        self._cancel = bool

    def action_close(self, then: Callable[[], object] = bool) -> None:
        super().action_close(self._cancel)


def _fields(options: ReadOptions) -> list[Field]:
    given = {name: "" if value is None else str(value) for name, value in asdict(options).items()}

    def field(name: str, label: str, meaning: str, *choices: str) -> Field:
        among = [(each, each or t("automatic")) for each in dict.fromkeys(("", *choices, given[name]))]
        return Field(name, label, given[name], t("automatic"), meaning, among if choices else ())

    return [
        field("format", t("format"), t("Try another if the file is misread."), *FORMATS),
        field("question_column", t("question column"), t("Its header, or its number from 1.")),
        field("answer_column", t("answer column"), t("Its header or number; in a chat, the name of who replies.")),
        field("first_option", t("first option"), t("The number that a quiz gives its first option."), "0", "1"),
        field("sheet", t("sheet"), t("A sheet, a list in a JSON file, or a file in a zip.")),
        field("encoding", t("encoding"), t("Try another if the accents look wrong."), *ENCODINGS),
        field("language", t("language"), t("For an OpenAssistant export: a code such as es or en.")),
        field("max_words", t("most words"), t("Longer exchanges are skipped, and reported.")),
    ]


def _options(values: Values) -> ReadOptions:
    most, first = values.get("max_words"), values.get("first_option")
    return ReadOptions(
        max_words=int(parse_number(t("most words"), most, int)) if most else None,
        first_option=int(first) if first else None,
        **{name: value or None for name, value in values.items() if name not in ("max_words", "first_option")},
    )
