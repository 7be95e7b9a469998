"""One HTML page to hand in or show a class. It has no script, and asks for nothing from anywhere."""

import re
from collections.abc import Sequence

from dani_model.evaluation import Report
from dani_model.inference.support import exportable
from dani_model.settings import RULES
from dani_model.training.run import Run
from dani_tui.exports.recipe import recipe
from dani_tui.exports.render import render
from dani_tui.exports.transcript import Said
from dani_tui.strings import t


def page_html(run: Run, card: Report, chat: Sequence[Said]) -> str:
    corpus, steps = run.snapshot.corpus, recipe(run)
    commands = [re.split("(?<= )(?=--)", each) for each in steps.commands]  # lines break between options
    title = t("The bundled corpus") if corpus.bundled else corpus.name
    return render(
        "page.html",
        taught=exportable(corpus.taught),
        run=run,
        card=card,
        chat=chat,
        corpus=title,
        rules=RULES,
        commands=commands,
        caveats=steps.caveats,
    )
