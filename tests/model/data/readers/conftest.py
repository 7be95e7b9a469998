import json

import pytest

from dani_model.data.readers import ReadOptions, read
from dani_model.messages import DaniError
from tests import office


class Files:
    """Writes a file and reads it back. Content that is neither text nor bytes is written as JSON."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        content = content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name, content, **options):
        return read(self.write(name, content), ReadOptions(**options))

    def pairs(self, name, content, **options):
        return [tuple(each.as_json().values()) for each in self.read(name, content, **options).examples]

    def notes(self, name, content, **options):
        return " ".join(map(str, self.read(name, content, **options).notes))

    def problem(self, name, content, **options):
        with pytest.raises(DaniError) as raised:
            self.read(name, content, **options)
        assert name in str(raised.value)
        return raised.value.note.details["problem"]

    def error(self, name, content, **options):
        return str(self.problem(name, content, **options))

    def remedy(self, name, content, **options):
        return self.problem(name, content, **options).details["remedy"]


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="session")
def workbook():
    return office.workbook


@pytest.fixture(scope="session")
def zipped():
    return office.zipped
