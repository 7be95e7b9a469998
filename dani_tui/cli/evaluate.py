"""`dani evaluate`."""

from typing import TYPE_CHECKING, Any

import click

from dani_model.data.examples import Document
from dani_model.messages import DaniError
from dani_tui.cli import options
from dani_tui.cli.named_model import model_of
from dani_tui.cli.output import print_json, remark, show
from dani_tui.strings import percent, t

if TYPE_CHECKING:
    from dani_model.data.splits import Examples
    from dani_model.training.run import Run


@click.command(help=t("Score the network alone, beside two baselines."))
@options.test
@options.naming
@options.pretrained
@options.as_json
def evaluate(**given: Any) -> None:
    if given["pretrained"] is None:
        print_report(*run_and_test(given), given)
    else:
        _score_published(given)


def _score_published(given: options.Given) -> None:
    from dani_model.data.readers import read
    from dani_model.storage.files import full_path

    if not given["test"]:
        raise DaniError("A published model comes with no test data. Name a file.", remedy="test")
    reading = read(full_path(given["test"]), options.read_options(given))
    model = model_of(given)
    from dani_model.pretrained.scoring import score

    for note in reading.notes:
        remark(note)
    found = score(model, [Document(reading.text)] if reading.text else reading.examples)
    if given["as_json"]:
        return print_json({"model": model.name, **found._asdict()})
    print(
        t(
            "{model}, on {tokens:,} tokens: loss {loss:.3f}, {bits:.3f} bits a character, next token right {share}.",
            model=model.name,
            tokens=found.tokens,
            loss=found.loss,
            bits=found.bits_per_character,
            share=percent(found.next_token_accuracy),
        )
    )
    if found.exact_reply is not None:
        print(t("Whole replies right: {share} of {count:,}.", share=percent(found.exact_reply), count=found.examples))
    return None


def run_and_test(given: options.Given) -> tuple["Run", "Examples | None"]:
    """The --test file is only scored: it changes no model, and is read first, so that a mistake in it costs no wait."""
    from dani_model.data.source import require_one_kind
    from dani_model.storage.files import full_path, shown
    from dani_tui.cli.training import ready

    if not given["test"]:
        run = ready(options.library_of(given))
        if run.source.test:
            remark(t("The test split is from {file}, as given in training.", file=shown(run.source.test)))
        return run, None
    # With no other file to read, the reading options are the test file's alone.
    named = given if given["data"] or given.get("validation") else {key: given[key] for key in ("model", "load")}
    library = options.library_of({**named, "test": None})
    reading = library.read_held_out(full_path(given["test"]), options.read_options(given))
    run = ready(library)
    for note in reading.notes:
        remark(note)
    require_one_kind(run.snapshot.corpus.alone.train, reading.examples)
    return run, reading.examples


def print_report(run: "Run", test: "Examples | None", given: options.Given) -> None:
    from dani_model.evaluation import report

    card = report(run, test)
    if given["as_json"]:
        print_json(card.as_json())
    else:
        from dani_tui.views.report.printed import report_view

        show(lambda width: report_view(card, width))
