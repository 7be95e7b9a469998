"""Dani from Python: the same jobs as the command line, on objects in memory."""

from dani_model.api.model import Model, load, train
from dani_model.api.pretrained import Pretrained, load_pretrained

__all__ = ["Model", "Pretrained", "load", "load_pretrained", "train"]
