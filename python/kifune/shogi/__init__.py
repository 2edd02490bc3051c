"""Shogi boards and training data.

`core` has the board and the moves, and `numpy` the dtypes of packed records; both use rsshogi's
names. `records` reads KIF, KI2 and CSA, `files` works on whole files, and `dlshogi` makes a
network's inputs and targets.
"""

from kifune.shogi import core, dlshogi, files, numpy, records, types

__all__ = ["core", "dlshogi", "files", "numpy", "records", "types"]
