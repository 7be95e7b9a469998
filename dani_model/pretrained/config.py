"""config.json as the settings of Dani's GPT, and back. What the GPT would compute wrongly is refused by name."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from dani_model.messages import DaniError
from dani_model.networks.gpt import Config
from dani_model.pretrained.files import CONFIG, damaged, read_json
from dani_model.text import clean

FAMILIES = {"llama": "LlamaForCausalLM", "qwen2": "Qwen2ForCausalLM", "qwen3": "Qwen3ForCausalLM"}

# Each of these changes the arithmetic. Beside it, the values that leave it as the GPT has it; so does its absence.
_PLAIN: dict[str, tuple[object, ...]] = {
    "hidden_act": ("silu", "swish"),
    "attention_bias": (False,),
    "mlp_bias": (False,),
    "use_sliding_window": (False,),
    "rope_interleaved": (False,),
    "rope_type": ("default",),
    "type": ("default",),  # the older name of rope_type
    "partial_rotary_factor": (1,),
    "is_causal": (True,),
    "quantization_config": (),
    "auto_map": (),  # the model has code of its own
}

type _Count = Annotated[int, msgspec.Meta(ge=1, le=10_000_000)]
type _Positive = Annotated[float, msgspec.Meta(gt=0)]


class _Published(msgspec.Struct):
    """The defaults are those of `transformers`."""

    vocab_size: _Count
    hidden_size: _Count
    intermediate_size: _Count
    num_hidden_layers: Annotated[int, msgspec.Meta(ge=1, le=1000)]
    num_attention_heads: _Count
    num_key_value_heads: _Count | None = None
    head_dim: _Count | None = None
    max_position_embeddings: _Count = 2048
    rms_norm_eps: _Positive = 1e-6
    rope_theta: _Positive = 10_000.0
    tie_word_embeddings: bool = False
    layer_types: list[str] | None = None


def read_config(folder: Path) -> Config:
    given = read_json(folder / CONFIG, dict[str, Any])
    family = require_family(given.get("model_type"))
    rope = given.get("rope_scaling") or given.get("rope_parameters") or {}
    try:
        given |= {name: value for name, value in msgspec.convert(rope, dict[str, Any]).items() if value is not None}
        sizes = msgspec.convert(given, _Published)
    except msgspec.ValidationError as error:
        raise damaged(folder / CONFIG, error) from error

    for name, plain in (*_PLAIN.items(), ("architectures", ([FAMILIES[family]],))):
        if given.get(name) not in (None, *plain) and (family, name) != ("qwen2", "attention_bias"):
            raise _unsupported("rope_scaling" if name.endswith("type") else name, given[name])
    for kind in set(sizes.layer_types or ()) - {"full_attention"}:
        raise _unsupported("layer_types", kind)
    heads = sizes.num_attention_heads
    head_size = sizes.head_dim or (128 if family == "qwen3" else sizes.hidden_size // heads)
    if heads % (sizes.num_key_value_heads or heads):
        raise _unsupported("num_key_value_heads", sizes.num_key_value_heads)
    if head_size % 2 or not head_size:
        raise _unsupported("head_dim", head_size)
    return Config(
        vocabulary=sizes.vocab_size,
        context=sizes.max_position_embeddings,
        layers=sizes.num_hidden_layers,
        width=sizes.hidden_size,
        heads=heads,
        kv_heads=sizes.num_key_value_heads or heads,
        head_size=head_size,
        neurons=sizes.intermediate_size,
        rope_theta=sizes.rope_theta,
        norm_epsilon=sizes.rms_norm_eps,
        qk_norm=family == "qwen3",
        qkv_bias=family == "qwen2",
        tied=sizes.tie_word_embeddings,
    )


def require_family(model_type: object) -> str:
    if not isinstance(model_type, str) or model_type not in FAMILIES:
        raise DaniError(
            "This model's type is {kind}. Dani's GPT can run only these: {families}.",
            kind=_shown(model_type),
            families=", ".join(FAMILIES),
        )
    return model_type


def published_config(config: Config) -> dict[str, Any]:
    """Of a GPT trained here, whose layer is Qwen3's."""
    sizes = _Published(
        vocab_size=config.vocabulary,
        hidden_size=config.width,
        intermediate_size=config.neurons,
        num_hidden_layers=config.layers,
        num_attention_heads=config.heads,
        num_key_value_heads=config.kv_heads,
        head_dim=config.head_size,
        max_position_embeddings=config.context,
        rms_norm_eps=config.norm_epsilon,
        rope_theta=config.rope_theta,
        tie_word_embeddings=config.tied,
    )
    named = {"model_type": "qwen3", "architectures": [FAMILIES["qwen3"]], "hidden_act": "silu", "dtype": "float32"}
    return named | {name: value for name, value in msgspec.structs.asdict(sizes).items() if value is not None}


def _unsupported(name: str, value: object) -> DaniError:
    return DaniError(
        "This model has {setting} = {value}, which Dani's GPT would compute wrongly.", setting=name, value=_shown(value)
    )


def _shown(value: object) -> str:
    return clean(json.dumps(value))[:60]
