"""`dani teach`."""

from typing import Any

import click

from dani_tui.cli import options
from dani_tui.cli.output import print_json, remark
from dani_tui.strings import percent, say, t


@click.command(cls=options.TakesText, help=t("Teach the network one exchange."))
@click.argument("question")
@click.argument("answer")
@options.naming
@options.out
@options.as_json
def teach(question: str, answer: str, **given: Any) -> None:
    from dani_model.evaluation.comparison import side_effects
    from dani_model.inference.generation import generate, score_reply
    from dani_model.inference.support import support_for
    from dani_model.storage.taught import teachable
    from dani_model.training.trainer import divergence
    from dani_tui.cli.training import ready, save_copy

    exchange, library = teachable(question, answer), options.library_of(given)
    if support := support_for(exchange.question) or support_for(exchange.answer):
        remark(support.text)
    out = options.out_of(given, library)
    start = ready(library)
    before = start.snapshot
    before.corpus.require_questions()
    if start.diverged:
        raise divergence(before)
    library.teach(exchange)
    run = ready(library, whole=out is not None)
    if out:
        save_copy(run, out, given["history"])
    first, last = (score_reply(snapshot, *exchange).probability for snapshot in (before, run.snapshot))
    said, effects = generate(run.snapshot, exchange.question).text, side_effects(before, run.snapshot)
    if effects.warning:
        remark(say(effects.warning))
    if given["as_json"]:
        changed = {key: [each.exchange.question for each in getattr(effects, key)] for key in ("gained", "forgotten")}
        outcome = {"reply": said, "learnt": said == exchange.answer, "probability_before": first, "probability": last}
        print_json({**exchange.as_json(), **outcome, "checked": effects.checked, **changed})
        return
    print(t("Learnt.") if said == exchange.answer else t("Not learnt yet: it says “{reply}”", reply=said))
    print(t("The whole answer went from {before} to {after}.", before=percent(first), after=percent(last)))
    counts = {"checked": effects.checked, "gained": len(effects.gained), "forgotten": len(effects.forgotten)}
    print(t("Of {checked} other replies, {gained} gained and {forgotten} forgotten.", **counts))
    for sign, outcomes in (("+", effects.gained), ("−", effects.forgotten)):
        for each in outcomes[:5]:
            print(f"  {sign} {each.exchange.question} → {each.replies[1]}")
