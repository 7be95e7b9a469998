"""Finding a model by its name or folder, and fetching it from the Hugging Face Hub. No other file uses the network."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from dani_model.messages import DaniError, Note
from dani_model.pretrained import files
from dani_model.pretrained.config import read_config, require_family
from dani_model.pretrained.hardware import memory_for, require_memory, size
from dani_model.pretrained.offers import full_name, title
from dani_model.storage.files import full_path, reason, shown
from dani_model.text import clean

PATIENCE = 15  # seconds to wait for the Hub's first answer
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_SHARD = re.compile(r"model-[\w-]+\.safetensors", re.ASCII)
# The weights come last, so a folder that has them has all the rest.
_SMALL = (files.CONFIG, files.GENERATION, files.TOKENIZER_CONFIG, files.SPECIAL_TOKENS, files.TEMPLATE, files.TOKENIZER)
_QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_SYMLINKS_WARNING": "1",
    "HF_HUB_VERBOSITY": "error",  # it would write over the screen
    "HF_HUB_DISABLE_XET": "1",  # that way of downloading cannot be stopped from another thread
}


@dataclass(frozen=True)
class Quote:
    """What a download would take, to be agreed to before it starts."""

    name: str
    files: dict[str, int]  # bytes
    weights: int

    @property
    def total(self) -> int:
        return sum(self.files.values())

    @property
    def note(self) -> Note:
        return Note(
            "{name} is a download of {size} from Hugging Face, and needs about {memory} of memory. "
            "After that it works offline.",
            name=title(self.name),
            size=size(self.total),
            memory=size(memory_for(self.weights)),
        )


def source_of(given: str | Path) -> str:
    """A folder's full path, or a name on the Hub. A folder wins."""
    path, name = full_path(given), full_name(str(given))
    if str(given).strip() and os.path.isdir(path):  # noqa: PTH112 - Path's own raises for a name too long
        return str(path)
    if isinstance(given, Path) or not _NAME.fullmatch(name) or os.path.lexists(path):
        raise DaniError(
            "{name} is neither a model's folder nor a name such as publisher/model.", name=clean(name)[:200]
        )
    return name


def folder_of(source: str) -> Path | None:
    """Where the model is, without asking the network. None if it is still to be downloaded."""
    if Path(source).is_absolute():
        return Path(source)
    # The cache's documented layout. Its own look-up would import the HTTP client, a fifth of the time to a first token.
    kept = cache() / f"models--{source.replace('/', '--')}"
    try:
        folder = kept / "snapshots" / (kept / "refs" / "main").read_text().strip()
        return folder if files.is_whole(folder) else None
    except (OSError, ValueError):
        return None


def quote(name: str) -> Quote:
    """Downloads nothing. Refuses a model that could not be kept or run, as far as the Hub's listing tells."""
    hub = _client()
    with _failures(name):
        listing = hub.model_info(name, files_metadata=True, timeout=PATIENCE)
        if kind := (listing.config or {}).get("model_type"):
            require_family(kind)
        sizes = {each.rfilename: each.size for each in listing.siblings or ()}
        shards = [files.WEIGHTS] if files.WEIGHTS in sizes else [files.SHARDS, *sorted(filter(_SHARD.fullmatch, sizes))]
        if shards[0] not in sizes:
            raise files.no_safetensors(name)
        for needed in {files.CONFIG, files.TOKENIZER} - sizes.keys():
            raise files.missing(Path(name, needed))
        wanted = {
            file: sizes[file] or hub.hf_hub_download(name, file, dry_run=True).file_size
            for file in (*_SMALL, *shards)
            if file in sizes
        }
    quoted = Quote(name, wanted, listing.safetensors.total if listing.safetensors else sum(wanted.values()) // 2)
    require_memory(title(name), quoted.weights)
    if quoted.total > shutil.disk_usage(next(filter(Path.exists, (cache(), *cache().parents)))).free:
        raise _disk_full(name)
    return quoted


def download(quoted: Quote, watch: Callable[[int], None]) -> Path:
    """`watch` is told the bytes so far, and may raise to cancel. Whole files are kept, and half of one is not."""
    done = 0
    for file, count in quoted.files.items():
        with _failures(quoted.name):
            path = Path(_client().hf_hub_download(quoted.name, file, tqdm_class=_Progress(watch, done).bar))
        watch(done := done + count)
        if file == files.CONFIG:
            require_memory(title(quoted.name), read_config(path.parent).size)
    return path.parent


def cache() -> Path:
    """Shared with every other program that uses the Hub."""
    return full_path(_client().constants.HF_HUB_CACHE)


@dataclass
class _Progress:
    """As much of a tqdm progress bar as the client uses."""

    watch: Callable[[int], None]
    done: int

    def bar(self, **_: Any) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, count: int) -> None:
        self.done += count
        self.watch(self.done)


def _client() -> ModuleType:
    for variable, value in _QUIET.items():  # they are read on import
        os.environ.setdefault(variable, value)
    import huggingface_hub.constants

    return huggingface_hub


def _disk_full(name: str) -> DaniError:
    return DaniError(
        "The disk has no room for {name} in {folder}. Free some space, and try again.",
        name=title(name),
        folder=shown(cache()),
    )


@contextmanager
def _failures(name: str) -> Iterator[None]:
    _client()
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        raise DaniError(
            "{name} is gated: its publisher asks you to sign in to Hugging Face and accept its terms first.", name=name
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise DaniError(
            "There is no folder {name}, and no public model of that name on Hugging Face.", name=name
        ) from error
    except errors.HfHubHTTPError as error:
        raise DaniError(
            "Hugging Face did not give {name} (error {code}). Check the name, or try again later.",
            name=name,
            code=str(error.response.status_code),
        ) from error
    except (OSError, httpx2.HTTPError, ValueError) as error:  # the last, for a Wi-Fi login page in place of JSON
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise _disk_full(name) from error
        if isinstance(error, OSError) and error.filename:
            raise DaniError("Cannot write {file}: {reason}.", file=shown(cache()), reason=reason(error)) from error
        raise DaniError(
            "{name} could not be downloaded: there is no connection to Hugging Face, or it broke. "
            "Check the network, and try again.",
            name=title(name),
        ) from error
