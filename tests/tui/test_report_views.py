import io
import json
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.evaluation import report
from dani_model.evaluation.card import Failure
from dani_model.evaluation.figures import Estimate, Figures
from dani_model.training.run import new_run
from dani_tui.cli import main
from dani_tui.strings import set_language
from dani_tui.views.report.failures import failure_lines, failure_list
from dani_tui.views.report.printed import report_view
from dani_tui.views.report.scores import split_table
from dani_tui.views.report.wording import against_baselines, score_table, whole_percent
from tests.pets import HELD_OUT, PETS


def printed(card, width=88):
    return "\n".join(line.plain for line in report_view(card, width))


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("width", [44, 60, 76, 120])
def test_every_figure_and_interval_fits_whole(classic_run, language, width):
    set_language(language)
    card = report(classic_run, HELD_OUT[:5])
    assert max(line.cell_len for line in report_view(card, width)) <= width
    for split in card.splits.values():
        table = "\n".join(line.plain for line in split_table(split, width))
        scores = [score for row in score_table(split).values() for score in row if score]
        assert len(scores) == 12 and table.count("–") == 12 and "…" not in table
        assert all(score.value in table for score in scores)


def test_no_width_is_too_small_to_draw_in(classic_run):
    card = report(classic_run, [Exchange("gato", "Un pato.")])
    assert all(report_view(card, width) for width in (1, 2, 3, 5, 8, 13, 21, 34))


@pytest.mark.parametrize(
    ("ours", "said", "ahead", "chance"),
    [
        (0.1, "Both baselines beat it", False, False),
        (0.5, "A baseline with no network beats it: nearest question gets 80.0%.", False, False),
        (0.8, "A baseline with no network does as well", False, False),
        (0.85, "It beats the best baseline, nearest question", True, True),
    ],
)
def test_it_says_plainly_who_wins(classic_run, ours, said, ahead, chance):
    def getting(share):
        return Figures(exact_reply=Estimate(share, share - 0.1, share + 0.1))

    split = report(classic_run).headline
    split = replace(split, network=getting(ours), word_counting=getting(0.2), nearest_question=getting(0.8))
    sentence, won = against_baselines(split)
    assert said in sentence and won == ahead and ("may be chance" in sentence) == chance


def test_a_win_on_whole_replies_does_not_hide_a_defeat_on_the_loss(classic_run):
    split = report(classic_run).headline
    network = replace(split.word_counting, loss=Estimate(9, 8, 10), exact_reply=Estimate(1, 0.9, 1))
    assert (
        "It loses to word counting on: loss."
        in against_baselines(replace(split, network=network, nearest_question=None))[0]
    )


def test_plain_text_and_a_single_exchange_say_what_they_lack():
    text = [Document(answer) for _, answer in PETS]
    prose = printed(report(new_run(Corpus("prose", tuple(text), tuple(text[:1])), {"tokens": "letters"})))
    assert "of next tokens" in prose and "Untrained." in prose and "∞" in prose
    assert "whole replies" not in prose and "nearest question" not in prose
    assert "Nothing is held out" in printed(report(new_run(Corpus("one", PETS[:1]), {})))


def test_a_share_is_never_rounded_to_a_certainty():
    assert [whole_percent(share) for share in (0, 0.001, 0.5, 0.997, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


@given(st.text("ab [/]猫", max_size=500), st.integers(44, 120), st.booleans())
def test_the_wrong_token_stays_in_sight_however_late_it_comes(before, width, current):
    span = (len(before), len(before) + 4)
    failure = Failure(before, f"{before}miau{before}", f"{before}guau", 0, span, span)
    lines = failure_lines(failure, width, current)
    marked = "".join(line.plain[start:stop] for line in lines for start, stop, style in line.spans if style.reverse)
    assert marked == "miauguau" and max(line.cell_len for line in lines) <= width


def test_the_list_has_every_failure_in_order_around_a_long_current_one():
    failures = [Failure(f"q{n}", "sí " * 40, "", 0, (0, 2), (0, 0)) for n in range(4)]
    lines = [line.plain for line in failure_list(failures, 1, 50)[0]]
    assert [line.split()[-1] for line in lines if "q" in line] == ["q0", "q1", "q2", "q3"]
    assert sum("∎" in line for line in lines) == 4 and len(lines) > 12


@pytest.mark.parametrize("model", ["classic", "transformer"])
def test_evaluate_agrees_with_a_count_of_what_ask_replies(model, pets_file, tmp_path, capsys, monkeypatch):
    def dani(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main([*map(str, arguments), "--data", str(pets_file), "--model", model, "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    def evaluated(exchanges):
        test = tmp_path / "test.jsonl"
        test.write_text("\n".join(json.dumps({"question": q, "answer": a}) for q, a in exchanges), encoding="utf-8")
        return dani("evaluate", "--test", test)[0]

    dani("train", "--epochs", 40, "--batch", 8, "--optimizer", "adamw", "--rate", 0.005)
    exchanges = [*HELD_OUT, *PETS[:4], ("¿Qué come el gato azul?", "Un pato hace miau."), ("perro", "El perro.")]
    replies = dani("ask", "--neural-only", typed="\n".join(question for question, _ in exchanges))
    pairs = [(reply["reply"], answer) for reply, (_, answer) in zip(replies, exchanges, strict=True)]
    wrong = [said for said, answer in pairs if said != answer]
    card = evaluated(exchanges)
    test = card["splits"]["test"]
    assert 0 < len(wrong) < len(pairs) and card["exact_reply"] == pytest.approx(1 - len(wrong) / len(pairs))
    assert [failure["generated"] for failure in test["failures"]] == wrong
    begun = sum(said.split()[0] == answer.split()[0] for said, answer in pairs)
    assert test["network"]["first_token_accuracy"]["value"] == pytest.approx(begun / len(pairs))

    # Scored on its own replies, the loss is that of the probabilities that `ask` gave.
    ended = [reply for reply in replies if reply["tokens"][-1]["end"]]
    own = evaluated((reply["question"], reply["reply"]) for reply in ended)
    losses = [-math.log(token["probability"]) for reply in ended for token in reply["tokens"]]
    assert own["loss"] == pytest.approx(sum(losses) / len(losses), rel=1e-3)
    assert own["next_token_accuracy"] == own["exact_reply"] == 1
