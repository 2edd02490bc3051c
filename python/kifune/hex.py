"""Hex: a board, and the engine and the solver in this process."""

from collections.abc import Callable
from os import PathLike
from typing import Self, TypeAlias

from ._answers import (
    Analysis,
    Assessment,
    Candidate,
    Connection,
    End,
    Evaluation,
    Finding,
    Line,
    Review,
    ReviewedMove,
    Solution,
    WhyNot,
)
from ._native import HexBoard, HexEngine
from ._questions import FULL_STRENGTH, BaseEngine, Stop, count, load, player, whole
from ._stones import Colour, Move, Moves, Reason, StoneBoard, move_string

__all__ = [
    "Analysis",
    "Assessment",
    "Board",
    "Candidate",
    "Connection",
    "End",
    "Engine",
    "Evaluation",
    "Finding",
    "Line",
    "Reason",
    "Review",
    "ReviewedMove",
    "Solution",
    "WhyNot",
    "solve",
]

_Size: TypeAlias = int | tuple[int, int]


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
        of_action = Board(size=size).move
        stones = move_string(black, of_action), move_string(white, of_action)
        setup = (_shape(size), False, *stones, to_move)
        board._start(HexBoard, setup, "")
        return board

    def winning_chain(self) -> list[str]:
        """A shortest chain of the winner from edge to edge; empty while the game goes on."""
        return self._native.winning_chain()

    def assess(self) -> Assessment:
        """The must-play region, and the cells not worth a move. The swap rule is left aside."""
        return load(Assessment, self._native.assess())

    def connections(self, colour: Colour) -> list[Connection]:
        """The virtual connections between a colour's groups and edges, the smallest first."""
        return [load(Connection, found) for found in self._native.connections(colour)]


class Engine(BaseEngine):
    """Runs one search at a time, without holding the GIL. Give each thread its own engine.

    `policy` is "network", the default, or one with playouts: "ucb", "ts", "rave-ucb" or "rave-ts".
    `network` is a file from the trainer, in place of the built-in one.
    """

    _board = Board
    _nodes_name = "iterations"

    def __init__(
        self,
        *,
        policy: str | None = None,
        workers: int = 1,
        memory_mb: int = 512,
        network: str | PathLike[str] | None = None,
    ) -> None:
        workers = whole("workers", workers, 1)
        self._native = HexEngine(policy, workers, whole("memory_mb", memory_mb, 1), network)

    def search(
        self,
        board: Board,
        *,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0,
        iterations: int | None = None,
        lines: int = 1,
        exclude: Moves = "",
        level: int | str = FULL_STRENGTH,
        seed: int | None = None,
        stop: Stop = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Searches until the first limit is reached, or for two seconds if there is none.

        `time` is for this move and `clock` for the rest of the game, in seconds; `math.inf` waits
        for `stop`. Setting `stop` returns the best move so far. `level` is 0 to 100. The same
        `seed`, workers and iterations give the same move. `progress` is called on this thread.
        """
        return self._analyse(
            "lines",
            board,
            (time, iterations, stop),
            progress,
            lines=whole("lines", lines, 1),
            exclude=self._written(board, exclude),
            **player(clock, increment, level, seed),
        )

    def why_not(
        self,
        board: Board,
        move: Move,
        *,
        time: float | None = None,
        iterations: int | None = None,
        stop: Stop = None,
    ) -> WhyNot:
        """What happens after `move`, against the best move. The limits cover the whole question."""
        found = self._ask("why_not", board, (time, iterations, stop), point=self._name(board, move))
        return load(WhyNot, found)

    def review(
        self,
        board: Board,
        *,
        time: float | None = None,
        iterations: int | None = None,
        skip: int | None = None,
        stop: Stop = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Review:
        """As `kifune.gomoku.Engine.review`, with `iterations` in place of its nodes."""
        return self._review(board, (time, iterations, stop), skip, progress)


def solve(
    board: Board,
    *,
    time: float | None = None,
    nodes: int | None = None,
    workers: int = 1,
    memory_mb: int = 512,
    stop: Stop = None,
) -> Solution:
    """Proves who wins, leaving the swap rule aside, in up to 60 s if there is no limit."""
    limits = time, count("nodes", nodes), stop
    engine = Engine(workers=workers, memory_mb=memory_mb)
    return load(Solution, engine._ask("solve", board, limits))


def _shape(size: _Size) -> tuple[int, int]:
    rows, columns = size if isinstance(size, tuple) else (size, size)
    return whole("size", rows, 2, 19), whole("size", columns, 2, 19)
