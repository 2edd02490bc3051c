"""Hex self-play. Rust searches all the games of a shard in step, and PyTorch runs the network."""

import torch
from safetensors.torch import load

from ..runner import runner_for, selfplay_of
from ..storage import checksum, dequantise
from ..tasks import Game
from .model import HexNetwork

LARGEST_BATCH = 16_384


def selfplay(device: str | None, network: bytes, game: Game, seeds: range) -> bytes:
    """A shard. As a task of `tasks`, it takes bytes and gives bytes."""
    tensors = load(network)
    model = HexNetwork.shaped_like(tensors)
    model.load_state_dict({name: dequantise(name, tensor) for name, tensor in tensors.items()})
    place = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    play = selfplay_of(game, game.nodes, min(len(seeds), LARGEST_BATCH), seeds.start)
    games = play.play(runner_for(model, place), len(seeds))
    return games.shard(f"hex-{checksum(tensors)}")
