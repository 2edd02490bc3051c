"""The moves of a batch that get a closer look."""

from dataclasses import dataclass

from torch import Tensor

from kifune import _native

from ..stream import flat, tensors
from .batch import LineBatch


@dataclass(frozen=True)
class Likeliest:
    """`kifune_training::gomoku::reranking::Likeliest`, which describes each array."""

    places: Tensor
    logits: Tensor
    products: Tensor
    rows: Tensor
    starts: Tensor

    @classmethod
    def of(cls, batch: LineBatch, logits: Tensor) -> "Likeliest":
        """`logits` has one for each cell."""
        given = logits, batch.classes, batch.slots, batch.threats
        arrays = _native.likeliest(flat(*given, batch.cell_counts, batch.situations))
        return cls(**tensors(arrays, logits.device))
