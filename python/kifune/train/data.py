"""Self-play shards as batches of tensors."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from kifune._native import Samples, load_shard

NO_TARGET = -1


@dataclass(frozen=True)
class Batch:
    """The arrays of the engine's `training::samples::Batch`, which describes each."""

    features: Tensor
    lines: Tensor
    regions: Tensor
    threats: Tensor
    multiplicities: Tensor
    situations: Tensor
    best: Tensor
    win_rates: Tensor
    results: Tensor


def load(sources: Sequence[Path]) -> tuple[Samples, Samples]:
    """The training and validation positions of shard files, and of the shards in folders.

    A damaged shard is named on stderr and left out.
    """
    paths: list[Path] = []
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source} does not exist")
        paths += sorted(source.rglob("*.shard")) if source.is_dir() else [source]
    training, validation = Samples(), Samples()
    distinct = dict.fromkeys(path.resolve() for path in paths)
    for path in tqdm(distinct, "reading", unit="shard", disable=None, leave=False):
        try:
            load_shard(path, training, validation)
        except ValueError as error:
            tqdm.write(f"warning: left out {error}", file=sys.stderr)
    if len(training) == 0:
        raise ValueError("found no training positions: `kifune selfplay` writes *.shard files")
    return training, validation


def batches(samples: Samples, order: Tensor, size: int, device: torch.device) -> Iterator[Batch]:
    for start in range(0, len(order), size):
        arrays = samples.batch(order[start : start + size].tolist())
        yield Batch(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
