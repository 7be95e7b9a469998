"""Where the data came from, and the way to other data."""

from dani_model.messages import Note
from dani_model.storage.files import shown
from dani_tui.drawing.contents import Drawing, Key
from dani_tui.drawing.ink import ink
from dani_tui.drawing.layout import Lines, flow, line, note, pick, wrap
from dani_tui.strings import path_name, say, t
from dani_tui.widgets.pane import Pane


def buttons(keys: list[Key], width: int) -> Lines:
    """Keys that run actions, as a footer to click on."""
    parts = [pick(line((key.cap, ink.key), (f" {key.hint}", ink.muted)), "action", str(key.press)) for key in keys]
    return flow(parts, width)


class CorpusPane(Pane):
    ID = "corpus"
    TITLE = Note("Corpus")
    ABOUT = Note(
        "The corpus is all the data behind the model. Anything that was skipped, cut or held out when it was read is "
        "noted here. Each corpus keeps its own runs and taught exchanges, so switching to another loses nothing."
    )

    def state(self) -> object:
        status = self.session.status
        return status.run and status.run.snapshot.corpus, status.library

    def draw(self, width: int, height: int) -> Drawing:
        status, footer = self.session.status, buttons(self.shortcuts(), width)
        if status.run is None:
            return Drawing((), footer=footer)
        corpus = status.run.snapshot.corpus
        if corpus.bundled:
            opening = t("The bundled corpus: {count:,} model-written exchanges to learn from.", count=len(corpus.train))
        else:
            opening = t("Using {name}: {count:,} examples to learn from.", name=corpus.name, count=len(corpus.train))
        lines = wrap(opening, width)
        for each in (*corpus.notes, *corpus.limits):
            lines += wrap(say(each), width, ("· ", ink.muted))
        if not corpus.notes and not corpus.limits:
            lines += note(t("Nothing was skipped or cut."), width)
        lines += [line for file in status.library.store.files for line in note(path_name(shown(file)), width)]
        return Drawing(lines, footer=footer)

    def shortcuts(self) -> list[Key]:
        return [
            Key("enter c", "c", t("switch"), "corpora"),
            Key("o", "o", t("open"), "open"),
            Key("a", "a", t("add"), "add_data"),
            Key("r", "r", t("runs"), "runs"),
        ]
