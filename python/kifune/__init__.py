"""Board-game AI: see `kifune.gomoku`, `kifune.hex`, `kifune.shogi` and `kifune.train`."""

from ._native import __version__

__all__ = ["__version__"]
