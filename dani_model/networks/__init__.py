"""The two networks, the layers that they share, and the protocol that both meet."""

from dani_model.networks.classic import Classic
from dani_model.networks.protocol import Network


def network_class(model: str) -> type[Network]:
    if model == "classic":
        return Classic
    from dani_model.networks.transformer import Transformer  # the classic network starts sooner without it

    return Transformer
