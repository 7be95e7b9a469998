"""A model's sizes, and what it reads unseen."""

from dani_model.inference.model import LanguageModel
from dani_model.tokenizers.roles import Role
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, flow, line, pick, wrap
from dani_tui.strings import t


def size_facts(model: LanguageModel) -> list[str]:
    settings = model.settings
    return [
        t("{count:,} weights", count=model.network.size),
        *[t("{layers} layers of {heads} heads", layers=settings.layers, heads=settings.heads)]
        * bool(model.network.heads),
        t("width {count:,}", count=model.network.weights["embedding"].shape[1]),
        t("knows {count:,} tokens", count=len(model.vocabulary)),
        t("reads {count:,} at a time", count=settings.context),
    ]


def model_card(model: LanguageModel, width: int) -> Lines:
    """With all that it reads before a reply, though the chat shows only the question."""
    weights, *facts = size_facts(model)
    lines = flow([(model.name, ink.key), (weights, ink.strong), *((each, ink.muted) for each in facts)], width)
    if model.continues:
        return [*lines, line(), *wrap(t("A base model: it goes on from what you type, and does not answer."), width)]
    tokens = model.prompt("?").tokens
    parts = [
        (t("your message"), ink.selected)
        if each.role == Role.USER and not each.control
        else (each.text, ink.second if each.control else ink.muted)
        for each in tokens
    ]
    edit = pick((t("It reads this (/system edits it):"), ink.accent), "action", "system")
    return [*lines, line(), *wrap(edit, width), *wrap(line(*parts), width)]
