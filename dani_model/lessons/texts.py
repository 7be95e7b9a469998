"""The fields of a lesson that name its measures: texts and conditions."""

from collections.abc import Collection, Mapping

from dani_model.lessons.conditions import Condition, parse_condition
from dani_model.lessons.fields import Field
from dani_model.lessons.lesson import LANGUAGES, PLACEHOLDER, Wording
from dani_model.lessons.measures import Measure
from dani_model.messages import DaniError, Note

type Measures = Mapping[str, Measure]


def read_wording(field: Field, measures: Collection[str] = ()) -> Wording:
    """A text in one language only serves for both."""
    given = field.table(LANGUAGES) if isinstance(field.value, dict) and field.value else {LANGUAGES[0]: field}
    texts = {language: each.lines() for language, each in given.items()}
    for language, text in texts.items():
        with given[language].place.blamed():
            for name in PLACEHOLDER.findall(text):
                _require_measured(name, measures)
        unpaired = set(PLACEHOLDER.sub("", text)) & set("{}")
        given[language].require(not unpaired, Note("A brace has no partner. Write a measure as {{name}}."))
    return {language: texts.get(language, next(iter(texts.values()))) for language in LANGUAGES}


def _require_measured(name: str, measures: Collection[str]) -> None:
    if name not in measures:
        raise DaniError("No measure called “{name}” has been taken by then. Add it to `measures`.", name=name[:40])


def read_condition(field: Field, measures: Measures) -> Condition:
    def is_text(name: str) -> bool:
        _require_measured(name, measures)
        return measures[name].is_text

    with field.place.blamed():
        return parse_condition(field.text(), is_text)
