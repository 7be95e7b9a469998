"""Files that leave Dani's folder: a model to give away, and what no such file may replace."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from dani_model.data.resources import NAMES
from dani_model.data.source import Source, fingerprint
from dani_model.messages import DaniError
from dani_model.storage.files import require_writable, same_file, shown
from dani_model.storage.model_file import read_about, save_run
from dani_model.storage.store import Store
from dani_model.training.run import Run
from dani_model.training.snapshots import thin

SHARED_BYTES = 4_000_000  # of numbers. With its text, a FAQ's model then fits in an email of 5 MB.


def share_run(run: Run, path: Path, *, replace: bool = False, history: bool = False) -> None:
    """Saves a copy to give away. It holds every exchange, but not the names of the folders that they were in."""
    save_run(_without_folders(run if history else _lightened(run)), path, replace=replace)


def _lightened(run: Run) -> Run:
    """The newest weights; then, while there is room, the optimizer's memory and moments for time travel."""
    room = SHARED_BYTES - run.history.train.nbytes
    memory = sum(values.nbytes for values in run.optimizer_memory.values())
    if 2 * run.snapshot.nbytes + memory > room:  # the untrained moment has more to show than the optimizer
        run, memory = replace(run, optimizer_memory={}), 0
    earlier = tuple(moment for moment in run.timeline if moment.step != run.snapshot.step)
    return replace(run, timeline=thin((*earlier, run.snapshot), max(room - memory, run.snapshot.nbytes)))


def _without_folders(run: Run) -> Run:
    source = run.source
    validation, test, parent = (file and Path(file.name) for file in (source.validation, source.test, source.parent))
    data = tuple(Path(file.name) for file in source.data)
    return replace(run, source=replace(source, data=data, validation=validation, test=test, parent=parent))


def require_no_input(path: Path, replace: bool, sources: Iterable[Source], others: Iterable[Path] = ()) -> None:
    """No output takes the place of a file that a model came from, even when asked to replace it."""
    require_writable(path, replace=True)
    if path.exists() and (
        any(_is_input(path, source) for source in sources) or any(same_file(path, file) for file in others)
    ):
        raise DaniError("{file} is one of this model's own inputs. Choose another name.", file=shown(path))
    require_writable(path, replace)


def _is_input(path: Path, source: Source) -> bool:
    """A shared model knows its files only by their names and their bytes."""
    named = [file for file in (*source.data, source.validation, source.test) if file and file not in NAMES]
    names = {file.name.casefold() for file in named if not file.is_absolute()}
    folders = {folder.name.casefold() for folder in path.absolute().parents if path.suffix != ".npz"}
    if names & {path.name.casefold(), *folders} or (names and fingerprint(path) in source.fingerprint.split("-")):
        return True
    return not names and any(same_file(path, file) for file in source.files())


def is_copy(path: Path, store: Store) -> bool:
    """Whether the file is a model that the store also has, so that replacing it loses nothing."""
    try:
        about = read_about(path)
    except DaniError:
        return False
    return any(
        kept.about.source.fingerprint == about.source.fingerprint and replace(kept.about, source=about.source) == about
        for kept in store.runs()
    )
