"""Weights and biases that someone has set by hand. Training goes on from what they chose."""

from .config import Config
from .config.kinds import SettingError
from .network import Network


def set_by_hand(network: Network, config: Config, step: int) -> Network:
    """The network with the edits that the config makes after so many steps."""
    edits = [edit[1:] for edit in config.hand if edit[0] == step]
    if edits:
        network = network.copy()
    for layer, source, node, value in edits:
        weights, biases = network.weights[layer - 1], network.biases[layer - 1]
        if source > weights.shape[0] or node > weights.shape[1]:  # only its file sizes a table
            raise SettingError("hand", f"names {layer}:{source}:{node}, which this network lacks")
        (weights[source - 1] if source else biases[0])[node - 1] = value
    return network
