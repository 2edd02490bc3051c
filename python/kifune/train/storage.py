"""Float checkpoints, and the quantised networks that the engine loads."""

import zlib
from pathlib import Path
from typing import TypeAlias

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from .convolutional import Convolutional
from .files import write_whole
from .model import CELL, POOL_SCALE, Model

Network: TypeAlias = Model | Convolutional

CHECKPOINT_FORMAT = "kifune-gomoku-checkpoint"
NETWORK_FORMAT = "kifune-gomoku-network"
CONVOLUTIONAL_FORMAT = "kifune-gomoku-convolutional"
"""The engine runs it in floats, so it is its own checkpoint."""
VERSION = "1"
ACTIVATION_UNIT = 256
WEIGHT_UNIT = 4096
WEIGHT_LIMIT = 32767 / WEIGHT_UNIT


def save_checkpoint(model: Network, path: Path) -> None:
    kind = CHECKPOINT_FORMAT if isinstance(model, Model) else CONVOLUTIONAL_FORMAT
    _write(path, kind, model.state_dict())


def load_checkpoint(path: Path) -> Network:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if metadata.get("format") not in (CHECKPOINT_FORMAT, CONVOLUTIONAL_FORMAT):
            raise ValueError("it is not a float checkpoint")
        if metadata.get("version") != VERSION:
            raise ValueError(f"it has version {metadata.get('version')}, not {VERSION}")
        if metadata.get("checksum") != checksum(tensors):
            raise ValueError("its checksum is wrong, so it is damaged")
        model = Model() if metadata["format"] == CHECKPOINT_FORMAT else _shaped_like(tensors)
        model.load_state_dict(tensors)
    except (KeyError, OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise ValueError(f"cannot load {path}: {error}") from error
    return model


def _shaped_like(tensors: dict[str, Tensor]) -> Convolutional:
    depth = sum(name.startswith("convolutions.") for name in tensors) // 2
    return Convolutional(len(tensors["point_biases"]), depth, len(tensors["white_bias"]))


def export_network(model: Network, path: Path) -> None:
    if isinstance(model, Convolutional):
        save_checkpoint(model, path)
        return
    tensors = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    tensors["local.weight"] *= POOL_SCALE
    tensors["first.weight"][:, :CELL] *= POOL_SCALE
    _write(path, NETWORK_FORMAT, {name: _quantise(name, tensors[name]) for name in tensors})


def _quantise(name: str, tensor: Tensor) -> Tensor:
    if name.endswith(".bias"):
        unit, kind = ACTIVATION_UNIT * WEIGHT_UNIT, torch.int32
    else:
        unit, kind = WEIGHT_UNIT if name.endswith(".weight") else ACTIVATION_UNIT, torch.int16
    scaled = (tensor.double() * unit).round()
    if not scaled.abs().max() <= torch.iinfo(kind).max:
        raise ValueError(f"{name} holds a value that is too large to quantise")
    return scaled.to(kind)


def checksum(tensors: dict[str, Tensor]) -> str:
    data = b"".join(tensors[name].cpu().numpy().tobytes() for name in sorted(tensors))
    return f"{zlib.crc32(data):08x}"


def _write(path: Path, kind: str, tensors: dict[str, Tensor]) -> None:
    metadata = {"format": kind, "version": VERSION, "checksum": checksum(tensors)}
    write_whole(path, save({name: t.cpu() for name, t in tensors.items()}, metadata))
