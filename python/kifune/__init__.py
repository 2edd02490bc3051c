"""Board-game AI: see `gomoku`, `hex`, `envs`, `mcts`, `play`, `records`, `shogi` and `train`."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._native import __version__

__all__ = ["__version__", "ask"]


def ask(
    request: Mapping[str, object],
    *,
    stop: threading.Event | None = None,
    progress: Callable[[dict[str, Any]], object] | None = None,
) -> dict[str, Any]:
    """Answers any question about either game. It takes and gives the JSON of the HTTP API."""
    return _native.ask(request, stop, progress)
