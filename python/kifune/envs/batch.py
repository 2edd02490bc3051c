"""Thousands of games that move in step, in Rust."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _native
from .._questions import seed_or_random, whole
from .._stones import observation_type
from ._settings import Board, Game, Size, empty_board

MOST_BOARDS = 2**20


class Step(NamedTuple):
    """Each array has one row for each board."""

    observations: NDArray[Any]
    """As `Board.observation`. Where a game has just ended, it is the next game's first."""
    masks: NDArray[np.bool_]
    """As `Board.action_mask`, for those observations."""
    players: NDArray[np.uint8]
    """Who is to move: 0 for the player who opened the game, and 1 for the other."""
    rewards: NDArray[np.float32]
    """1 if the action won the game for the player who took it, and otherwise 0."""
    done: NDArray[np.bool_]
    """Whether the action ended the game."""
    final_observations: NDArray[Any]
    """Where a game ended, its last position. The other rows are not written."""


class Batch:
    """Boards of one kind. Each starts a new game as soon as its game ends.

    Observations are `float32`, `uint8` or `bool`. `seed` fixes `random_actions`.
    """

    def __init__(
        self,
        game: Game,
        boards: int,
        *,
        rule: str | None = None,
        size: Size | None = None,
        swap: bool = False,
        dtype: DTypeLike = np.float32,
        seed: int | None = None,
    ) -> None:
        self._empty = empty_board(game, rule, size, swap)
        self._boards = boards = whole("boards", boards, 1, MOST_BOARDS)
        self.observation_shape: tuple[int, ...] = self._empty.observation().shape
        self.action_count: int = len(self._empty.action_mask())
        planes = (boards, *self.observation_shape), observation_type(dtype)
        self._layout: list[tuple[tuple[int, ...], np.dtype[Any]]] = [
            planes,
            ((boards, self.action_count), np.dtype(np.bool_)),
            *(((boards,), np.dtype(kind)) for kind in (np.uint8, np.float32, np.bool_)),
            planes,
        ]
        self._native = _native.Batch(self._empty._native, boards, seed_or_random(seed))

    def __len__(self) -> int:
        return self._boards

    def reset(self, *, seed: int | None = None, out: Step | None = None) -> Step:
        """Starts a new game on every board. `out` is as for `step`."""
        out = self._arrays(out)
        self._native.reset(None if seed is None else seed_or_random(seed), out)
        return out

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Plays one action on each board, without holding the GIL.

        An illegal action raises ValueError, which names its board and the cause, and then nothing
        has changed. With `out`, such as the last step, it fills those arrays and returns them.
        """
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {actions.dtype}")
        if actions.ndim != 1:
            raise ValueError(f"actions must have the shape ({self._boards},), not {actions.shape}")
        out = self._arrays(out)
        # A copy, which no other thread can change between the check and the moves.
        self._native.step(actions.astype(np.int64), out)
        return out

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each board, each as likely as any other."""
        return self._native.random_actions()

    def board(self, index: int, *, finished: bool = False) -> Board:
        """A copy of one board with its moves, or with `finished` of the last game to end on it."""
        actions = self._native.played(range(self._boards)[index], finished)
        if finished and not actions:
            raise ValueError(f"no game has ended on board {index} since the last reset")
        board = self._empty.copy()
        for action in actions:
            board.push(action)
        return board

    def _arrays(self, out: Step | None) -> Step:
        if out is None:
            *written, final = self._layout
            arrays: list[Any] = [np.empty(*layout) for layout in written] + [np.zeros(*final)]
            return Step(*arrays)
        if not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        for name, array, (shape, dtype) in zip(Step._fields, out, self._layout, strict=True):
            if not isinstance(array, np.ndarray):
                raise TypeError(f"out.{name} must be a NumPy array, not {type(array).__name__}")
            if array.shape != shape or array.dtype != dtype:
                found = f"{array.dtype} {array.shape}"
                raise ValueError(f"out.{name} must be {dtype} {shape}, not {found}")
            if not array.flags.carray:
                raise ValueError(f"out.{name} must be writeable, aligned and C-contiguous")
        return out

    def __repr__(self) -> str:
        (rows, columns), rule = self._empty.shape, getattr(self._empty, "rule", "hex")
        return f"<kifune.envs.Batch of {self._boards} boards, {rule} {columns}x{rows}>"
