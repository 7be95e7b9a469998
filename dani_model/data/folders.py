"""The data files in a folder, as a class hands them in."""

import os
from pathlib import Path

from dani_model.messages import DaniError
from dani_model.text import spaced

MOST_FILES = 1000
_NOT_DATA = ("thumbs.db", "desktop.ini", ".npz")
_HIDDEN = (".", "~$", "__MACOSX")  # Office marks an open document with the second


def files_in(folder: Path) -> list[Path]:
    """In it and in its folders, in the order of their names, without what systems and Dani itself leave there."""
    files: list[Path] = []
    for visited, (parent, folders, names) in enumerate(os.walk(folder)):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        kept = (name for name in names if not name.startswith(_HIDDEN) and not name.lower().endswith(_NOT_DATA))
        files += [Path(parent, name) for name in kept]
        if max(len(files), visited) > MOST_FILES:
            raise DaniError(
                "{folder} holds more than {limit:,} files. Name a folder with only the data in it.",
                folder=spaced(str(folder)),
                limit=MOST_FILES,
            )
    return sorted(files, key=Path.as_posix)
