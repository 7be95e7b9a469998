"""The form that says how a twin differs."""

from collections.abc import Callable
from dataclasses import replace

from dani_model.messages import DaniError
from dani_model.settings import RULES, Settings
from dani_model.storage.files import typed_path
from dani_model.storage.twins import Change
from dani_model.text import fold
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.settings import parse_number, setting_field
from dani_tui.strings import number, t
from dani_tui.strings.names import name


def _changeable(settings: Settings) -> list[str]:
    return sorted(
        settings.as_choices().keys() - {"model", "preset"}, key=lambda each: (each != "rate", list(RULES).index(each))
    )


def typed_change(settings: Settings, typed: str) -> Change:
    """From a setting, by its English name or by the one on screen, and then its value."""
    known = {fold(spelling): each for each in _changeable(settings) for spelling in (each, name(each))}
    known |= {"data": "data", fold(t("data")): "data"}
    spelling = max((each for each in known if fold(f"{typed} ").startswith(f"{each} ")), key=len, default=None)
    if spelling is None:
        raise DaniError("There is no setting called {name}.", name=typed.partition(" ")[0][:30])
    setting, text = known[spelling], typed[len(spelling) :].strip()
    if setting == "data":
        return Change(setting, "half" if text in ("", "half", t("half")) else typed_path(text))
    kind = type(RULES[setting].allowed[0])
    return Change(setting, text if kind is str else parse_number(name(setting), text, int if kind is int else float))


def twin_form(settings: Settings, start: Callable[[Change], object], first: str = "rate") -> Form:
    def value_field(setting: str) -> Field:
        field, now = setting_field(setting, {}, settings), getattr(settings, setting)
        options = [option for option in field.options if option[0] not in ("", now)]
        placeholder = "" if options else t("now {value}", value=number(now, ".10g"))
        value = options[0][0] if options else ""
        return replace(field, value=value, placeholder=placeholder, options=options, when=("what", (setting,)))

    def submit(values: Values) -> None:
        change = typed_change(settings, f"{values['what']} {values[values['what']]}")
        shared = {"rate": parse_number(name("rate"), values["both"], float)} if values.get("both") else {}
        start(replace(change, shared=shared))

    names = _changeable(settings)
    options = [*((each, name(each)) for each in names), ("data", t("data"))]
    fields = [
        Field("what", t("what differs"), first, "", t("← → choose, and ↓ goes to its value."), options),
        *map(value_field, names),
        Field(
            "both",
            t("rate for both"),
            "",
            t("now {value}", value=number(settings.rate, "g")),
            t("Both keep one rate, and it may suit only one of them: AdamW likes about 0.005, and SGD about 1."),
            when=("what", ("optimizer",)),
        ),
        Field(
            "data",
            t("file"),
            "",
            t("empty: half of this data"),
            t("The twin learns from it, but for any question that is held out here."),
            when=("what", ("data",)),
        ),
    ]
    return Form(
        t("Train a twin"), t("The same seed and settings, but for one. Your model stays as it is."), fields, submit
    )
