"""Float checkpoints, and the quantised networks that the engine loads."""

import os
import zlib
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from .model import CELL, POOL_SCALE, Model

CHECKPOINT_FORMAT = "kifune-gomoku-checkpoint"
NETWORK_FORMAT = "kifune-gomoku-network"
VERSION = "1"
ACTIVATION_UNIT = 256
WEIGHT_UNIT = 4096
WEIGHT_LIMIT = 32767 / WEIGHT_UNIT


def save_checkpoint(model: Model, path: Path) -> None:
    _write(path, CHECKPOINT_FORMAT, model.state_dict())


def load_checkpoint(path: Path) -> Model:
    model = Model()
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if metadata.get("format") != CHECKPOINT_FORMAT:
            raise ValueError("it is not a float checkpoint")
        if metadata.get("version") != VERSION:
            raise ValueError(f"it has version {metadata.get('version')}, not {VERSION}")
        if metadata.get("checksum") != _checksum(tensors):
            raise ValueError("its checksum is wrong, so it is damaged")
        model.load_state_dict(tensors)
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise ValueError(f"cannot load {path}: {error}") from error
    return model


def export_network(model: Model, path: Path) -> None:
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


def _checksum(tensors: dict[str, Tensor]) -> str:
    data = b"".join(tensors[name].cpu().numpy().tobytes() for name in sorted(tensors))
    return f"{zlib.crc32(data):08x}"


def _write(path: Path, kind: str, tensors: dict[str, Tensor]) -> None:
    metadata = {"format": kind, "version": VERSION, "checksum": _checksum(tensors)}
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(save({name: t.cpu() for name, t in tensors.items()}, metadata))
    os.replace(partial, path)
