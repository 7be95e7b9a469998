from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.data.examples import Document, Exchange, chained
from dani_model.data.sequences import Batch
from dani_model.networks import stack
from dani_model.networks.gpt import GPT, Config
from dani_model.networks.layers import softmax
from dani_model.settings import Settings
from dani_model.tokenizers.bpe import BytePairs
from dani_model.training.preparation import encode
from tests.gradients import assert_gradients_match_finite_differences

VOCABULARY = GPT.template.first_vocabulary(BytePairs())
PUBLISHED = {"heads": 4, "kv_heads": 2, "head_size": 6, "qk_norm": False, "qkv_bias": True, "tied": False}


def network(silence=(), **changes):
    """In float64, with every weight away from zero, so that every part matters."""
    chosen = Settings(model="gpt", width=8, heads=2, layers=2, dropout=0.3)
    config, rng = replace(Config.of(chosen, len(VOCABULARY)), **changes), np.random.default_rng(0)
    weights = {name: rng.normal("norm" in name, 0.4, shape) for name, shape in config.shapes().items()}
    net = GPT(chosen, VOCABULARY, weights, published=config)
    return replace(net, silenced=frozenset(map(net.units.index, silence)))


BATCH = encode(
    [*chained([("soy Ana", "Hola"), ("¿y?", "Ana")]), Exchange("ab", "c"), Exchange("de", "f"), Document("sol")],
    network(),
)


def by_the_book(net, ids):
    """One sequence, one token and one head at a time."""
    config, weights = net.config, net.weights

    def norm(x, gain):
        return gain * x / np.sqrt(np.mean(x**2) + config.norm_epsilon)

    def head(w, name, x, number, place):
        size = config.head_size
        y = (x @ w[name] + w.get(f"{name}_bias", 0))[number * size : (number + 1) * size]
        if name == "value":
            return y
        y = norm(y, w[f"{name}_norm"]) if config.qk_norm else y
        angles = place / config.rope_theta ** (np.arange(0, size, 2) / size)
        cos, sin = np.cos(angles), np.sin(angles)
        return np.column_stack([y[::2] * cos - y[1::2] * sin, y[::2] * sin + y[1::2] * cos]).ravel()

    stream = weights["embedding"][ids]
    for layer in range(config.layers):
        w = {name.removeprefix(f"layer{layer + 1}_"): weight for name, weight in weights.items()}
        normal = [norm(x, w["attention_norm"]) for x in stream]
        for place in range(len(ids)):
            seen, mixed = range(max(0, place + 1 - config.context), place + 1), []
            for number in range(config.heads):
                shared = number // (config.heads // config.kv_heads)
                q = head(w, "query", normal[place], number, place)
                k, v = (np.array([head(w, name, normal[at], shared, at) for at in seen]) for name in ("key", "value"))
                mixed.append(softmax(q @ k.T / np.sqrt(config.head_size)) @ v)
            stream[place] += np.concatenate(mixed) @ w["merge"]
            x = norm(stream[place], w["feed_forward_norm"])
            gate = x @ w["gate"]
            stream[place] += (gate / (1 + np.exp(-gate)) * (x @ w["expand"])) @ w["contract"]
    return norm(stream[-1], weights["output_norm"]) @ weights.get("output", weights["embedding"].T)


@pytest.mark.parametrize("changes", [{}, {**PUBLISHED, "rope_theta": 50.0, "norm_epsilon": 0.01}, {"context": 4}])
def test_it_computes_the_textbook_formulas(changes):
    net = network(**changes)
    sequences, predicting = BATCH.sequences()
    for logits, at in zip(net.forward(BATCH).logits[::4], predicting[::4], strict=True):
        ids = sequences.ids[at - sequences.places()[at] : at + 1]
        np.testing.assert_allclose(logits, by_the_book(net, ids), atol=1e-9)


@pytest.mark.parametrize(
    ("net", "batch", "dropout"),
    [
        (network(), BATCH, True),
        (network(**PUBLISHED, context=5, layers=1), BATCH, False),
        (network(["L1.H2", "L2.FF"]), BATCH.take(np.array([1, 2, 1])), False),
    ],
    ids=["dropout", "published", "silenced, with a row twice"],
)
def test_every_gradient_matches_finite_differences(net, batch, dropout):
    assert_gradients_match_finite_differences(net, batch, dropout)


@settings(max_examples=15)
@given(st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=5), st.randoms(use_true_random=False))
def test_writing_with_the_cache_equals_the_whole_pass_even_past_the_context(prompts, random):
    net = network(["L1.H1"], **PUBLISHED, context=5)
    replies = np.array([[random.randrange(len(VOCABULARY)) for _ in range(7)] for _ in prompts])
    batch = Batch.of(VOCABULARY, prompts, replies.tolist())
    whole = net.forward(batch).logits.reshape(len(prompts), 7, -1)
    decoder, rows = net.decoder(batch), np.arange(len(prompts))
    for place in range(7):
        np.testing.assert_allclose(decoder.step(replies[rows, place - 1] if place else None), whole[rows, place])
        kept = np.array(random.sample(range(len(rows)), random.randint(max(1, len(rows) - 1), len(rows))))
        decoder.keep(kept)
        rows = rows[kept]


@pytest.mark.parametrize("net", [network(), network(["embedding"], **PUBLISHED), network(["L1.FF", "L2.H1"])])
def test_the_units_add_up_to_the_logits_and_the_neurons_to_their_block(net):
    forward = net.forward(BATCH)
    for n in range(0, len(forward.logits), 3):
        trace = forward.trace(n)
        assert trace.contributions(70).sum() == pytest.approx(forward.logits[n, 70])
        assert trace.neuron_contributions(0, 70).sum() == pytest.approx(
            trace.contributions(70)[net.units.index("L1.FF")]
        )
        np.testing.assert_allclose(trace.logit_lens()[-1], forward.logits[n], atol=1e-9)
        np.testing.assert_allclose(trace.activations, forward.activations()[n])
        assert not trace.writes[list(net.silenced)].any()


def test_the_traced_attention_is_the_one_that_was_used():
    net, heads = network(**PUBLISHED, context=6), {}
    trace = (
        replace(net, hook=lambda site, layer, x: heads.setdefault((site, layer), x)).forward(BATCH.take([1])).trace(2)
    )
    normal = heads["stream", 1][: len(trace.features)]
    normal = net.weights["layer2_attention_norm"] * normal / np.sqrt(np.mean(normal**2, axis=1, keepdims=True) + 1e-6)
    values = (normal @ net.weights["layer2_value"] + net.weights["layer2_value_bias"])[:, 6:]
    pattern = trace.layers[1].pattern(3)
    np.testing.assert_allclose(pattern @ values, heads["heads", 1][: len(pattern), 3])
    np.testing.assert_allclose(pattern[-1], trace.attention[1, 3])
    assert [feature.origin for feature in trace.features] == ["question"] * BATCH.prompts.lengths[1] + ["reply"] * 2


def test_carrying_the_stream_over_from_another_prompt_carries_its_prediction():
    net, kept = network(), {}
    one, other = BATCH.take([2]), BATCH.take([3])
    expected = replace(net, hook=lambda site, layer, x: kept.setdefault((site, layer), x)).forward(one).logits
    patched = replace(net, hook=lambda site, layer, x: kept[site, layer] if (site, layer) == ("stream", 1) else x)
    np.testing.assert_allclose(patched.forward(other).logits, expected)
    assert not np.allclose(net.forward(other).logits, expected)


def test_a_pass_too_large_to_keep_gives_the_same_gradients_and_trace(monkeypatch):
    net = network()
    kept = net.forward(BATCH)
    monkeypatch.setattr(stack, "KEPT_NUMBERS", 0)
    again = net.forward(BATCH)
    np.testing.assert_array_equal(again.trace(3).writes, kept.trace(3).writes)
    np.testing.assert_equal(again.backward(again.logits.copy()), kept.backward(kept.logits.copy()))
