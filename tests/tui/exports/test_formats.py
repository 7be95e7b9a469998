import csv
import io
import re
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.segment import Segment
from rich.style import Style

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document, Exchange
from dani_model.evaluation import report
from dani_model.evaluation.card import Failure
from dani_model.inference.generation import generate
from dani_model.text import clean
from dani_model.training.run import new_run
from dani_model.training.trainer import Trainer, finish
from dani_tui.drawing.ink import DARK
from dani_tui.exports.formats import exported
from dani_tui.exports.loss import loss_csv
from dani_tui.exports.markdown import chat_markdown
from dani_tui.exports.page import page_html
from dani_tui.exports.screen import screen_svg
from dani_tui.exports.transcript import Said, transcript
from dani_tui.session.chat import ReplyEntry
from tests.pets import HELD_OUT, PETS

PIECES = ["<script>", "</style>", "<!--", "]]>", "&amp;", "![a](b)", "**", "~~", "www.x.com", "a@b.es", "http://x.es"]
texts = st.lists(st.sampled_from([*PIECES, *"\"'`\\_#|$ \n猫"]) | st.text(max_size=3), max_size=12).map("".join)
cleaned = texts.map(lambda text: clean(re.sub("[\ufffe\uffff]", "", text))).filter(bool)
card_of = cache(report)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def page_full_of(run, text):
    """The text in every place where a user's can be."""
    card, corpus = card_of(run), replace(run.snapshot.corpus, name=text, taught=(Exchange(text, text),))
    split = replace(card.headline, failures=(Failure(text, text, text, 0, (0, len(text)), (0, len(text))),))
    reply = generate(run.snapshot, "gato")
    reply = replace(reply, tokens=(replace(reply.tokens[0], token=text),))
    chat = [Said(text, "Dani", text, text, reply), Said(text, "Dani", text, text)]
    run = replace(run, snapshot=replace(run.snapshot, corpus=corpus))
    return Page(page_html(run, replace(card, splits={**card.splits, "validation": split}), chat))


@given(cleaned)
def test_in_the_page_a_users_text_is_only_ever_text(classic_run, text):
    plain, page = page_full_of(classic_run, "zzz"), page_full_of(classic_run, text)
    assert page.tags == plain.tags
    assert page.text.replace("␣", " ") == plain.text.replace("zzz", text).replace("␣", " ")


def test_the_page_runs_nothing_and_fetches_nothing(any_run):
    html = exported("page", any_run, transcript([ReplyEntry(generate(any_run.snapshot, "sonido del gato"))]))
    tags = Page(html).tags
    assert not {tag for tag, _ in tags} & {"script", "link", "img", "iframe", "a", "object"}
    assert not re.search(r"https?:|url\(|@import| (src|href|on\w+)=", html)
    assert sum(tag == "svg" for tag, _ in tags) == 3


def test_tokens_are_shaded_and_catalog_replies_are_labelled_instead(classic_run):
    now, before = (generate(each, "gato") for each in (classic_run.snapshot, classic_run.timeline[3]))
    page = Page(
        exported(
            "page", classic_run, transcript([ReplyEntry(now), ReplyEntry(now, catalog="Soy fija."), ReplyEntry(before)])
        )
    )
    shaded = [attributes["title"] for _, attributes in page.tags if "title" in attributes]
    assert len(shaded) == len(now.tokens) + len(before.tokens)
    assert f"{before.tokens[0].probability:.1%}" == shaded[len(now.tokens)]
    assert "Soy fija.From the catalog, not the network." in page.text
    assert page.text.count("not the weights that this page scores") == 1


@pytest.mark.parametrize(
    ("corpus", "choices", "steps", "said"),
    [
        (Corpus("one", PETS[:1]), {}, 0, "Untrained."),
        (Corpus("pets", PETS, HELD_OUT), {}, 1, "Still learning."),
        (Corpus("pets", PETS, HELD_OUT), {"rate": 1e30, "optimizer": "sgd"}, 50, "Diverged."),
        (Corpus("text", tuple(Document(answer) for _, answer in PETS)), {"tokens": "letters"}, 9, "letters"),
    ],
)
def test_any_run_makes_a_page_and_a_table(corpus, choices, steps, said):
    trainer = Trainer(new_run(corpus, choices))
    trainer.advance(steps)
    run = trainer.run()
    html = exported("page", run, [])
    assert said in html and not re.search(r"\b(nan|inf)\b", html)
    assert loss_csv(run).count("\n") == len(run.history.train) + 2


def test_the_csv_has_every_loss_at_its_step_and_marks_teaching(classic_run):
    trainer = Trainer(classic_run)
    trainer.teach((Exchange("=1+1", "El gato come miau."),))
    run = finish(trainer)
    rows = list(csv.DictReader(io.StringIO(loss_csv(run))))
    assert [float(row["train_loss"]) for row in rows[1:]] == pytest.approx(run.history.train.tolist(), rel=1e-6)
    measured = {int(row["step"]): float(row["validation_loss"]) for row in rows if row["validation_loss"]}
    assert measured == pytest.approx(dict(run.history.validation), rel=1e-6)
    last = classic_run.snapshot.step
    assert [(row["epoch"], row["stage"]) for row in rows[last : last + 2]] == [("60", "training"), ("60", "teaching")]


@given(cleaned)
def test_in_markdown_a_users_text_is_only_ever_text(text):
    def rendered(text):
        return Page(MarkdownIt("gfm-like").render(chat_markdown([Said(text, "Dani", text, text)])))

    plain, page = rendered("zzz"), rendered(text)
    assert page.tags == plain.tags and page.text == plain.text.replace("zzz", text)


@given(texts)
def test_the_screen_is_well_formed_whatever_is_on_it(text):
    svg = ElementTree.fromstring(screen_svg([[Segment(f"x{text}", Style(reverse=True))]], DARK))
    assert [each.tag.partition("}")[2] for each in svg.iter()] == ["svg", "title", "rect", "g", "rect", "g", "text"]
    if text.isprintable():
        assert svg[-1][0].text.replace("\xa0", " ") == f"x{text}"


def test_a_wide_character_takes_two_cells():
    svg = ElementTree.fromstring(screen_svg([[Segment("猫"), Segment("ab", Style(bold=True))]], DARK))
    cat, letters = svg[-1]
    assert cat.get("textLength") == letters.get("textLength") == letters.get("x")
