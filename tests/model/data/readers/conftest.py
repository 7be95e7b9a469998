import io
import json
import zipfile
from xml.sax.saxutils import escape, quoteattr

import pytest

from dani_model.data.readers import ReadOptions, read
from dani_model.messages import DaniError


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


def _workbook(sheets, hidden=(), merged=(), hidden_rows=()):
    """A sheet is a list of rows, or a dict from reference to cell. A cell is a value, or a number and its format."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
    strings, codes, parts = {}, [], {}

    def cell(reference, value):
        if isinstance(value, str):
            return f'<c r="{reference}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
        if isinstance(value, bool):
            return f'<c r="{reference}" t="b"><v>{value:d}</v></c>'
        if isinstance(value, tuple):
            codes.append(value[1])
            return f'<c r="{reference}" s="{len(codes)}"><v>{value[0]}</v></c>'
        return f'<c r="{reference}"><v>{value}</v></c>'

    for number, cells in enumerate(sheets.values()):
        if isinstance(cells, list):
            cells = {f"{'ABCDEF'[c]}{r}": value for r, row in enumerate(cells, 1) for c, value in enumerate(row)}
        rows = "".join(
            f'<row hidden="{int(item[0][1:] in hidden_rows)}">{cell(*item)}</row>'
            for item in cells.items()
            if item[1] is not None
        )
        merges = "".join(f'<mergeCell ref="{span}"/>' for span in merged)
        parts[f"xl/worksheets/s{number}.xml"] = (
            f"<worksheet {main}><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"
        )
    tabs = "".join(
        f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}" state="{"hidden" if name in hidden else "visible"}"/>'
        for n, name in enumerate(sheets)
    )
    links = "".join(
        f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/s{n}.xml"/>' for n in range(len(sheets))
    )
    ids = [code if isinstance(code, int) else 164 + n for n, code in enumerate(codes)]
    formats = "".join(
        f'<numFmt numFmtId="{key}" formatCode={quoteattr(code)}/>'
        for key, code in zip(ids, codes, strict=True)
        if isinstance(code, str)
    )
    styles = "".join(f'<xf numFmtId="{key}"/>' for key in [0, *ids])
    texts = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    parts |= {
        "_rels/.rels": f'<Relationships {package}><Relationship Id="r" Type="{office}/officeDocument"'
        ' Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{office}"><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships {package}>{links}</Relationships>",
        "xl/styles.xml": f"<styleSheet {main}><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>",
        "xl/sharedStrings.xml": f"<sst {main}>{texts}</sst>",
    }
    return _zipped(parts)


def _zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return buffer.getvalue()


@pytest.fixture(scope="session")
def workbook():
    return _workbook


@pytest.fixture(scope="session")
def zipped():
    return _zipped
