"""The inputs and targets of dlshogi's networks, for one record or a whole array."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from kifune.shogi import _native
from kifune.shogi._native import Board, make_input_features, make_move_label
from kifune.shogi._native import dlshogi_move_label as move_label

__all__ = [
    "ENTERING_KING_FEATURES2_NUM",
    "FEATURES1_NUM",
    "FEATURES2_NUM",
    "MOVE_LABEL_COUNT",
    "Batch",
    "decode",
    "input_features",
    "make_input_features",
    "make_move_label",
    "move_label",
]

FEATURES1_NUM = 62
FEATURES2_NUM = 57
ENTERING_KING_FEATURES2_NUM = 119
MOVE_LABEL_COUNT = 2187

_Features: TypeAlias = tuple[NDArray[Any], NDArray[Any]]
_Records: TypeAlias = NDArray[np.void] | np.void | Sequence[np.void]


class Batch(NamedTuple):
    """One row for each record, seen by its side to move. One record alone has no such axis."""

    features1: NDArray[Any]
    features2: NDArray[Any]
    labels: NDArray[np.int64]
    """-1 where a record has no move."""
    results: NDArray[np.float32]
    """1 for a win, 0.5 for a draw and 0 for a loss."""
    values: NDArray[np.float32]
    """The eval as a chance of winning."""


def decode(
    records: _Records,
    *,
    out: _Features | None = None,
    dtype: DTypeLike = np.float32,
    entering_king: bool = False,
    threads: int = 1,
) -> Batch:
    """Features and targets of hcpe or psv records: an array, one item `data[i]`, or a list of items.

    `dtype` is float32 or uint8. `out` gives two arrays to fill instead of new ones, which is
    quicker. A bad record raises ValueError with its index, before anything is written.
    """
    records = _as_array(records)
    out = _outputs(records, out, dtype, entering_king, threads)
    labels, results, values = _native.fill_features(records, out, True, entering_king, threads)
    shape = records.shape
    return Batch(*out, labels.reshape(shape), results.reshape(shape), values.reshape(shape))


def input_features(
    positions: Board | _Records,
    *,
    out: _Features | None = None,
    dtype: DTypeLike = np.float32,
    entering_king: bool = False,
    threads: int = 1,
) -> _Features:
    """As `decode`, but only the features: of a board, or of any array with packed positions."""
    source = positions if isinstance(positions, Board) else _as_array(positions)
    out = _outputs(source, out, dtype, entering_king, threads)
    _native.fill_features(source, out, False, entering_king, threads)
    return out


def _as_array(records: _Records) -> NDArray[np.void]:
    if isinstance(records, np.ndarray | np.void | list | tuple):
        return np.asarray(records)
    raise TypeError(f"needed records from a NumPy array, not {type(records).__name__}")


def _outputs(
    source: object, out: _Features | None, dtype: DTypeLike, entering_king: bool, threads: int
) -> _Features:
    if threads < 1:
        raise ValueError("threads must be at least 1")
    if out is not None:
        return out
    if np.dtype(dtype) not in (np.float32, np.uint8):
        raise TypeError(f"features are float32 or uint8, not {np.dtype(dtype)}")
    # An array of plain numbers is about to be refused, and must not cost 38 KB for each of them.
    shape = source.shape if isinstance(source, np.ndarray) and source.dtype.names else ()
    flags = ENTERING_KING_FEATURES2_NUM if entering_king else FEATURES2_NUM
    return np.empty((*shape, FEATURES1_NUM, 9, 9), dtype), np.empty((*shape, flags, 9, 9), dtype)
