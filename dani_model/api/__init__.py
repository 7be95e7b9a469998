"""Dani from Python: the same jobs as the command line, on objects in memory."""

from dani_model.api.model import Model, load, train

__all__ = ["Model", "load", "train"]
