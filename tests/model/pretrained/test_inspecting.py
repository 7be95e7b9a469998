import weakref
from dataclasses import replace

import numpy as np
import pytest

from dani_model import DaniError, load_pretrained
from dani_model.data.sequences import Batch
from dani_model.explain.heads import decisive_head
from dani_model.explain.patching import Patch, patch, patch_question, swaps_between
from dani_model.explain.prediction import last_probability, predict
from dani_model.explain.removal import word_effects
from dani_model.inference.generation import generate
from tests.published import write_model


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    """So that these short contexts take several."""
    monkeypatch.setattr("dani_model.networks.forks.PAGE", 5)
    monkeypatch.setattr("dani_model.networks.forks.MOST_KEYS", 16)


@pytest.fixture(scope="module")
def tiny(tiny):
    """With prefixes of its own, as other tests have pages of another size."""
    return replace(tiny, network=replace(tiny.network, _read={}))


@pytest.fixture(scope="module")
def terse(tmp_path_factory):
    """With so short a prompt, even random weights change their mind with a word."""
    folder = write_model(tmp_path_factory.mktemp("terse"), tied=False, template="{{ messages[-1].content }}?!")
    return load_pretrained(folder).language_model


def test_a_remembered_prefix_changes_no_trace(tiny):
    first, second = (generate(tiny, question, given="abcdef", more=0) for question in ("a Peru", "a cat"))
    for reply, index, silenced in [(first, 2, ()), (first, 5, ()), (first, 0, (1,)), (second, 3, ()), (first, 4, ())]:
        seen = predict(tiny, replace(reply, silenced=frozenset(silenced)), index)
        plain = seen.model.network.forward(seen.context).trace(index)
        for name in ("logits", "writes", "attention", "streams"):
            np.testing.assert_allclose(getattr(seen.trace, name), getattr(plain, name), atol=1e-4)
        np.testing.assert_allclose(seen.trace.layers[1].pattern(3), plain.layers[1].pattern(3), atol=1e-4)
        assert seen.contributions.sum() == pytest.approx(seen.logit, abs=1e-4)


def test_reading_on_copies_no_page_and_an_old_trace_keeps_none(tiny):
    network, reply = tiny.network, generate(tiny, "a Peru or two", given="abcdefgh", more=0)
    seen = predict(tiny, reply, 0)
    ids, pattern = seen.context.sequences()[0].ids.tolist(), seen.trace.layers[1].pattern(3)
    keys = weakref.ref(network.prefix(ids).pages[0][1].k)
    assert network.prefix([*ids, *range(20)]).pages[0][1].k is keys()
    network.prefix([ids[0] + 1, *ids])
    assert keys() is None
    np.testing.assert_allclose(seen.trace.layers[1].pattern(3), pattern, atol=1e-5)


def test_removal_fills_in_what_a_whole_new_run_gives(tiny):
    reply, steps = generate(tiny, "a Peru or two", given="abcd", more=0), []
    seen = predict(tiny, reply, 3)
    effects = word_effects(seen, lambda done, so_far: steps.append((done, len(so_far))))
    read = [each.token for each in (*reply.prompt.tokens, *reply.tokens[:3])]
    places = [at for at, each in enumerate(reply.prompt.tokens) if not each.control] + [
        len(read) + n for n in (-3, -2, -1)
    ]
    batch = Batch.of(tiny.vocabulary, [read[:at] + read[at + 1 :] for at in places], [[0]] * len(places))
    assert [each.without for each in effects] == pytest.approx(last_probability(tiny, batch, seen.column), abs=1e-5)
    assert steps == sorted(steps) and steps[0][1] < len(effects) and steps[-1] == (1, len(effects))


def test_the_decisive_head_is_the_one_that_a_whole_run_misses_most(tiny):
    seen = predict(tiny, generate(tiny, "a Peru", given="ab", more=0), 1)
    without = {
        unit: last_probability(tiny.silencing(frozenset({unit})), seen.context, seen.column)[0]
        for unit in tiny.network.heads
    }
    found = decisive_head(seen)
    assert (found.unit, found.silenced) == (
        min(without, key=without.get),
        pytest.approx(min(without.values()), rel=1e-3),
    )


def test_a_patch_moves_the_logits_as_it_does_in_a_whole_run(terse):
    found = patch_question(terse, "a", "b", 1)
    network, runs, carried = terse.network, [], {}
    for question in ("a", "b"):
        runs.append(Batch.of(terse.vocabulary, [[each.token for each in terse.prompt(question).tokens]], [[0]]))
    changed = replace(network, hook=lambda site, layer, values: carried.setdefault((site, layer), values))
    rival, column = changed.forward(runs[1]).logits[0].argmax(), network.forward(runs[0]).logits[0].argmax()

    def gap(one):
        def hook(site, layer, values):
            where = {"stream": one.which, "heads": (slice(None), one.which), "neurons": slice(None)}[site]
            if (site, layer) == one[:2]:
                values = values.copy()
                values[where] = carried[site, layer][where]
            return values

        logits = replace(network, hook=hook).forward(runs[0]).logits[0]
        return logits[rival] - logits[column]

    before, after = found.gaps
    assert [before + share * (after - before) for share in found.moved.values()] == pytest.approx(
        list(map(gap, found.moved)), abs=1e-4
    )
    assert found.moved[Patch("stream", 0, 0)] == pytest.approx(1, abs=1e-3)


def test_words_of_unequal_length_are_lined_up_by_their_ends(terse):
    found = patch_question(terse, "to Peru?", "to Chile?")
    assert list(found.columns.values())[:2] == [(" Peru", "e"), ("?", "?")]


def test_patching_says_what_it_needs(tiny, classic_run):
    assert swaps_between("¿Y Perú?", "¿Y Costa Rica?") == {"Perú": "Costa Rica"}
    with pytest.raises(DaniError, match="but for a word"):
        swaps_between("a b", "a b c")
    with pytest.raises(DaniError, match="does not come before"):
        patch(predict(tiny, generate(tiny, "Peruvian", more=1), 0), {"Peru": "Chile"})
    with pytest.raises(DaniError, match="needs a GPT"):
        patch_question(classic_run.snapshot, "el gato", "el perro")
