"""Gomoku, renju and caro: a board, and the engine in this process."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _search
from ._native import GomokuBoard, GomokuEngine
from ._stones import Colour, Moves, Reason, StoneBoard, move_string

__all__ = ["Analysis", "Board", "Engine", "Evaluation", "Line", "Reason"]

_Path: TypeAlias = str | os.PathLike[str]
_DEFAULT_SECONDS = 1.0


class Board(StoneBoard[GomokuBoard]):
    """A game under "freestyle", "standard", "renju", "caro5" or "caro6", on a side of 5 to 22.

    "pass" is a move, though `legal_moves` leaves it out. So is a forbidden point, which loses.
    """

    def __init__(self, moves: Moves = "", *, rule: str = "freestyle", size: int = 15) -> None:
        self._start(GomokuBoard, (rule, str(size), "", "", "black"), moves)

    @classmethod
    def from_stones(
        cls, black: Moves, white: Moves, to_move: Colour, *, rule: str = "freestyle", size: int = 15
    ) -> Self:
        """A set-up, with any number of stones of each colour."""
        board = cls.__new__(cls)
        setup = (rule, str(size), move_string(black), move_string(white), to_move)
        board._start(GomokuBoard, setup, "")
        return board

    @property
    def rule(self) -> str:
        return self._native.rule()

    def forbidden(self) -> dict[str, str]:
        """Black's forbidden points, each with "double_three", "double_four" or "overline"."""
        return dict(self._native.forbidden())


@dataclass(frozen=True)
class Line:
    """One move and the play expected after it, from the view of the side to move."""

    move: str
    pv: tuple[str, ...]
    win_rate: float
    """A draw counts half."""
    mate: int | None
    """Plies to the end of a proven game, negative in a loss."""
    depth: int
    visits: int | None
    """Only from the search "mcts"."""


@dataclass(frozen=True)
class Analysis:
    best: str
    reason: str
    lines: tuple[Line, ...]
    """Best first. Later lines may be shallower, and then show a higher rate."""
    nodes: int
    seconds: float


@dataclass(frozen=True)
class Evaluation:
    black_wins: float
    white_wins: float
    draw: float
    policy: NDArray[np.float32]
    """Each point's probability, by row and column."""


@dataclass(frozen=True)
class _Request:
    limits: _search.Limits
    lines: int
    excluded: str
    strength: int
    seed: int


class Engine:
    """Runs one search at a time, without holding the GIL. Give each thread its own engine.

    `network` is a file, or Black's and White's files of a mix9svq renju network.
    """

    def __init__(
        self,
        *,
        search: Literal["alphabeta", "mcts"] = "alphabeta",
        threads: int = 1,
        hash_mb: int = 64,
        network: _Path | tuple[_Path, _Path] | None = None,
    ) -> None:
        files = [] if network is None else network if isinstance(network, tuple) else [network]
        if len(files) > 2:
            raise ValueError(f"network takes one file or two, not {len(files)}")
        threads, hash_mb = (
            _search.whole("threads", threads, 1),
            _search.whole("hash_mb", hash_mb, 1),
        )
        self._native = GomokuEngine(search, threads, hash_mb, files)

    @property
    def network(self) -> str:
        """The network's name, which holds the checksum of its weights."""
        return self._native.network()

    def search(
        self,
        board: Board,
        *,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0,
        nodes: int | None = None,
        depth: int | None = None,
        lines: int = 1,
        exclude: Moves = "",
        level: int | str = _search.FULL_STRENGTH,
        seed: int | None = None,
        stop: threading.Event | None = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Searches until the first limit is reached, or for a second if there is none.

        `time` is for this move and `clock` for the rest of the game, in seconds; `math.inf` waits
        for `stop` or a proof. Setting `stop` returns the best move so far. `level` is 0 to 100 or
        a name such as "club", and `seed` fixes its errors. `progress` is called on this thread.
        """
        if not isinstance(board, Board):
            raise TypeError(f"expected a kifune.gomoku.Board, not {board!r}")
        if time is None and clock is None and nodes is None and depth is None:
            time = _DEFAULT_SECONDS
        nodes, depth = _search.count("nodes", nodes), _search.count("depth", depth, 1000)
        strength = GomokuEngine.strength_of(level) if isinstance(level, str) else level
        request = _Request(
            _search.Limits(time, clock, increment, nodes, depth),
            _search.whole("lines", lines, 1),
            move_string(exclude),
            _search.whole("level", strength, 0, _search.FULL_STRENGTH),
            _search.seed_or_fresh(seed),
        )
        watcher = _search.watcher(stop, progress, _analysis)
        return _analysis(self._native.search(board._native, request, watcher))

    def evaluate(self, board: Board) -> Evaluation:
        """What the network makes of the position, without a search."""
        if not isinstance(board, Board):
            raise TypeError(f"expected a kifune.gomoku.Board, not {board!r}")
        found = self._native.evaluate(board._native)
        policy = np.zeros(board.shape, np.float32)
        for row, column, share in found["policy"]:
            policy[row, column] = share
        return Evaluation(found["black_wins"], found["white_wins"], found["draw"], policy)

    def clear(self) -> None:
        """Forgets all earlier searches."""
        self._native.clear()


def _analysis(found: dict[str, Any]) -> Analysis:
    lines = tuple(
        Line(**{**line, "move": line["pv"][0], "pv": tuple(line["pv"])}) for line in found["lines"]
    )
    return Analysis(lines[0].move, found["reason"], lines, found["nodes"], found["seconds"])
