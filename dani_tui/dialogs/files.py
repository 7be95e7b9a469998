"""Choosing a data file or a saved model."""

import os
from collections.abc import Callable
from pathlib import Path

from dani_model.data.readers import SUFFIXES
from dani_model.storage.files import typed_path
from dani_model.text import fold
from dani_tui.dialogs.picker import Item, Picker
from dani_tui.strings import number, t
from dani_tui.widgets.entry import one_line


def file_picker(
    chosen: Callable[[Path], object],
    suffixes: tuple[str, ...] = (*SUFFIXES, ".npz"),
    title: str = "",
    folders: bool = False,
) -> Picker:
    """What is typed is a path: its folder is listed, and its last part narrows the list. `folders` offers it whole."""

    entered: dict[Path, Path] = {}  # by what the line says, which leaves out any controls in their names

    def items(typed: str) -> list[Item]:
        path = typed_path(typed)
        folder, begun = (path, "") if not typed.strip() or typed.endswith(("/", os.sep)) else (path.parent, path.name)
        folder = entered.get(folder, folder)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: (not entry.is_dir(), fold(entry.name)))
        except (OSError, ValueError):
            return []
        found = [] if begun else [enter(folder.resolve().parent, "..")]
        for entry in entries:
            name = one_line(entry.name)
            if fold(begun) not in fold(name) or (name.startswith(".") and not begun.startswith(".")):
                continue
            if entry.is_dir():
                found.append(enter(folder / entry.name, name))
            elif entry.is_file() and (name.lower().endswith(suffixes) or name == begun):
                found.append(offer(folder / entry.name, name, entry.stat().st_size))
        if folders and not begun and any(item.title.lower().endswith(SUFFIXES) or item.stays for item in found[1:]):
            whole = Item(t("Use every file in this folder"), "", lambda: chosen(folder.absolute()))
            found.insert(0 if typed.strip() else len(found), whole)
        return sorted(found, key=lambda item: item.title != begun)

    def enter(folder: Path, name: str) -> Item:
        def go() -> None:
            text = one_line(str(folder)).rstrip(os.sep) + os.sep
            entered[typed_path(text)] = folder
            picker.entry.fill(text)

        return Item(name + os.sep, "", go, stays=True)

    def offer(file: Path, name: str, size: int) -> Item:
        return Item(name, number(-(-size // 1000)) + " kB", lambda: chosen(file))

    picker = Picker(title or t("Open your data, or a saved model"), t("Type a name or a path"), items)
    return picker
