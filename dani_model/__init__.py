"""A language model small enough to see whole, in NumPy. docs/python.md shows how to use it."""

from typing import TYPE_CHECKING, Any

from dani_model.data.readers import ReadOptions, read
from dani_model.messages import DaniError

if TYPE_CHECKING:
    from dani_model.api import Model, Pretrained, load, load_pretrained, train

__all__ = ["DaniError", "Model", "Pretrained", "ReadOptions", "load", "load_pretrained", "read", "train"]


def __getattr__(name: str) -> Any:
    """Imports NumPy only when a model is wanted, so that `dani --help` is instant."""
    if name not in __all__:
        raise AttributeError(name)
    from dani_model import api

    return getattr(api, name)
