"""A lesson's own model. It stands in for the user's, in a folder that lasts only as long as the lesson."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from dani_model.data.source import Source
from dani_model.lessons.library import RecipeLibrary, keep
from dani_model.lessons.recipe import Recipe
from dani_model.messages import DaniError, Note
from dani_model.storage.files import writing
from dani_model.storage.library import Library
from dani_tui.actions.published import obtain
from dani_tui.session.chat import Notice
from dani_tui.session.session import Session
from dani_tui.widgets.messages import Heard
from dani_tui.widgets.workspace import Workspace

type Script = Iterator[None]
"""Work that yields whenever it has to wait. It is resumed after everything that happens in the app."""


def until(condition: Callable[[], object]) -> Script:
    while not condition():
        yield


class Sandbox:
    def __init__(self, workspace: Workspace, source: Source) -> None:
        with writing(Path(tempfile.gettempdir())):
            folder = Path(tempfile.mkdtemp(prefix="dani-lesson-"))
        self._sweep = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)  # at exit, at the latest
        self._workspace, self._was_paused = workspace, workspace.own.status.paused
        self.error: Note | None = None  # the latest that the session has told
        self._library = Library(source, root=folder)
        self.session = workspace.session = Session(self._library, workspace.post, self._heard)
        workspace.own.worker.pause(True)

    def _heard(self, notice: Notice) -> None:
        if notice.tone == "error":
            self.error = notice.note
        if self._workspace.session is self.session and self._workspace.own.status.model:
            self._workspace.send(Heard(notice))

    def close(self) -> None:
        self.session.close()
        self._workspace.session = self._workspace.own
        self._workspace.own.worker.pause(self._was_paused)
        self._sweep()

    @property
    def idle(self) -> bool:
        session, status = self.session, self.session.status
        working = session.tasks.pending or session.replies.pending or session.selection.busy
        return not (status.opening or status.unfinished or working)

    def has(self, recipe: Recipe) -> bool:
        return recipe.made(self.session.status.run or self.session.status.bare)

    def keep(self, recipe: Recipe) -> None:
        """For the next lesson that needs this model."""
        if recipe.generated and self.session.status.run:
            self.session.worker.with_run(partial(keep, recipe))

    def train(self, recipe: Recipe) -> None:
        library = replace(self._library, model=recipe.choices["model"])
        if recipe.generated:
            library = RecipeLibrary(model=library.model, root=library.root, recipe=recipe)
        self.session.worker.open(library, recipe.choices)

    def _obtain(self, name: str) -> None:
        def declined() -> None:
            self.error = self.error or Note("This lesson needs that model.")

        try:
            obtain(self._workspace, name, self.session.worker.use, declined)
        except DaniError as error:
            self.session.complain(error.note)

    def make(self, recipe: Recipe) -> Generator[None, None, bool]:
        """Gets from whatever model there is to the recipe's, one change at a time. False if one of them fails."""
        session = self.session

        def model() -> object:
            return session.status.serial, session.status.run and session.status.run.snapshot.corpus.taught

        while not self.has(recipe):
            run, before, self.error = session.status.run, model(), None
            if recipe.published:
                self._obtain(recipe.published)
            elif run and (missing := recipe.still_to_teach(run)):
                session.teach(missing[0])
            elif run and run.snapshot.corpus.taught:
                session.unteach(run.snapshot.corpus.taught[-1])
            else:
                self.train(recipe)
            while model() == before:
                if self.error:
                    return False
                yield
            if (run := session.status.run) and recipe.still_to_teach(run) is not None:
                yield from until(lambda: self.idle)
        return True
