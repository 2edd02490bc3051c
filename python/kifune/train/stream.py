"""Positions that Rust streams from their files, shuffled, in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import torch
from numpy.typing import NDArray

from kifune._native import Reading

from .data import Sources, Split, warn_left_out

_Batch = TypeVar("_Batch")


class Epoch(Protocol):
    def batch(self, size: int) -> dict[str, NDArray[Any]] | None: ...


Begin: TypeAlias = Callable[[list[Path], bool, int], Epoch]
"""From files, whether to give their held-out games or the others, and a seed."""


@dataclass
class Streamed(Generic[_Batch]):
    begin: Begin
    batch: Callable[..., _Batch]
    """Takes the arrays by their names."""
    held_out: bool
    paths: list[Path] = field(default_factory=list)
    count: int = 0

    def __len__(self) -> int:
        return self.count

    def batches(self, size: int, device: torch.device, seed: int) -> Iterator[_Batch]:
        epoch = self.begin(self.paths, self.held_out, seed % (1 << 64))
        while arrays := epoch.batch(size):
            yield self.batch(**tensors(arrays, device))


def tensors(arrays: dict[str, NDArray[Any]], device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def flat(*given: torch.Tensor) -> tuple[NDArray[Any], ...]:
    return tuple(tensor.detach().reshape(-1).cpu().numpy() for tensor in given)


def read(
    sources: Sources,
    count: Callable[[Path], list[int]],
    begin: Begin,
    batch: Callable[..., _Batch],
    writer: str,
) -> Split[_Batch]:
    """Only counts each file's positions to train on and to hold out. Each epoch reads it again."""
    parts = [Streamed(begin, batch, held_out) for held_out in (False, True)]

    def add(path: Path) -> None:
        if path not in sources.counts:
            sources.counts[path] = count(path)
        for part, positions in zip(parts, sources.counts[path], strict=True):
            part.paths += [path] if positions else []
            part.count += positions

    sources.read_each(add)
    if len(parts[0]) == 0:
        raise ValueError(f"found no training positions: `{writer}` writes *.shard files")
    return Split(*parts)


def read_gomoku(
    sources: Sources,
    reading: Reading,
    begin: Callable[[Reading, list[Path], bool, int], Epoch],
    batch: Callable[..., _Batch],
) -> Split[_Batch]:
    def count(path: Path) -> list[int]:
        counts, faults = reading.count(path)
        if faults:
            warn_left_out(f"{len(faults)} games of {path}, such as {faults[0]}")
        return counts

    return read(sources, count, partial(begin, reading), batch, "kifune selfplay")
