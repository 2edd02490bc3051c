"""Gomoku and Hex for reinforcement learning. `docs/environments.md` describes the arrays.

`Batch` needs only NumPy. The other two need `pip install "kifune[envs]"`.
"""

import importlib.util
from typing import TYPE_CHECKING, Unpack

from ._settings import Game, Options, SoloOptions
from .batch import Batch, Step

if TYPE_CHECKING:
    from .aec import TwoPlayerEnv
    from .gym import SoloEnv

__all__ = ["Batch", "Step", "gymnasium", "pettingzoo"]


def pettingzoo(game: Game, **options: Unpack[Options]) -> "TwoPlayerEnv":
    """A PettingZoo environment in which "player_0" opens and "player_1" answers."""
    _require("pettingzoo")
    from .aec import TwoPlayerEnv

    return TwoPlayerEnv(game, **options)


def gymnasium(game: Game, **options: Unpack[SoloOptions]) -> "SoloEnv":
    """A Gymnasium environment against the engine at `level`, or against an `opponent` function."""
    _require("gymnasium")
    from .gym import make

    return make(game, **options)


def _require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        message = f'this environment needs {package}: pip install "kifune[envs]"'
        raise ModuleNotFoundError(message, name=package)
