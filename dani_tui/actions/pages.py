"""What can be done on the Words, Compare and Data screens."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dani_model.messages import Note
from dani_tui.actions.registry import action

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def _on(app: "DaniApp", name: str, work: Callable[[Any], object]) -> None:
    """A page that is shown for the first time is ready only later, so a mistake must be caught then."""
    app.main.show_page(name, then=lambda page: app.attempt(lambda: work(page)))


@action("word", Note("Look up a word's vector and neighbours"), commands="word palabra")
def word(app: "DaniApp", query: str) -> None:
    _on(app, "words", lambda page: page.find(query))


@action("replay", Note("Replay the map of words through training"), commands="replay repetir")
def replay(app: "DaniApp", _: str) -> None:
    _on(app, "words", lambda page: page.replay())


@action("compare_networks", Note("Compare the classic network with the transformer"), commands="versus")
def compare_networks(app: "DaniApp", _: str) -> None:
    _on(app, "compare", lambda page: page.start(None))


@action("twin", Note("Compare with a twin that differs in one setting"), commands="twin gemelo")
def twin(app: "DaniApp", argument: str) -> None:
    """`/twin rate 0.1` and `/twin data half` need no form."""
    from dani_tui.dialogs.twin import typed_change

    setting, _, value = argument.partition(" ")
    change = typed_change(app.session.run.snapshot.settings, setting, value.strip()) if argument else None
    _on(app, "compare", lambda page: page.start(change) if change else page.ask_change("rate"))


@action("comparisons", Note("Choose another comparison"))
def comparisons(app: "DaniApp", _: str) -> None:
    _on(app, "compare", lambda page: page.show_offer(True))


@action("both", Note("Put one question to two models"), commands="both ambos")
def both(app: "DaniApp", question: str) -> None:
    _on(app, "compare", lambda page: page.ask(question))


@action("probes", Note("Probe two models: word order, negation, cat and dog, typos"), commands="probes sondas")
def probes(app: "DaniApp", kind: str) -> None:
    _on(app, "compare", lambda page: page.probe(kind or "order"))


@action("pause_rival", Note("Pause or resume the training of a comparison"))
def pause_rival(app: "DaniApp", _: str) -> None:
    _on(app, "compare", lambda page: page.toggle_pause())


@action("compare_split", Note("Compare the validation loss, or the training loss"))
def compare_split(app: "DaniApp", _: str) -> None:
    _on(app, "compare", lambda page: setattr(page.curves, "validation", not page.curves.validation))
