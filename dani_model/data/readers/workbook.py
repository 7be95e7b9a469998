"""An XLSX workbook becomes the rows of one sheet."""

from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dani_model.data.readers import headers
from dani_model.data.readers.cell_text import cell_text
from dani_model.data.readers.collector import Collector, listed
from dani_model.data.readers.limits import MAX_CELLS, MAX_FILE_BYTES, check_rows, check_size, check_values
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.rows import Row
from dani_model.data.readers.sheet_layout import Layouts
from dani_model.data.readers.table import find_header, read_table
from dani_model.messages import DaniError, Note


def read_workbook(raw: bytes, options: ReadOptions, out: Collector) -> None:
    try:
        sheets = _load(raw, options.sheet)
    except (DaniError, KeyboardInterrupt, SystemExit):
        raise
    except (
        BaseException
    ) as error:  # Damage shows as any error of zip or XML, or as a Rust panic, which is no Exception.
        raise DaniError("It is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.") from error
    if not sheets:
        return
    with_header = [name for name, rows in sheets.items() if find_header(rows, options) is not None]
    with_columns = [name for name, rows in sheets.items() if any(row.filled > 1 for row in rows)]
    chosen, *rivals = with_header or with_columns or sheets
    if rivals:
        raise DaniError("Several sheets hold data ({names}). Choose one with --sheet.", names=listed([chosen, *rivals]))
    if others := [name for name in sheets if name != chosen]:
        out.notes.append(
            Note(
                "Only sheet “{sheet}” was read. --sheet chooses another: {names}.",
                sheet=listed([chosen]),
                names=listed(others),
            )
        )
    out.unit = "row"
    read_table(sheets[chosen], options, out)


def _load(raw: bytes, wanted: str | None) -> dict[str, list[Row]]:
    """The rows of the wanted sheet, or else of every visible sheet that has any."""
    with ZipFile(BytesIO(raw)) as archive:
        archive.getinfo("xl/workbook.xml")  # Calamine would open other formats too, which Layouts cannot vouch for.
        unpacked = sum(member.file_size for member in archive.infolist() if "/media/" not in member.filename)
        check_size(unpacked, MAX_FILE_BYTES)
        layouts = Layouts(archive)
        book = CalamineWorkbook.from_filelike(BytesIO(raw))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets if wanted or sheet.visible == SheetVisibleEnum.Visible]
        if wanted:
            index = names.index(wanted) if wanted in names else headers.find(wanted, names)
            if index is None:
                raise DaniError(
                    "It has no sheet “{name}”. Name one of these: {names}.", name=listed([wanted]), names=listed(names)
                )
            names = [names[index]]
        loaded, cells = {}, 0
        for name in names:
            if rows := _rows(book, name, layouts):
                loaded[name] = rows
                cells += len(rows) * len(rows[0].cells)
                check_values(cells, MAX_CELLS)
        return loaded


def _rows(book: CalamineWorkbook, name: str, layouts: Layouts) -> list[Row]:
    layout = layouts.of(name)
    grid = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    rows = {
        row: [cell_text(value, layout.formats.get((row, column), "")) for column, value in enumerate(values)]
        for row, values in enumerate(grid)
        if values.count("") < len(values)
    }
    check_rows(len(rows) - 1)
    # A reply merged down the side of several questions answers them all.
    covered = 0
    for (top, column), (bottom, _) in layout.merged:
        below = range(top + 1, min(bottom + 1, len(grid)))
        covered += len(below)
        check_values(covered, MAX_CELLS)
        for row in below:
            if top in rows and row in rows and column < len(rows[top]):
                rows[row][column] = rows[top][column]
    return [Row(row + 1, cells) for row, cells in rows.items() if "".join(cells).strip()]
