"""Choosing among the kinds of network, however many there are."""

from dani_model.messages import DaniError
from dani_model.registry import NETWORKS
from dani_model.text import fold
from dani_tui.strings.names import name


def network_named(typed: str, current: str) -> str:
    """By its own name or the one on screen; with nothing typed, the one that comes after the current."""
    networks = list(NETWORKS)
    if not typed:
        return networks[(networks.index(current) + 1) % len(networks) if current in networks else 0]
    for network in networks:
        if fold(typed) in (network, fold(name(network))):
            return network
    raise DaniError("{name} must be one of: {words}.", name=name("model"), words=", ".join(map(name, networks)))
