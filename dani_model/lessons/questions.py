"""What a step asks of the learner: a prediction, a quiz, a written answer, or whether to take optional steps."""

from collections.abc import Collection
from dataclasses import replace

from dani_model.lessons.fields import Field
from dani_model.lessons.lesson import LANGUAGES, Choice, Step, StepKind
from dani_model.lessons.texts import Measures, read_condition, read_wording
from dani_model.messages import Note

MOST_CHOICES = 5
KINDS: dict[str, StepKind] = {
    "choices": "prediction",
    "quiz": "quiz",
    "write": "writing",
    "do": "task",
    "optional": "offer",
}
_OFFER = Choice({"es": "Quiero verlo", "en": "Show me"}), Choice({"es": "Ahora no", "en": "Not now"})


def read_kind(step: Field) -> StepKind:
    given = [name for name in KINDS if step[name] and (name != "write" or step[name].flag())]
    for name in given[1:]:
        raise step[name].place.mistake(Note("A step has only one of these: {names}.", names=", ".join(KINDS)))
    if step["why"]:
        step["why"].require(given == ["quiz"], Note("It explains a quiz, and this step has none."))
    return KINDS[given[0]] if given else "reading"


def with_questions(fields: list[Field], steps: list[Step]) -> tuple[tuple[Step, ...], dict[int, int]]:
    """And the verdicts. A prediction is judged by measures that later steps take, so all of them are read first."""
    measures = {name: measure for step in steps for name, measure in step.measures.items()}
    verdicts: dict[int, int] = {}
    for index, (field, step) in enumerate(zip(fields, steps, strict=True)):
        known = {name for each in steps[: index + 1] for name in each.measures}
        if step.kind == "prediction":
            choices = _predictions(field["choices"], known, measures)
            needed = {name for choice in choices for each in choice.when for name in each.names}
            settled = max(later for later, each in enumerate(steps) if needed & each.measures.keys())
            field["choices"].require(
                settled > index and settled not in verdicts,
                Note("A prediction must be settled by the measures of a later step, which settles no other."),
            )
            steps[index], verdicts[settled] = replace(step, choices=choices), index
        elif step.kind == "quiz":
            why = read_wording(field["why"], known) if field["why"] else None
            steps[index] = replace(step, choices=_quiz(field["quiz"], known), why=why)
        elif step.kind == "offer":
            count = field["optional"].whole()
            field["optional"].require(index + count + 1 < len(steps), Note("The last step cannot be optional."))
            steps[index] = replace(step, choices=_OFFER, offers=count)
    return tuple(steps), verdicts


def _choices(field: Field, judge: str, known: Collection[str]) -> list[tuple[Choice, Field]]:
    """Each with the field that says whether it is right."""
    choices = []
    for each in field.items():
        texts = {name: text.value for name, text in each.table((*LANGUAGES, judge)).items() if name != judge}
        each.require(texts, Note("Give this choice its text, in `es` or `en`."))
        choices.append((Choice(read_wording(Field(texts, each.place), known)), each[judge]))
    field.require(2 <= len(choices) <= MOST_CHOICES, Note("Give from 2 to {most} choices.", most=MOST_CHOICES))
    return choices


def _predictions(field: Field, known: Collection[str], measures: Measures) -> tuple[Choice, ...]:
    choices = []
    for choice, when in _choices(field, "when", known):
        when.require(when.items(), Note("Say when this choice is the right one."))
        choices.append(replace(choice, when=tuple(read_condition(each, measures) for each in when.items())))
    return tuple(choices)


def _quiz(field: Field, known: Collection[str]) -> tuple[Choice, ...]:
    choices = [replace(choice, right=bool(right) and right.flag()) for choice, right in _choices(field, "right", known)]
    field.require(sum(choice.right for choice in choices) == 1, Note("Give exactly one choice `right = true`."))
    return tuple(choices)
