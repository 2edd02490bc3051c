"""Self-play shards and game files as batches of tensors."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from kifune._native import Samples, hex_lessons, load_games

from .hex_samples import HexBatch, HexSamples

NO_TARGET = -1
SYMMETRIES = 8
SUFFIXES = (".shard", ".sgf", ".psq", ".lib", ".txt")
"""The files that are taken from a folder."""


@dataclass(frozen=True)
class Batch:
    """The arrays of the engine's `training::lesson::Targets`, which describes each."""

    best: Tensor
    win_rates: Tensor
    results: Tensor
    value_weights: Tensor


@dataclass(frozen=True)
class LineBatch(Batch):
    """The engine's `training::samples::Batch`."""

    features: Tensor
    lines: Tensor
    regions: Tensor
    threats: Tensor
    multiplicities: Tensor
    situations: Tensor


@dataclass(frozen=True)
class PlaneBatch(Batch):
    """The engine's `training::planes::PlaneBatch`."""

    planes: Tensor
    legal: Tensor
    white_moves: Tensor


def files_of(sources: Sequence[Path]) -> list[Path]:
    paths: list[Path] = []
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source} does not exist")
        found = (path for path in sorted(source.rglob("*")) if path.suffix.lower() in SUFFIXES)
        paths += found if source.is_dir() else [source]
    return list(dict.fromkeys(path.resolve() for path in paths))


def load(
    sources: Sequence[Path], rule: str = "freestyle", size: int = 15, *, planes: bool = False
) -> tuple[Samples, Samples]:
    """The training and validation positions of files, and of the files in folders.

    `rule` and `size` are for files that name none; with `planes`, other sizes are left out. What
    is left out is named on stderr.
    """
    training, validation = (Samples(size if planes else None) for _ in range(2))

    def read(path: Path) -> None:
        if faults := load_games(path, rule, size, training, validation):
            _warn_left_out(f"{len(faults)} games of {path}, such as {faults[0]}")

    _read_each(sources, read)
    if len(training) == 0:
        raise ValueError("found no training positions: `kifune selfplay` writes *.shard files")
    return training, validation


def load_hex(sources: Sequence[Path]) -> tuple[HexSamples, HexSamples]:
    """As `load`, for the shards of Hex."""
    training, validation = HexSamples(), HexSamples()

    def read(path: Path) -> None:
        for is_held_out, arrays in hex_lessons(path):
            (validation if is_held_out else training).add(arrays)

    _read_each(sources, read)
    if len(training) == 0:
        raise ValueError("found no training positions: `loop --game hex` writes *.shard files")
    return training, validation


def _read_each(sources: Sequence[Path], read: Callable[[Path], None]) -> None:
    """One damaged file must not cost the others."""
    for path in tqdm(files_of(sources), "reading", unit="file", disable=None, leave=False):
        try:
            read(path)
        except ValueError as error:
            _warn_left_out(str(error))


def _warn_left_out(what: str) -> None:
    tqdm.write(f"warning: left out {what}", file=sys.stderr)


def batches(
    samples: Samples | HexSamples,
    order: Tensor,
    size: int,
    device: torch.device,
    symmetries: Tensor | None = None,
) -> Iterator[Batch | HexBatch]:
    """`symmetries` says how to turn or mirror each sample of `order`."""
    symmetries = torch.zeros_like(order) if symmetries is None else symmetries
    if isinstance(samples, HexSamples):
        yield from samples.batches(order, size, device, symmetries)
        return
    for start in range(0, len(order), size):
        arrays = samples.batch(order[start:][:size].tolist(), symmetries[start:][:size].tolist())
        kind = PlaneBatch if "planes" in arrays else LineBatch
        yield kind(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
