import errno
import os
import threading
from pathlib import Path

import pytest

from dani_model.messages import DaniError
from dani_model.storage.files import atomically, full_path, typed_path, typed_paths, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")
windows = pytest.mark.skipif(os.name != "nt", reason="only Windows has drives, and locks an open file")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "file").write_text("old")
    return tmp_path / "file"


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(errno.ENOSPC, "No space"), DaniError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_write_that_fails_leaves_the_old_file_and_no_litter(old, fault, raised):
    with pytest.raises(raised), atomically(old) as file:
        file.write(b"half")
        raise fault
    assert [(path.name, path.read_text()) for path in old.parent.iterdir()] == [("file", "old")]


def test_a_file_is_replaced_only_when_asked_and_a_folder_never(old):
    for path, replace in [(old, False), (old.parent, True), (old / "inside", True), (old.with_name("x" * 300), True)]:
        with pytest.raises(DaniError):
            write_text(path, "new", replace=replace)
    assert old.read_text() == "old"


@posix
def test_a_pipe_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(DaniError, match="device"):
        write_text(tmp_path / "pipe", "new")


@posix
def test_a_link_stays_a_link_and_a_private_file_stays_private(old):
    old.chmod(0o600)
    old.with_name("link").symlink_to(old)
    write_text(old.with_name("link"), "new")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)


@posix
def test_an_odd_path_is_still_a_path(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert full_path(tmp_path / "loop").name == "loop"
    assert full_path("~no-such-user/a").name == typed_path(" '~no-such-user/a' ").name == "a"


@pytest.mark.parametrize(
    ("on_windows", "typed", "meant"),
    [
        (False, "mis\\ preguntas\\ \\(2\\).csv ", "mis preguntas (2).csv"),
        (False, "'l'\\''examen final.csv'", "l'examen final.csv"),
        (False, "l'examen  final.csv", "l'examen  final.csv"),
        (True, '"C:\\mis cosas\\a.csv"', "C:\\mis cosas\\a.csv"),
        (True, "& 'C:\\mis cosas\\a.csv'", "C:\\mis cosas\\a.csv"),
        (True, "C:\\mis cosas\\a.csv", "C:\\mis cosas\\a.csv"),
    ],
)
def test_a_dragged_path_is_read_as_its_terminal_spells_it(monkeypatch, on_windows, typed, meant):
    monkeypatch.setattr("dani_model.storage.files.WINDOWS", on_windows)
    assert typed_paths(typed) == [Path(meant)]


def test_several_dragged_files_are_told_from_one_name_with_spaces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b c", "a b"):
        Path(name).touch()
    assert (typed_paths('a "b c"'), typed_paths("a b")) == ([Path("a"), Path("b c")], [Path("a b")])


@pytest.mark.parametrize("name", ["con.csv", "NUL", "aux/a.csv", "com1.tar.gz", "¿qué?.csv", "10:30.npz"])
def test_a_name_that_windows_reserves_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("dani_model.storage.files.WINDOWS", True)
    with pytest.raises(DaniError, match="does not allow"):
        write_text(tmp_path / name, "new")
    write_text(tmp_path / "consejos.csv", "new")


@windows
def test_a_missing_drive_is_named():
    drive = next(path for letter in "QRSTUVW" if not (path := Path(f"{letter}:/")).exists())
    with pytest.raises(DaniError, match="drive"):
        write_text(full_path(drive / "x.npz"), "new")


@windows
def test_a_file_that_another_program_has_open_is_replaced_once_it_lets_go(old, monkeypatch):
    with old.open() as held:
        with monkeypatch.context() as hurried, pytest.raises(DaniError, match="another program"):
            hurried.setattr("dani_model.storage.files.PATIENCE", 0)
            write_text(old, "new")
        threading.Timer(0.1, held.close).start()
        write_text(old, "new")
    assert [(path.name, path.read_text()) for path in old.parent.iterdir()] == [("file", "new")]
