"""Shogi boards and training data.

`core`, `types`, `numpy`, `policy`, `initial_positions` and `svg` have the names of rsshogi's modules
and of what is in them. `records` reads KIF, KI2 and CSA, `files` works on whole files, and `dlshogi`
makes a network's inputs and targets.
"""

from kifune.shogi import core, dlshogi, files, initial_positions, numpy, policy, records, svg, types

__all__ = [
    "core",
    "dlshogi",
    "files",
    "initial_positions",
    "numpy",
    "policy",
    "records",
    "svg",
    "types",
]
