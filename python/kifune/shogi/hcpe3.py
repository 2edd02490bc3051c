"""The games of hcpe3 files, as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kifune.shogi.dlshogi import MOVE_LABEL_COUNT

__all__ = ["Hcpe3"]


@dataclass(frozen=True, eq=False)
class Hcpe3:
    """What `files.load(inputs, "hcpe3")` returns. Its length is that of `rows`."""

    games: NDArray[np.void]
    """For each game, its start, number of moves, result with flags, and opponent."""
    rows: NDArray[np.void]
    """An hcpe record for each move that has candidates, which `dlshogi.decode` takes."""
    game_indices: NDArray[np.int64]
    """For each row, its place in `games`."""
    offsets: NDArray[np.int64]
    """Row `i` has `candidates[offsets[i] : offsets[i + 1]]`."""
    candidates: NDArray[np.void]
    """With the fields `move16`, `visitNum` and `label`."""

    def __len__(self) -> int:
        return len(self.rows)

    def policy(self, index: ArrayLike | slice) -> NDArray[np.float32]:
        """For `rows[index]`, each label's share of the visits, on a further axis of 2,187.

        A row with no visits at all has only zeros.
        """
        chosen = index if isinstance(index, slice) else np.asarray(index)
        starts, ends = self.offsets[:-1][chosen], self.offsets[1:][chosen]
        counts = np.ravel(ends - starts)
        owners = np.repeat(np.arange(len(counts)), counts)
        shifts = np.ravel(starts) - (np.cumsum(counts) - counts)
        found = self.candidates[np.arange(len(owners)) + shifts[owners]]
        visits = np.where(found["label"] < 0, 0, found["visitNum"])
        totals = np.bincount(owners, visits, len(counts))
        shares = np.zeros((len(counts), MOVE_LABEL_COUNT), np.float32)
        np.add.at(shares, (owners, found["label"]), visits / np.maximum(totals, 1)[owners])
        return shares.reshape(*np.shape(starts), MOVE_LABEL_COUNT)
