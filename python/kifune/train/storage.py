"""Float checkpoints, and the quantised networks that the engine loads."""

import zlib
from pathlib import Path
from typing import TypeAlias

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from torch import Tensor

from .convolutional import Convolutional
from .files import write_whole
from .hex_model import HexModel
from .model import CELL, POOL_SCALE, Model

Network: TypeAlias = Model | Convolutional | HexModel

CHECKPOINT_FORMAT = "kifune-gomoku-checkpoint"
NETWORK_FORMAT = "kifune-gomoku-network"
CONVOLUTIONAL_FORMAT = "kifune-gomoku-convolutional"
"""The engine runs it in floats, so it is its own checkpoint."""
HEX_CHECKPOINT_FORMAT = "kifune-hex-checkpoint"
HEX_NETWORK_FORMAT = "kifune-hex-network"
CHECKPOINT_FORMATS: dict[type[Network], str] = {
    Model: CHECKPOINT_FORMAT,
    Convolutional: CONVOLUTIONAL_FORMAT,
    HexModel: HEX_CHECKPOINT_FORMAT,
}
VERSION = "1"
ACTIVATION_UNIT = 256
WEIGHT_UNIT = 4096
WEIGHT_LIMIT = 32767 / WEIGHT_UNIT


def save_checkpoint(model: Network, path: Path) -> None:
    _write(path, CHECKPOINT_FORMATS[type(model)], model.state_dict())


def load_checkpoint(path: Path) -> Network:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if metadata.get("format") not in CHECKPOINT_FORMATS.values():
            raise ValueError("it is not a float checkpoint")
        if metadata.get("version") != VERSION:
            raise ValueError(f"it has version {metadata.get('version')}, not {VERSION}")
        if metadata.get("checksum") != checksum(tensors):
            raise ValueError("its checksum is wrong, so it is damaged")
        model = _shaped_like(metadata["format"], tensors)
        model.load_state_dict(tensors)
    except (KeyError, OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise ValueError(f"cannot load {path}: {error}") from error
    return model


def load_hex_network(content: bytes) -> tuple[HexModel, str]:
    """The model that an exported network stands for, and its name."""
    tensors = load(content)
    model = HexModel.shaped_like(tensors)
    model.load_state_dict(
        {name: t if t.is_floating_point() else t / _unit(name) for name, t in tensors.items()}
    )
    return model, f"hex-{checksum(tensors)}"


def _shaped_like(kind: str, tensors: dict[str, Tensor]) -> Network:
    if kind == CHECKPOINT_FORMAT:
        return Model()
    if kind == HEX_CHECKPOINT_FORMAT:
        return HexModel.shaped_like(tensors)
    depth = sum(name.startswith("convolutions.") for name in tensors) // 2
    return Convolutional(len(tensors["point_biases"]), depth, len(tensors["white_bias"]))


def export_network(model: Network, path: Path) -> None:
    if isinstance(model, Convolutional):
        save_checkpoint(model, path)
        return
    tensors = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    if isinstance(model, HexModel):
        trunk = {
            n: _quantise(n, t) for n, t in tensors.items() if n.startswith(("first", "blocks"))
        }
        _write(path, HEX_NETWORK_FORMAT, tensors | trunk)
        return
    tensors["local.weight"] *= POOL_SCALE
    tensors["first.weight"][:, :CELL] *= POOL_SCALE
    _write(path, NETWORK_FORMAT, {name: _quantise(name, tensors[name]) for name in tensors})


def _unit(name: str) -> int:
    if name.endswith(".bias"):
        return ACTIVATION_UNIT * WEIGHT_UNIT
    return WEIGHT_UNIT if name.endswith(".weight") else ACTIVATION_UNIT


def _quantise(name: str, tensor: Tensor) -> Tensor:
    kind = torch.int32 if name.endswith(".bias") else torch.int16
    scaled = (tensor.double() * _unit(name)).round()
    if not scaled.abs().max() <= torch.iinfo(kind).max:
        raise ValueError(f"{name} holds a value that is too large to quantise")
    return scaled.to(kind)


def checksum(tensors: dict[str, Tensor]) -> str:
    data = b"".join(tensors[name].cpu().numpy().tobytes() for name in sorted(tensors))
    return f"{zlib.crc32(data):08x}"


def _write(path: Path, kind: str, tensors: dict[str, Tensor]) -> None:
    metadata = {"format": kind, "version": VERSION, "checksum": checksum(tensors)}
    write_whole(path, save({name: t.cpu() for name, t in tensors.items()}, metadata))
