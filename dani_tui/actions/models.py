"""The choice of models."""

from dataclasses import replace
from functools import partial

from dani_model.messages import Note
from dani_model.registry import NETWORKS
from dani_model.storage.library import Library
from dani_tui.actions import published
from dani_tui.actions.registry import action
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.session.networks import network_named
from dani_tui.strings import say, t
from dani_tui.widgets.workspace import Workspace

_EACH = [(each.title, Note("Use the {network} network", network=each.title)) for each in NETWORKS.values()]


@action("network", Note("Choose a model"), "network red", "ctrl+n", Note("model"), _EACH)
def network(workspace: Workspace, typed: str) -> None:
    status = workspace.session.status
    current = status.run.snapshot.settings.model if status.run else ""

    def use(name: str) -> None:
        if name != current:  # a saved model holds only one network, so another has to be trained
            library = Library(model=name) if status.library.source.is_stages else replace(status.library, model=name)
            library = replace(library, source=replace(library.source, parent=None))
            workspace.session.worker.open(library, {"model": name} if library.load else None)

    if typed:
        return use(network_named(typed, current))
    items = [
        Item(say(each.title) + f" · {t('in use')}" * (name == current), say(each.about), partial(use, name))
        for name, each in NETWORKS.items()
    ]
    about = t("Pre-training, fine-tuning and preferences. Takes a few minutes.")
    items.append(Item(t("An assistant, in three stages"), about, partial(workspace.do, "stages")))
    to_gpt = status.run and status.run.snapshot.corpus.bundled and current != "gpt"  # where the chat's first line leads
    following = list(NETWORKS).index("gpt" if to_gpt else network_named("", current))
    title = t("Choose a model")
    return workspace.open(choice_among(title, items + published.items(workspace), described=True, first=following))
