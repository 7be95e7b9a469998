"""The files of a model's folder. Only JSON, a template and safetensors are ever read: no code and no pickle."""

from pathlib import Path, PureWindowsPath

import msgspec

from dani_model.messages import DaniError
from dani_model.storage.files import reason, shown
from dani_model.text import clean

CONFIG, GENERATION = "config.json", "generation_config.json"
TOKENIZER, TOKENIZER_CONFIG, SPECIAL_TOKENS = "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"
TEMPLATE = "chat_template.jinja"
WEIGHTS, SHARDS = "model.safetensors", "model.safetensors.index.json"
LARGEST_TEXT = 100_000_000  # bytes; the largest tokenizers are a third of that
LONGEST_NAME = 255  # bytes; a file system refuses even to look for a longer one


class _Shards(msgspec.Struct):
    weight_map: dict[str, str]


def read_text(file: Path) -> str:
    try:
        if file.stat().st_size > LARGEST_TEXT or not file.is_file():
            raise damaged(file, f"> {LARGEST_TEXT:,} B")
        return file.read_text("utf-8-sig")
    except FileNotFoundError as error:
        raise missing(file) from error
    except OSError as error:
        raise DaniError("Cannot read {file}: {reason}.", file=shown(file), reason=reason(error)) from error
    except UnicodeError as error:
        raise damaged(file, error) from error


def read_json[Parsed](file: Path, kind: type[Parsed], *, optional: bool = False) -> Parsed:
    try:
        return msgspec.json.decode("{}" if optional and not file.exists() else read_text(file), type=kind)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise damaged(file, error) from error


def weight_files(folder: Path) -> list[Path]:
    """One file, or the shards that the index lists. They may not be there."""
    if (folder / WEIGHTS).exists() or not (folder / SHARDS).exists():
        return [folder / WEIGHTS]
    names = sorted(set(read_json(folder / SHARDS, _Shards).weight_map.values()))
    for name in names:
        plain = PureWindowsPath(name).name == name and name.isprintable() and len(name.encode()) <= LONGEST_NAME
        if not (plain and name.endswith(".safetensors")):
            raise damaged(folder / SHARDS, name)
    return [folder / name for name in names]


def is_whole(folder: Path) -> bool:
    return all(file.exists() for file in (folder / CONFIG, folder / TOKENIZER, *weight_files(folder)))


def missing(file: Path) -> DaniError:
    if file.name == WEIGHTS:
        return no_safetensors(shown(file.parent))
    return DaniError("{folder} is not a whole model: it has no {file}.", folder=shown(file.parent), file=file.name)


def no_safetensors(name: str) -> DaniError:
    return DaniError(
        "{name} has no model.safetensors. Dani reads weights in no other format, as some can run code.", name=name
    )


def damaged(file: Path, cause: object) -> DaniError:
    return DaniError(
        "{file} is cut off or damaged ({cause}). Delete it, and download or copy it again.",
        file=shown(file),
        cause=clean(str(cause))[:120],
    )
