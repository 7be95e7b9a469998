"""`dani class`."""

from pathlib import Path

import click

from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import say, t


@click.command("class", help=t("Summarise a folder of students' hand-ins, as a page and as spreadsheets."))
@click.argument("folder", type=options.FILE)
@options.file_option("--out", t("The page to write. The spreadsheets go beside it."))
@options.force
@options.language
@options.as_json
def classroom(folder: Path, out: Path | None, force: bool, as_json: bool) -> None:
    from dani_model.storage.files import shown
    from dani_tui.exports.classwork import no_hand_ins, passed_over, write_summary

    room, files = write_summary(folder, out or Path(t("dani-class.html")), force)
    for note in passed_over(room):
        remark(say(note))
    if not files:
        raise no_hand_ins(folder)
    if as_json:
        passed = [{"file": file, "reason": say(why)} for file, why in room.passed_over]
        students = [{"name": each.label, "file": each.file, "replaces": each.earlier} for each in room.students]
        print_json({"students": students, "passed_over": passed, "files": list(map(shown, files))})
    else:
        saved = (t("Saved {file}.", file=shown(file)) for file in files)
        print(t("Students: {count}", count=len(room.students)), *saved, sep="\n")
