"""`dani teach` and `dani taught`."""

from pathlib import Path
from typing import Any

import click

from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import percent, t


@click.command(help=t("Teach the network one exchange."))
@click.argument("question")
@click.argument("answer")
@options.naming
@options.out
@options.as_json
def teach(question: str, answer: str, out: Path | None, force: bool, **given: Any) -> None:
    from dani_model.comparison import side_effects
    from dani_model.generation import generate, score_reply
    from dani_model.storage.model_file import is_model, share_run
    from dani_model.storage.taught import teachable
    from dani_tui.cli.runs import ready

    exchange, library = teachable(question, answer), options.library_of(given)
    if out:
        library.require_writable(out, force or is_model(out))
    before = ready(library).snapshot
    before.corpus.require_questions()
    library.teach(exchange)
    run = ready(library, whole=out is not None)
    if out:
        share_run(run, out, replace=True)
    first, last = (score_reply(snapshot, *exchange).probability for snapshot in (before, run.snapshot))
    said, effects = generate(run.snapshot, exchange.question).text, side_effects(before, run.snapshot)
    if given["as_json"]:
        changed = {key: [each.exchange.question for each in getattr(effects, key)] for key in ("gained", "forgotten")}
        outcome = {"reply": said, "learnt": said == exchange.answer, "probability_before": first, "probability": last}
        print_json({**exchange._asdict(), **outcome, "checked": effects.checked, **changed})
        return
    print(t("Learnt.") if said == exchange.answer else t("Not learnt yet: it says “{reply}”", reply=said))
    print(t("The whole answer went from {before} to {after}.", before=percent(first), after=percent(last)))
    counts = {"checked": effects.checked, "gained": len(effects.gained), "forgotten": len(effects.forgotten)}
    print(t("Of {checked} other replies, {gained} gained and {forgotten} forgotten.", **counts))
    for sign, outcomes in (("+", effects.gained), ("−", effects.forgotten)):
        for each in outcomes[:5]:
            print(f"  {sign} {each.exchange.question} → {each.replies[1]}")


@click.command(
    help=t("List the taught exchanges. Or: undo, remove N, edit, export FILE, attach [OLD-PATH or FILE]."),
    short_help=t("List, undo, remove, edit, export or attach taught exchanges."),
)
@click.argument("what", type=click.Choice(["list", "undo", "remove", "edit", "export", "attach"]), default="list")
@click.argument("argument", required=False)
@options.naming
@options.force
@options.as_json
def taught(what: str, argument: str | None, force: bool, **given: Any) -> None:
    from dani_model.storage.files import shown, typed_path, write_text
    from dani_model.storage.taught import as_lines

    library = options.library_of(given)
    file = library.shelf.taught
    if what == "undo":
        file.replace(file.last(), None)
    elif what == "remove":
        exchanges = file.read()
        if not (argument and argument.isdecimal() and 1 <= int(argument) <= len(exchanges)):
            raise DaniError("Give the number of the exchange to remove. dani taught lists them.")
        file.replace(exchanges[int(argument) - 1], None)
    elif what == "edit":
        if not file.path.exists():
            library.teach()
        click.edit(filename=str(file.path))
    elif what == "attach":
        remark(
            t("Attached {count} taught exchanges.", count=library.attach(typed_path(argument) if argument else None))
        )
    elif what == "export":
        if not argument:
            raise DaniError("Name the file to export to, such as taught.jsonl.")
        library.require_writable(typed_path(argument), force)
        write_text(typed_path(argument), as_lines(file.read()))
        remark(t("Saved {file}.", file=shown(typed_path(argument))))
        return
    exchanges = file.read()
    for number, exchange in enumerate(exchanges, 1):
        if given["as_json"]:
            print_json(exchange._asdict())
        else:
            print(f"{number:>3}  {exchange.question} → {exchange.answer}")
    remark(t("Kept in {file}", file=shown(file.path)) if exchanges else t("Nothing is taught on this corpus."))
