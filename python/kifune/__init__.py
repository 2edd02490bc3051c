"""Board-game AI: see the modules `gomoku`, `hex`, `records`, `shogi` and `train`."""

from ._native import __version__

__all__ = ["__version__"]
