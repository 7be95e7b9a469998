"""Workbooks and Word documents, written without the libraries that read them."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape, quoteattr


def workbook(sheets, hidden=(), merged=(), hidden_rows=()):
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
    return zipped(parts)


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), xml, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def xls():
    """One question, whose answer is 0.21 shown as a percentage."""

    def record(kind, layout, *values):
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *values)

    def label(row, column, text):
        return record(0x204, f"HHHHB{len(text)}s", row, column, 0, len(text), 0, text.encode("latin-1"))

    def start(kind):
        return record(0x809, "HHHHII", 0x600, kind, 0, 1997, 0, 0)

    top = start(5) + record(0x31, "14xBB1s", 1, 0, b"A") + record(0xE0, "HHH14x", 0, 0, 1) * 16
    top += record(0xE0, "HHH14x", 0, 9, 1)
    end = record(0x0A, "")
    top += record(0x85, "IBBBB1s", len(top) + 17, 0, 0, 1, 0, b"H") + end
    return top + start(0x10) + label(0, 0, "¿Cuánto?") + record(0x203, "HHHd", 0, 1, 16, 0.21) + end


def ods(*rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    lines = "".join(
        f"<table:table-row {about}>"
        + "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in cells)
        + '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        for about, *cells in rows
    )
    sheet = f'<office:spreadsheet><table:table table:name="Hoja">{lines}</table:table></office:spreadsheet>'
    return zipped({"content.xml": f"<office:document-content {spaces}>{sheet}</office:document-content>"})


def word(body, start=""):
    return zipped({"word/document.xml": f'{start}<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def paragraph(*runs, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(f"<w:r><w:t>{r}</w:t></w:r>" for r in runs)}</w:p>'
