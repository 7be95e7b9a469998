"""A small transformer. Start at network.py, which puts the other files together.

Shapes: B exchanges, Q question tokens and N reply tokens in all, T = Q + N, C numbers in a token's vector (the width),
H heads of D = C / H numbers each, V outputs.
"""

from dani_model.networks.transformer.network import Transformer

__all__ = ["Transformer"]
