"""What can be done on the Words, Compare and Data screens."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dani_model.messages import DaniError, Note
from dani_model.storage.files import shown, write_text
from dani_model.storage.taught import as_lines
from dani_tui.actions.registry import action
from dani_tui.strings import t

if TYPE_CHECKING:
    from dani_tui.app import DaniApp


def _on(app: "DaniApp", name: str, work: Callable[[Any], object]) -> None:
    """The pages are imported only when shown, so `work` takes its page on trust."""
    app.main.show_page(name, then=work)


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
    from dani_tui.screens.compare.twin_form import typed_change

    change = typed_change(app.session.run.snapshot.settings, argument) if argument else None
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


@action("find", Note("Search the exchanges"), commands="find buscar")
def find(app: "DaniApp", query: str) -> None:
    _on(app, "data", lambda page: page.find(query))


@action("score_exchange", Note("Score the chosen exchange in the Lab"))
def score_exchange(app: "DaniApp", _: str) -> None:
    _on(app, "data", lambda page: page.table.score())


@action("measure", Note("Measure the loss of every exchange now"), commands="measure medir")
def measure(app: "DaniApp", _: str) -> None:
    _on(app, "data", lambda page: page.browser.measure_again())


@action("taught", Note("List the taught exchanges"), commands="taught enseñado")
def taught(app: "DaniApp", _: str) -> None:
    _on(app, "data", lambda page: page.reveal(page.taught, focus=True))


@action("edit_taught", Note("Edit the chosen taught exchange"))
def edit_taught(app: "DaniApp", _: str) -> None:
    _on(app, "data", lambda page: page.taught.edit())


@action("remove_taught", Note("Remove the chosen taught exchange"))
def remove_taught(app: "DaniApp", _: str) -> None:
    _on(app, "data", lambda page: page.taught.discard())


@action("export_taught", Note("Export the taught exchanges"))
def export_taught(app: "DaniApp", _: str) -> None:
    from dani_tui.actions.files import ask_where

    session, file = app.session, app.session.status.library.shelf.taught
    if not file.read():
        raise DaniError("Nothing is taught on this corpus. Ctrl+L teaches an exchange.")

    def write(path: Path, replace: bool) -> None:
        write_text(path, as_lines(file.read()), replace=replace)
        session.tell(Note("Saved {file}.", file=shown(path)))

    intro = t("One exchange on each line. Dani can attach the file to any corpus, or train on it.")
    ask_where(app, t("Export the taught exchanges"), intro, "dani-taught.jsonl", write)


@action("attach_from", Note("Attach taught exchanges from a file"))
def attach_from(app: "DaniApp", _: str) -> None:
    from dani_tui.dialogs.form import Field, Form

    intro = t("Name an exported file, or the path that this data had before it moved.")
    fields = [Field("file", t("file"), "", t("empty: look for that path"))]
    app.push_screen(Form(t("Attach taught exchanges"), intro, fields, lambda values: app.do("attach", values["file"])))
