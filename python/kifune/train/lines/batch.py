"""The positions that the line network learns from, streamed from their files."""

from dataclasses import dataclass

from torch import Tensor

from kifune._native import LineStream, Reading

from .. import stream
from ..data import Sources, Split
from ..targets import Targets


@dataclass(frozen=True)
class LineBatch(Targets):
    """`kifune_training::gomoku::samples::Batch`, which describes each array."""

    features: Tensor
    class_pairs: Tensor
    lines: Tensor
    classes: Tensor
    slots: Tensor
    threats: Tensor
    cell_counts: Tensor
    bare_points: Tensor
    situations: Tensor


def read(sources: Sources, reading: Reading) -> Split[LineBatch]:
    return stream.read_gomoku(sources, reading, LineStream, LineBatch)
