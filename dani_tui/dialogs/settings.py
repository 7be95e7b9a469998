"""The forms for training and for generation."""

from collections.abc import Callable
from typing import Any

from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError
from dani_model.settings import OF_LATER_STAGES, RULES, Choices, Settings, check_choices, owners
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.strings import number, say, t
from dani_tui.strings.names import name


def parse_number(label: str, text: str, kind: type[int] | type[float]) -> Any:
    """With a decimal point or a decimal comma."""
    try:
        return kind(text.replace(",", ".").replace("−", "-").replace(" ", ""))
    except ValueError:
        if kind is int:
            raise DaniError("{name} must be a whole number.", name=label) from None
        raise DaniError("{name} must be a number.", name=label) from None


def _shown(value: object) -> str:
    return number(value, "g" if isinstance(value, float) else "d")


def setting_field(setting: str, choices: Choices, current: Settings) -> Field:
    """Left empty, a setting suits itself to the corpus."""
    rule, value = RULES[setting], choices.get(setting)
    when = ("model", owners(setting)) if owners(setting) else None
    if isinstance(rule.allowed[0], str):
        options = [(str(word), name(str(word))) for word in rule.allowed]
        now = t("automatic (now {value})", value=name(getattr(current, setting))) if value is None else t("automatic")
        options = options if setting == "model" else [("", now), *options]
        return Field(setting, name(setting), value or options[0][0], "", say(rule.meaning), options, when)
    automatic = (
        t("automatic (now {value})", value=_shown(getattr(current, setting))) if value is None else t("automatic")
    )
    return Field(setting, name(setting), "" if value is None else _shown(value), automatic, say(rule.meaning), (), when)


def choices_from(values: Values) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    for setting, text in values.items():
        kind = type(RULES[setting].allowed[0])
        if text:
            choices[setting] = text if kind is str else parse_number(name(setting), text, int if kind is int else float)
    check_choices(choices)
    return choices


def training_form(choices: Choices, current: Settings, train: Callable[[Choices], object], staged: bool) -> Form:
    shown = [setting for setting in RULES if staged or setting not in OF_LATER_STAGES]
    fields = [setting_field(setting, {**choices, "model": current.model}, current) for setting in shown]
    intro = t("Starts a new run. The present one is kept, and can be restored.")
    return Form(t("Train again"), intro, fields, lambda values: train(choices_from(values)), start="epochs")


def sampling_form(sampling: Sampling, use: Callable[[Sampling], object]) -> Form:
    def field(key: str, label: str, off: object, meaning: str) -> Field:
        value = getattr(sampling, key)
        return Field(key, label, "" if value == off else _shown(value), t("off"), meaning)

    fields = [
        field(
            "temperature", t("temperature"), 0, t("At 0 the most probable token always wins. Above 1, rarer ones gain.")
        ),
        field("top_k", "top-k", 0, t("Draw only among this many of the most probable tokens.")),
        field("top_p", "top-p", 1, t("Draw only among the fewest tokens whose probabilities reach this.")),
        field(
            "max_tokens", t("longest reply"), None, t("The most tokens in a reply. Off, it suits the training replies.")
        ),
    ]

    def submit(values: Values) -> None:
        kinds: dict[str, type[int] | type[float]] = {
            "temperature": float,
            "top_k": int,
            "top_p": float,
            "max_tokens": int,
        }
        use(
            Sampling.chosen(
                **{
                    each.name: parse_number(each.label, values[each.name], kinds[each.name])
                    for each in fields
                    if values[each.name]
                }
            ).decided(for_text=False)
        )

    return Form(
        t("How tokens are chosen"), t("The bars show the effect at once. The network does not change."), fields, submit
    )
