"""A kept run, in a few words."""

from dani_model.storage.store import KeptRun
from dani_tui.strings import t
from dani_tui.strings.names import epoch_name, name


def run_title(kept: KeptRun) -> str:
    chosen = [f"{name(setting)} {value}" for setting, value in kept.about.choices.items() if setting != "model"]
    taught = [t("{count} taught", count=len(kept.about.taught))] * bool(kept.about.taught)
    return " · ".join([f"{kept.made:%m-%d %H:%M}", name(kept.model), *chosen, *taught])


def run_details(kept: KeptRun) -> str:
    about = kept.about
    if about.diverged:
        return t("diverged")
    state = [epoch_name(about.epoch)] + [t("unfinished")] * (not about.finished)
    return " · ".join(
        state + ([] if about.validation_loss is None else [t("loss {loss:.3f}", loss=about.validation_loss)])
    )
