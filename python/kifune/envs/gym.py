"""The Gymnasium environment, in which one player learns and the engine answers.

Importing this registers "kifune/Gomoku-v0" and "kifune/Hex-v0".
"""

import dataclasses
import math
from collections.abc import Callable
from typing import Any, SupportsIndex, Unpack, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import gomoku, hex
from .._questions import FULL_STRENGTH, count
from .._stones import Move
from ._episode import METADATA, Episode
from ._settings import Board, Game, Illegal, RenderMode, Size, SoloOptions, empty_board

IDS = {"gomoku": "kifune/Gomoku-v0", "hex": "kifune/Hex-v0"}
MEMORY_MB = 16
"""For each opponent. Environments are run by the dozen."""
FULL_STRENGTH_NODES = {"gomoku": 100_000, "hex": 400}


class SoloEnv(gymnasium.Env[NDArray[np.float32], SupportsIndex]):
    """A step is the learner's move and the answer to it. A win is worth 1 and a loss -1.

    `opens` says whether the learner moves first; by default that is drawn for each game. `nodes`
    limits the engine's search. It is never on a clock, so a seed gives the same game everywhere.
    """

    metadata = METADATA

    def __init__(
        self,
        game: Game,
        *,
        rule: str | None = None,
        size: Size | None = None,
        swap: bool = False,
        level: int | str = 20,
        nodes: int | None = None,
        opponent: Callable[[Board], Move] | None = None,
        opens: bool | None = None,
        illegal: Illegal = "lose",
        render_mode: RenderMode | None = None,
    ) -> None:
        self._episode = Episode(empty_board(game, rule, size, swap), illegal, render_mode)
        self.render_mode = render_mode
        self.observation_space = self._episode.observation_space()
        self.action_space = cast(Any, gymnasium.spaces.Discrete(self._episode.action_count()))
        if nodes is None and str(level).strip().lower() in (str(FULL_STRENGTH), "master"):
            nodes = FULL_STRENGTH_NODES[game]
        self._level, self._nodes = level, count("nodes", nodes)
        self._opponent, self._opens = opponent, opens
        self._engine: gomoku.Engine | hex.Engine | None = None
        self._learner: int | None = None
        if opponent is None:
            # A wrong level is refused now, and not in the middle of a game.
            self._search(seed=0, nodes=1)

    @property
    def board(self) -> Board:
        """A copy of the game so far."""
        return self._episode.board.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The learner's legal actions, under the name that sb3-contrib's MaskablePPO calls."""
        return self._episode.mask(self._seat()).view(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """`options={"moves": ...}` starts after those moves, with the learner to play."""
        super().reset(seed=seed)
        self._episode.reset(options)
        if seed is not None:
            self.action_space.seed(seed)
        if self._engine is not None:
            self._engine.clear()
        self._learner = self._episode.mover
        if not self._episode.board.moves:
            opens = self.np_random.integers(2) if self._opens is None else self._opens
            self._learner = 0 if opens else 1
        return self._answer()

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        learner, episode = self._seat(), self._episode
        if not episode.is_over and episode.mover != learner:
            raise RuntimeError("the opponent failed to move: call reset")
        episode.act(action)
        observation, info = self._answer()
        return observation, episode.reward(learner), episode.is_over, False, info

    def render(self) -> Any:
        return self._episode.render()

    def close(self) -> None:
        self._engine = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_engine": None}

    def _seat(self) -> int:
        if self._learner is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._learner

    def _answer(self) -> tuple[NDArray[np.float32], dict[str, Any]]:
        learner, episode = self._seat(), self._episode
        if not episode.is_over and episode.mover != learner:
            if self._opponent is None:
                episode.play(self._search(int(self.np_random.integers(2**63)), self._nodes))
            else:
                episode.play(self._opponent(self.board))
        episode.show()
        return episode.observation(learner), {"action_mask": episode.mask(learner)} | episode.info()

    def _search(self, seed: int, nodes: int | None) -> str:
        board = self._episode.board
        player: dict[str, Any] = {"level": self._level, "seed": seed, "time": math.inf}
        if isinstance(board, hex.Board):
            self._engine = cast(hex.Engine, self._engine or hex.Engine(memory_mb=MEMORY_MB))
            return self._engine.search(board, iterations=nodes, **player).best
        self._engine = cast(gomoku.Engine, self._engine or gomoku.Engine(hash_mb=MEMORY_MB))
        return self._engine.search(board, nodes=nodes, **player).best


def make(game: Game, **options: Unpack[SoloOptions]) -> SoloEnv:
    """Without wrappers, but with the spec by which Gymnasium's tools make more of the same."""
    env = SoloEnv(game, **options)
    env.spec = dataclasses.replace(gymnasium.spec(IDS[game]), kwargs={"game": game, **options})
    return env


for _game, _id in IDS.items():
    gymnasium.register(_id, f"{__name__}:SoloEnv", kwargs={"game": _game})
