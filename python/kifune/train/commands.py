"""From parsed arguments to work. Each command returns its result as JSON and as a sentence."""

import os
from argparse import Namespace
from typing import Any

import torch

from . import loop, storage, tasks, training, tutorial
from .convolutional import Convolutional
from .fit import Settings
from .hex_model import HexModel
from .model import Model
from .stages import Stages
from .storage import Network
from .workers import LocalWorkers, RayWorkers

DEFAULT_SIZE, DEFAULT_DEPTH, DEFAULT_WIDTH = 15, 4, 32
HEX_SIZE, HEX_BLOCKS, HEX_WIDTH, LARGEST_HEX_SIZE = 11, 8, 64, 19
DEFAULT_NODES = {"alphabeta": 3000, "mcts": 100, "network": 32}


def run(arguments: Namespace) -> tuple[dict[str, Any], str]:
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    return {"fit": _fit, "loop": _loop, "tutorial": _tutorial}[arguments.command](arguments)


def _fit(arguments: Namespace) -> tuple[dict[str, Any], str]:
    settings, output = _settings(arguments), arguments.output
    model, sizes = _network(arguments, [arguments.size] if arguments.size else [])
    job = training.Job(arguments.data, output, settings, arguments.rule, sizes[0])
    history = training.train(model, job)
    network, checkpoint = output / training.NETWORK, output / training.CHECKPOINT
    report = {"network": str(network), "checkpoint": str(checkpoint), **history[-1]}
    return report, f"wrote {network}, {checkpoint} and {output / training.CURVES}"


def _loop(arguments: Namespace) -> tuple[dict[str, Any], str]:
    start, sizes = _network(arguments, arguments.size or [])
    search = arguments.search or ("mcts" if isinstance(start, Convolutional) else "alphabeta")
    rules = arguments.rule or ["freestyle"]
    if isinstance(start, HexModel):
        if arguments.rule or arguments.search:
            raise ValueError("--rule and --search are for gomoku")
        rules, search = [tasks.HEX], "network"
    if arguments.gate_games % 2:
        raise ValueError("--gate-games must be even: games are played in pairs")
    nodes = arguments.nodes or DEFAULT_NODES[search]
    recipe = loop.Recipe(
        games=[tasks.Game(rule, size, search, nodes) for size in sizes for rule in rules],
        game_count=arguments.games,
        shard_games=arguments.shard_games,
        window=arguments.window,
        gate_games=arguments.gate_games,
        gate_nodes=arguments.gate_nodes or nodes,
        promote_at=arguments.promote_at,
        settings=_settings(arguments),
    )
    results = loop.run(arguments.output, start, recipe, arguments.generations, _stages(arguments))
    best, plot = arguments.output / loop.BEST / training.NETWORK, arguments.output / loop.ELO_PLOT
    sentence = f"the best network is {best}" + (f"; see {plot}" if recipe.gate_games else "")
    return {"network": str(best), "generations": results}, sentence


def _tutorial(arguments: Namespace) -> tuple[dict[str, Any], str]:
    report = tutorial.run(arguments.output, _stages(arguments), _device(arguments.device))
    return report, f"the policies before and after are in {report['heat_maps']}"


def _network(arguments: Namespace, sizes: list[int]) -> tuple[Network, list[int]]:
    """The network to start from, and the board sizes to use it on."""
    has_shape = arguments.depth or arguments.width
    torch.manual_seed(arguments.seed)
    if arguments.start and (arguments.kind or has_shape):
        raise ValueError("--start fixes the network: leave out --kind, --depth and --width")
    if arguments.game == "hex" and arguments.kind:
        raise ValueError("--kind is for gomoku")
    if arguments.start:
        model = storage.load_checkpoint(arguments.start)
        if arguments.game and (arguments.game == "hex") != isinstance(model, HexModel):
            raise ValueError(f"{arguments.start} is not a network for {arguments.game}")
    elif arguments.game == "hex":
        model = HexModel(arguments.depth or HEX_BLOCKS, arguments.width or HEX_WIDTH)
    elif arguments.kind == "convolutional":
        depth, width = arguments.depth or DEFAULT_DEPTH, arguments.width or DEFAULT_WIDTH
        model = Convolutional(sizes[0] if sizes else DEFAULT_SIZE, depth, width)
    elif has_shape:
        raise ValueError("--depth and --width need --kind convolutional")
    else:
        model = Model()
    if isinstance(model, Model):
        return model, sizes or [DEFAULT_SIZE]
    if isinstance(model, HexModel):
        if any(size > LARGEST_HEX_SIZE for size in sizes):
            raise ValueError(f"Hex takes a --size of up to {LARGEST_HEX_SIZE}")
        return model, sizes or [HEX_SIZE]
    if any(size != model.size for size in sizes):
        raise ValueError(f"this convolutional network serves only --size {model.size}")
    return model, [model.size]


def _settings(arguments: Namespace) -> Settings:
    device, rate = _device(arguments.device), arguments.learning_rate
    return Settings(arguments.epochs, arguments.batch_size, rate, device, arguments.seed)


def _stages(arguments: Namespace) -> Stages:
    found = tasks.find_program(arguments.program)
    # A bare name is left for each node of a cluster to find on its own PATH.
    program = str(found) if os.path.dirname(arguments.program) else arguments.program
    workers = RayWorkers(arguments.ray) if arguments.ray else LocalWorkers(arguments.workers)
    return Stages(program, workers, arguments.device)


def _device(name: str | None) -> torch.device:
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(f"cannot use the device {name!r}: {error}") from error
