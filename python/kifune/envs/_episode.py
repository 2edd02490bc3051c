"""One game between two players, as the PettingZoo and Gymnasium environments both keep it."""

from collections.abc import Mapping
from typing import Any, SupportsIndex, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._picture import picture
from ._settings import Board, Illegal, RenderMode

METADATA = {"render_modes": list(get_args(RenderMode)), "render_fps": 2}


class Episode:
    """Player 0 opens and player 1 answers. They take turns even when a swap changes their colours."""

    def __init__(self, empty: Board, illegal: Illegal, render_mode: RenderMode | None) -> None:
        if illegal not in get_args(Illegal):
            raise ValueError(f"illegal must be 'lose' or 'raise', not {illegal!r}")
        if render_mode not in (None, *get_args(RenderMode)):
            raise ValueError(f"unknown render_mode {render_mode!r}: use ansi, human or rgb_array")
        self._empty, self._illegal, self._render_mode = empty, illegal, render_mode
        self.reset(None)

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, self._empty.observation().shape, np.float32)

    def action_count(self) -> int:
        return len(self._empty.action_mask())

    def reset(self, options: Mapping[str, Any] | None) -> None:
        board = self._empty.copy()
        board._play((options or {}).get("moves", ""))
        if board.outcome is not None:
            raise ValueError("the game is over after these moves")
        self.board, self.mover = board, len(board.moves) % 2
        self.refusal: str | None = None

    @property
    def is_over(self) -> bool:
        return self.refusal is not None or self.board.outcome is not None

    def act(self, action: SupportsIndex) -> None:
        if self.is_over:
            raise RuntimeError("the game is over: call reset")
        name = self.board.move(action)
        refusal = self.board._native.refusal(action)
        if refusal is None:
            self.play(name)
        elif self._illegal == "raise":
            raise ValueError(f"action {action} is illegal: {refusal}")
        else:
            self.refusal = refusal

    def play(self, move: Any) -> None:
        self.board.push(move)
        self.mover = 1 - self.mover

    def reward(self, player: int) -> float:
        outcome = self.board.outcome
        if self.refusal is None and outcome in (None, "draw"):
            return 0.0
        return 1.0 if (outcome == self.board.to_move) == (player == self.mover) else -1.0

    def observation(self, player: int) -> NDArray[np.float32]:
        view = self.board._native.view()
        return (view if player == self.mover else view.of_opponent()).floats()

    def mask(self, player: int) -> NDArray[np.int8]:
        """In the type that a space's `sample` takes."""
        mask = self.board.action_mask().view(np.int8)
        return mask if player == self.mover and self.refusal is None else np.zeros_like(mask)

    def info(self) -> dict[str, Any]:
        return {} if self.refusal is None else {"illegal": self.refusal}

    def show(self) -> None:
        """In the mode "human", every change is shown without being asked for."""
        if self._render_mode == "human":
            print(self.board, end="\n\n")

    def render(self) -> str | NDArray[np.uint8] | None:
        self.show()
        if self._render_mode == "rgb_array":
            return picture(self.board)
        return str(self.board) if self._render_mode == "ansi" else None
