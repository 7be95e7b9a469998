"""A tiny model in the form that Hugging Face publishes, written without any of Dani's code."""

import json
import math
import zlib

import numpy as np
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

CHAT_ML = (
    "{% if messages[0].role != 'system' %}<|im_start|>system\nBe kind.<|im_end|>\n{% endif %}"
    "{% for each in messages %}<|im_start|>{{ each.role }}\n{{ each.content | trim }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
MERGES = [("e", "r"), ("Ġ", "P"), ("ĠP", "er"), ("ĠPer", "u"), ("u", "s"), ("us", "er"), ("Ċ", "Ċ")]
SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TOKENS = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, MERGES), *SPECIAL]
ARCHITECTURES = {"llama": "LlamaForCausalLM", "qwen2": "Qwen2ForCausalLM", "qwen3": "Qwen3ForCausalLM"}
SIZE, WIDTH, NEURONS, LAYERS, HEADS, KV_HEADS = len(TOKENS) + 6, 16, 24, 2, 4, 2


def tensors(family, tied):
    head = 8 if family == "qwen3" else WIDTH // HEADS
    rows = {"q": HEADS * head, "k": KV_HEADS * head, "v": KV_HEADS * head}
    layer = {
        "input_layernorm.weight": (WIDTH,),
        "post_attention_layernorm.weight": (WIDTH,),
        **{f"self_attn.{name}_proj.weight": (count, WIDTH) for name, count in rows.items()},
        **{f"self_attn.{name}_proj.bias": (count,) for name, count in rows.items() if family == "qwen2"},
        **{f"self_attn.{name}_norm.weight": (head,) for name in "qk" if family == "qwen3"},
        "self_attn.o_proj.weight": (WIDTH, rows["q"]),
        "mlp.gate_proj.weight": (NEURONS, WIDTH),
        "mlp.up_proj.weight": (NEURONS, WIDTH),
        "mlp.down_proj.weight": (WIDTH, NEURONS),
    }
    shapes = {f"model.layers.{n}.{name}": shape for n in range(LAYERS) for name, shape in layer.items()}
    shapes |= {"model.embed_tokens.weight": (SIZE, WIDTH), "model.norm.weight": (WIDTH,)}
    shapes |= {} if tied else {"lm_head.weight": (SIZE, WIDTH)}
    # Sixty-fourths are exact in every type, and NumPy promises that RandomState never changes.
    return {
        name: np.random.RandomState(zlib.crc32(name.encode())).randint(-32, 33, shape) / 64 + ("norm" in name)
        for name, shape in shapes.items()
    }


def write_safetensors(file, values, kind="BF16"):
    header, data = {}, b""
    for name, tensor in values.items():
        stored = tensor.astype({"F16": "<f2", "I8": "i1"}.get(kind, "<f4")).ravel()
        raw = (stored.view("<u2")[1::2] if kind == "BF16" else stored).tobytes()
        header[name] = {"dtype": kind, "shape": tensor.shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    text = json.dumps({"__metadata__": {"format": "pt"}, **header}).encode()
    file.write_bytes(len(text).to_bytes(8, "little") + text + data)


def write_model(folder, family="llama", *, tied=True, kind="BF16", shards=1, template=CHAT_ML, **config):
    folder.mkdir(parents=True, exist_ok=True)
    values = tensors(family, tied)
    names, size = list(values), math.ceil(len(values) / shards)
    homes = {name: f"model-{1 + n // size:05}-of-{shards:05}.safetensors" for n, name in enumerate(names)}
    if shards == 1:
        write_safetensors(folder / "model.safetensors", values, kind)
    else:
        for home in set(homes.values()):
            write_safetensors(folder / home, {name: values[name] for name in names if homes[name] == home}, kind)
        (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": homes}))

    tokenizer = Tokenizer(models.BPE({token: id_ for id_, token in enumerate(TOKENS)}, MERGES))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.save(str(folder / "tokenizer.json"))
    described = {"eos_token": {"content": "<|im_end|>", "__type": "AddedToken"}, "chat_template": template}
    (folder / "tokenizer_config.json").write_text(json.dumps(described))
    plain = {
        "model_type": family,
        "architectures": [ARCHITECTURES.get(family)],
        "vocab_size": SIZE,
        "hidden_size": WIDTH,
        "intermediate_size": NEURONS,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        **({"head_dim": 8} if family == "qwen3" else {}),
        "max_position_embeddings": 160,
        "rms_norm_eps": 1e-3,
        "rope_theta": 500,
        "tie_word_embeddings": tied,
        "eos_token_id": [TOKENS.index("<|endoftext|>"), TOKENS.index("<|im_end|>")],
    }
    (folder / "config.json").write_text(json.dumps(plain | config))
    return folder
