"""Dani's GPT as a folder that `transformers` loads with no code of ours."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import safetensors.numpy
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, pre_tokenizers, processors

from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.gpt import GPT
from dani_model.pretrained import files
from dani_model.pretrained.config import published_config
from dani_model.pretrained.weights import published_weights
from dani_model.storage.files import atomically, require_writable, writing
from dani_model.tokenizers.bpe import WORD, BytePairs
from dani_model.tokenizers.templates import ROLE_TOKENS
from dani_model.tokenizers.vocabulary import CONTROL_TOKENS, END, START, UNKNOWN

_WRITTEN = (files.CONFIG, files.GENERATION, files.TOKENIZER, files.TOKENIZER_CONFIG, files.TEMPLATE, files.WEIGHTS)
_TEMPLATE = (
    "{% for message in messages %}<{{ message.role }}>{{ message.content }}"
    "{% if message.role == 'assistant' %}{{ eos_token }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<assistant>{% endif %}"
)


def require_free(folder: Path, replace: bool) -> None:
    """Other files in the folder are left alone."""
    for name in _WRITTEN:
        require_writable(folder / name, replace)


def export(model: LanguageModel, folder: Path, *, replace: bool = False) -> None:
    """The weights, the tokenizer and the chat template. The training data is not among them."""
    network, tokenizer = model.network, model.tokenizer
    if not isinstance(network, GPT):
        raise DaniError("Only the GPT can be written for Hugging Face. Choose that network.", remedy="model")
    if not isinstance(tokenizer, BytePairs):
        raise DaniError("Only a GPT on BPE tokens can be written for Hugging Face. Train it on those.", remedy="tokens")
    if network.config.head_size % 2:
        raise DaniError("Hugging Face needs an even number of values in each head. Change the width.", remedy="width")
    require_free(folder, replace)

    ends = {"bos_token_id": START, "eos_token_id": END, "pad_token_id": END}
    described = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_input_names": ["input_ids", "attention_mask"],
        "model_max_length": network.config.context,
        "clean_up_tokenization_spaces": False,
        "unk_token": CONTROL_TOKENS[UNKNOWN],
        **{name.removesuffix("_id"): CONTROL_TOKENS[id_] for name, id_ in ends.items()},
    }
    contents = {
        files.WEIGHTS: safetensors.numpy.save(published_weights(network.weights, network.config), {"format": "pt"}),
        files.TOKENIZER: _tokenizer(model, tokenizer).to_str().encode(),
        files.TOKENIZER_CONFIG: _json(described),
        **({} if model.continues else {files.TEMPLATE: _TEMPLATE.encode()}),
        files.GENERATION: _json({**ends, "max_new_tokens": model.length_cap}),
        files.CONFIG: _json(published_config(network.config) | ends),
    }
    # All are written before any takes its place, so a full disk costs nothing. config.json goes first and returns
    # last, so a folder caught between two models opens as neither.
    with ExitStack() as written:
        for name, content in reversed(contents.items()):
            file = written.enter_context(atomically(folder / name))
            file.write(content)
            file.flush()
        with writing(folder):
            (folder / files.CONFIG).resolve().unlink(missing_ok=True)
            if model.continues:  # an earlier export's template would make it a chat model
                (folder / files.TEMPLATE).unlink(missing_ok=True)


def _tokenizer(model: LanguageModel, byte_pairs: BytePairs) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(model.vocabulary.ids, list(byte_pairs.merges)))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(WORD), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([AddedToken(each, special=True) for each in (*CONTROL_TOKENS, *ROLE_TOKENS.values())])
    if model.continues:
        opening = model.template.opening
        tokenizer.post_processor = processors.TemplateProcessing(
            single=[*opening, "$A"], special_tokens=[(token, model.vocabulary.ids[token]) for token in opening]
        )
    return tokenizer


def _json(value: dict[str, Any]) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"
