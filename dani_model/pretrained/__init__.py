"""Published weights in Dani's own GPT, and Dani's GPT in the form that they are published in."""

from importlib.util import find_spec

from dani_model.messages import DaniError

_LIBRARIES = ("huggingface_hub", "psutil", "safetensors", "tokenizers")


def require_libraries() -> None:
    """Before any module of this package is imported, but for `offers`."""
    if not all(map(find_spec, _LIBRARIES)):
        raise DaniError(
            'Published models need more libraries. Install Dani with that extra: pip install -e ".[pretrained]"'
        )
