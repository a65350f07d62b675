"""Weights and biases that someone has set by hand. Training goes on from what they chose."""

from .batch_norm import folded, norm_places, set_folded
from .config import Config
from .config.kinds import SettingError
from .network import Network


def set_by_hand(network: Network, config: Config, step: int) -> Network:
    """The network with the edits that the config makes after the given step."""
    edits = [edit[1:] for edit in config.hand if edit[0] == step]
    if not edits:
        return network
    for layer, source, node, _ in edits:
        inputs, nodes = network.weights[layer - 1].shape
        if source > inputs or node > nodes:  # Config cannot check this for a table
            raise SettingError("hand", f"names {layer}:{source}:{node}, which this network lacks")
    network = (network.unfolded or network).copy()
    weights, biases, places = [*network.weights], [*network.biases], norm_places(network.layers)
    for edit in edits:
        set_folded(weights, biases, places, network.averages, edit)
    return folded(network)
