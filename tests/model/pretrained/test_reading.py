import json

import numpy as np
import pytest

from dani_model import DaniError, load_pretrained
from dani_model.data.sequences import Batch
from dani_model.pretrained import hardware, model
from tests.published import TOKENS, tensors, write_model, write_safetensors

# What `transformers` 5.27 gives for the first five tokens after IDS. The benchmark compares every logit.
IDS = list(range(3, 260, 13))
TRANSFORMERS = {
    ("llama", True): [-0.49989, 2.16333, -0.59739, -2.20099, 1.35479],
    ("qwen2", False): [-0.65772, 1.76351, 0.76727, 0.67044, 0.03043],
    ("qwen3", True): [2.52614, 0.22303, 0.58559, 2.07476, -1.55249],
}


def logits(folder):
    opened = load_pretrained(folder).language_model
    return opened.network.forward(Batch.of(opened.vocabulary, [[TOKENS[id_] for id_ in IDS]], [[0]])).logits[0]


def refusal(folder):
    with pytest.raises(DaniError) as caught:
        load_pretrained(folder)
    return str(caught.value)


@pytest.mark.parametrize(("family", "tied"), TRANSFORMERS)
@pytest.mark.parametrize(("kind", "shards"), [("BF16", 1), ("F16", 2), ("F32", 3)])
def test_each_family_gives_the_logits_of_transformers(tmp_path, family, tied, kind, shards):
    found = logits(write_model(tmp_path, family, tied=tied, kind=kind, shards=shards))
    assert found[:5] == pytest.approx(TRANSFORMERS[family, tied], abs=1e-4)


def test_the_newer_way_to_write_rope_means_the_same(tmp_path):
    folder = write_model(tmp_path, rope_theta=3, rope_parameters={"rope_type": "default", "rope_theta": 500})
    assert logits(folder)[:5] == pytest.approx(TRANSFORMERS["llama", True], abs=1e-4)


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"model_type": "gpt2"}, "gpt2"),
        ({"rope_scaling": {"rope_type": "yarn", "factor": 4}}, "yarn"),
        ({"rope_scaling": {"type": "linear", "factor": 4}}, "rope_scaling"),
        ({"rope_parameters": {"rope_type": "default", "partial_rotary_factor": 0.5}}, "partial_rotary_factor"),
        ({"hidden_act": "gelu"}, "hidden_act"),
        ({"attention_bias": True}, "attention_bias"),
        ({"mlp_bias": True}, "mlp_bias"),
        ({"use_sliding_window": True}, "use_sliding_window"),
        ({"layer_types": ["full_attention", "sliding_attention"]}, "sliding_attention"),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"auto_map": {"AutoModelForCausalLM": "own.Model"}}, "auto_map"),
        ({"architectures": ["LlamaForSequenceClassification"]}, "architectures"),
        ({"num_key_value_heads": 3}, "num_key_value_heads"),
        ({"hidden_size": "wide"}, "hidden_size"),
        ({"num_hidden_layers": 1}, "model.layers.1"),
        ({"intermediate_size": 25}, "gate_proj"),
        ({"tie_word_embeddings": False}, "lm_head"),
        ({"vocab_size": 10}, "more tokens"),
    ],
)
def test_what_would_be_computed_wrongly_is_refused_by_name(tmp_path, config, named):
    assert named in refusal(write_model(tmp_path, **config))


def test_weights_that_the_gpt_has_no_place_for_are_refused(tmp_path):
    assert "lm_head" in refusal(write_model(tmp_path, tied=False, tie_word_embeddings=True))
    assert "I8" in refusal(write_model(tmp_path, kind="I8"))
    write_safetensors(tmp_path / "model.safetensors", tensors("qwen2", True))
    assert "bias" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"])
@pytest.mark.parametrize("kept", [0, 5, -3])
def test_a_cut_off_file_is_named(tmp_path, name, kept):
    file = write_model(tmp_path) / name
    file.write_bytes(file.read_bytes()[:kept])
    assert f"{name} is cut off" in refusal(tmp_path)


def test_a_missing_shard_is_named_and_none_is_read_from_outside_the_folder(tmp_path):
    (write_model(tmp_path, shards=2) / "model-00002-of-00002.safetensors").unlink()
    assert "no model-00002" in refusal(tmp_path)
    for name in ("../b", "b" * 300):
        (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": {"a": f"{name}.safetensors"}}))
        assert "index.json is cut off or damaged" in refusal(tmp_path)


def test_pickled_weights_are_not_read(tmp_path):
    (write_model(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    assert "can run code" in refusal(tmp_path)


def test_a_model_too_large_for_the_memory_is_refused_before_a_weight_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "free_memory", lambda: 2_000_000_000)
    monkeypatch.setattr(model, "read_weights", None)
    assert "(2.0 GB free)" in refusal(write_model(tmp_path, hidden_size=4096, intermediate_size=100_000))


def test_without_the_libraries_one_line_says_how_to_get_them(tmp_path, monkeypatch):
    monkeypatch.setattr("dani_model.pretrained.find_spec", lambda name: name != "tokenizers")
    assert 'pip install -e ".[pretrained]"' in refusal(tmp_path)


def test_the_weights_cannot_be_written_to(tmp_path):
    weights = load_pretrained(write_model(tmp_path)).language_model.network.weights.values()
    assert all(each.dtype == np.float32 and not each.flags.writeable for each in weights)
