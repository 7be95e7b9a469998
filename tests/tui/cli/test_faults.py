"""A short form of tests/benchmarks/faults.py."""

import errno
import os
from pathlib import Path
from random import Random

import pytest

from tests.faults import Classroom, file_size_limit


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def test_copies_that_are_killed_while_they_work_lose_nothing(room, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[3])  # where the copies can import the tests from
    room.kill_during(room.ACTIVITIES, Random(0))
    assert room.confirmed
    room.check()


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_loses_nothing(room):
    with file_size_limit(50):
        succeeded = [room.attempt(activity, Random(0)) for activity in room.ACTIVITIES]
    assert not any(succeeded)
    room.check()


def test_a_read_only_folder_loses_nothing_and_still_answers(room, monkeypatch):
    def refuse(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert not any(room.attempt(activity, Random(0)) for activity in room.ACTIVITIES)
    room.check()
