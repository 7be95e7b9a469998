import errno
import os

import pytest

from dani_model.messages import DaniError
from dani_model.storage.files import atomically, full_path, typed_path, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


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
