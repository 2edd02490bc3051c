"""Hex: a board, and the engine in this process."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from . import _search
from ._native import HexBoard, HexEngine
from ._stones import Colour, Moves, Reason, StoneBoard, move_string

__all__ = ["Analysis", "Board", "Candidate", "Engine", "Reason"]

_Size: TypeAlias = int | tuple[int, int]
_DEFAULT_SECONDS = 2.0


class Board(StoneBoard[HexBoard]):
    """Black moves first and joins top to bottom. `size` is a side, or (rows, columns), of 2 to 19.

    With `swap`, White may answer the first stone with "swap-pieces" (or "swap") or "swap-sides".
    """

    def __init__(self, moves: Moves = "", *, size: _Size = 11, swap: bool = False) -> None:
        self._start(HexBoard, (_shape(size), bool(swap), "", "", "black"), moves)

    @classmethod
    def from_stones(cls, black: Moves, white: Moves, to_move: Colour, *, size: _Size = 11) -> Self:
        """A set-up, with any number of stones of each colour."""
        board = cls.__new__(cls)
        setup = (_shape(size), False, move_string(black), move_string(white), to_move)
        board._start(HexBoard, setup, "")
        return board

    def winning_chain(self) -> list[str]:
        """A shortest chain of the winner from edge to edge; empty while the game goes on."""
        return self._native.winning_chain()


@dataclass(frozen=True)
class Candidate:
    move: str
    visits: int
    win_rate: float | None
    """None without a visit."""


@dataclass(frozen=True)
class Analysis:
    """Win rates are those of the side to move."""

    best: str
    reason: str
    win_rate: float
    pv: tuple[str, ...]
    """The play expected after the first candidate, starting with it."""
    candidates: tuple[Candidate, ...]
    """The most visited first."""
    iterations: int
    seconds: float


class Engine:
    """Runs one search at a time, without holding the GIL. Give each thread its own engine.

    `policy` is "ucb", "ts", "rave-ucb" or "rave-ts"; the default is the strongest.
    """

    def __init__(
        self, *, policy: str | None = None, workers: int = 1, memory_mb: int = 512
    ) -> None:
        workers = _search.whole("workers", workers, 1)
        self._native = HexEngine(policy, workers, _search.whole("memory_mb", memory_mb, 1))

    def search(
        self,
        board: Board,
        *,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0,
        iterations: int | None = None,
        level: int = _search.FULL_STRENGTH,
        seed: int | None = None,
        stop: threading.Event | None = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Searches until the first limit is reached, or for two seconds if there is none.

        `time` is for this move and `clock` for the rest of the game, in seconds; `math.inf` waits
        for `stop`. Setting `stop` returns the best move so far. `level` is 0 to 100. The same
        `seed`, workers and iterations give the same move. `progress` is called on this thread.
        """
        if not isinstance(board, Board):
            raise TypeError(f"expected a kifune.hex.Board, not {board!r}")
        if time is None and clock is None and iterations is None:
            time = _DEFAULT_SECONDS
        found = self._native.search(
            board._native,
            _search.Limits(time, clock, increment, _search.count("iterations", iterations), None),
            _search.whole("level", level, 0, _search.FULL_STRENGTH),
            _search.seed_or_fresh(seed),
            _search.watcher(stop, progress, _analysis),
        )
        return _analysis(found)

    def clear(self) -> None:
        """Forgets the trees of earlier searches, and frees their memory."""
        self._native.clear()


def _shape(size: _Size) -> tuple[int, int]:
    rows, columns = size if isinstance(size, tuple) else (size, size)
    return _search.whole("size", rows, 2, 19), _search.whole("size", columns, 2, 19)


def _analysis(found: dict[str, Any]) -> Analysis:
    candidates = tuple(Candidate(*candidate) for candidate in found["candidates"])
    return Analysis(**{**found, "pv": tuple(found["pv"]), "candidates": candidates})
