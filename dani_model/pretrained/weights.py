"""Published tensors as the GPT's weights, and back: other names, matrices transposed, and RoPE's pairs reordered."""

import json
import math
from collections import ChainMap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from dani_model.arrays import Floats
from dani_model.messages import DaniError
from dani_model.networks.gpt import Config
from dani_model.networks.layers import Weights
from dani_model.pretrained.files import damaged, missing, weight_files
from dani_model.text import clean
from dani_model.training.threads import side_by_side

_OUTSIDE = {"embedding": "model.embed_tokens.weight", "output_norm": "model.norm.weight", "output": "lm_head.weight"}
_IN_A_LAYER = {
    "attention_norm": "input_layernorm.weight",
    "query": "self_attn.q_proj.weight",
    "key": "self_attn.k_proj.weight",
    "value": "self_attn.v_proj.weight",
    "query_bias": "self_attn.q_proj.bias",
    "key_bias": "self_attn.k_proj.bias",
    "value_bias": "self_attn.v_proj.bias",
    "query_norm": "self_attn.q_norm.weight",
    "key_norm": "self_attn.k_norm.weight",
    "merge": "self_attn.o_proj.weight",
    "feed_forward_norm": "post_attention_layernorm.weight",
    "gate": "mlp.gate_proj.weight",
    "expand": "mlp.up_proj.weight",
    "contract": "mlp.down_proj.weight",
}
READERS = 3  # threads; most of the time goes on page faults
_STORED_AS = {"F32": "<f4", "BF16": "<u2", "F16": "<f2"}


class _Tensor(NamedTuple):
    file: Path
    offset: int
    kind: str
    shape: tuple[int, ...]

    def read(self) -> Floats:
        """In float32, which NumPy multiplies far quicker than 16 bits."""
        try:
            stored = np.fromfile(self.file, _STORED_AS[self.kind], math.prod(self.shape), offset=self.offset)
            stored = stored.reshape(self.shape)
        except (OSError, ValueError) as error:
            raise damaged(self.file, error) from error
        if self.kind == "BF16":  # the upper half of a float32. ml_dtypes knows it, but takes half a second to import.
            stored = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return stored.astype(np.float32, copy=False)


def read_weights(folder: Path, config: Config) -> Weights:
    tensors = {name: tensor for file in weight_files(folder) for name, tensor in _tensors(file).items()}
    _require_match(tensors, config)
    output, table = _OUTSIDE["output"], _OUTSIDE["embedding"]
    if config.tied and output in tensors and not np.array_equal(tensors[output].read(), tensors[table].read()):
        raise _mismatch(output)

    def read(name: str) -> Floats:
        weight = _reordered(name, tensors[_published_name(name)].read(), (2, config.head_size // 2))
        weight.flags.writeable = False
        return weight if name == "embedding" else weight.T

    def read_some(names: list[str]) -> Weights:
        return {name: read(name) for name in names}

    names = list(config.shapes())
    parts = ChainMap(*side_by_side(read_some, [names[first::READERS] for first in range(READERS)]))
    return {name: parts[name] for name in names}


def _tensors(file: Path) -> dict[str, _Tensor]:
    """A safetensors file is the length of a header, the header in JSON, and the tensors end to end."""
    if not file.is_file():
        raise missing(file)
    try:
        with safe_open(file, framework="numpy") as checked, file.open("rb") as raw:  # opening it checks the header
            header = json.loads(raw.read(int.from_bytes(raw.read(8), "little")))
            return {
                name: _Tensor(file, raw.tell() + each["data_offsets"][0], each["dtype"], tuple(each["shape"]))
                for name in checked.offset_keys()
                for each in [header[name]]
            }
    except (SafetensorError, OSError) as error:
        raise damaged(file, error) from error


def published_weights(weights: Weights, config: Config) -> dict[str, Floats]:
    return {
        _published_name(name): np.ascontiguousarray(
            _reordered(name, weight if name == "embedding" else weight.T, (config.head_size // 2, 2))
        )
        for name, weight in weights.items()
    }


def _published_name(name: str) -> str:
    layer, _, part = name.removeprefix("layer").partition("_")
    return _OUTSIDE.get(name) or f"model.layers.{int(layer) - 1}.{_IN_A_LAYER[part]}"


def _reordered(name: str, values: Floats, head: tuple[int, int]) -> Floats:
    """RoPE turns pairs of a head's numbers. Here a pair is two neighbours; there, one from each half of the head."""
    if "_query" not in name and "_key" not in name:
        return values
    return values.reshape(-1, *head, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def _require_match(found: dict[str, _Tensor], config: Config) -> None:
    """A tensor that the GPT has no place for would be left out of the arithmetic in silence."""
    shapes = {_published_name(n): shape if n == "embedding" else shape[::-1] for n, shape in config.shapes().items()}
    for name, tensor in found.items():
        if tensor.kind not in _STORED_AS:
            kinds = ", ".join(_STORED_AS)
            raise DaniError("This model's weights are {kind}. Dani reads {kinds}.", kind=tensor.kind, kinds=kinds)
        spare = name == _OUTSIDE["output"] or name.endswith("rotary_emb.inv_freq")  # a table that is worked out anyway
        if name not in shapes and not spare:
            raise _mismatch(name)
    for name, shape in shapes.items():
        if name not in found or found[name].shape != shape:
            raise _mismatch(name)


def _mismatch(name: str) -> DaniError:
    return DaniError("This model's weights do not match its config.json, at {name}.", name=clean(name)[:80])
