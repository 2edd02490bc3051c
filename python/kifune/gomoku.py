"""Gomoku, renju and caro: a board, and the engine and the solver in this process."""

import os
from collections.abc import Callable
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, cast

from ._answers import (
    Analysis,
    Defences,
    Evaluation,
    Finding,
    Line,
    Review,
    ReviewedMove,
    Solution,
    WhyNot,
)
from ._answers import OpeningName as Opening
from ._native import GomokuBoard, GomokuEngine, GomokuOpening
from ._questions import FULL_STRENGTH, BaseEngine, Stop, count, load, milliseconds, player, whole
from ._stones import Colour, Move, Moves, Reason, StoneBoard, move_string, name_of
from ._views import Proof

__all__ = [
    "Analysis",
    "Board",
    "Defences",
    "Engine",
    "Evaluation",
    "Finding",
    "Line",
    "Opening",
    "OpeningState",
    "Proof",
    "Reason",
    "Review",
    "ReviewedMove",
    "Solution",
    "WhyNot",
    "solve",
]

_Path: TypeAlias = str | os.PathLike[str]
_Seat: TypeAlias = Literal["first", "second"]
_Task: TypeAlias = Literal["place", "choose", "declare", "offer", "pick"]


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
        of_action = Board(rule=rule, size=size).move
        stones = move_string(black, of_action), move_string(white, of_action)
        setup = (rule, str(size), *stones, to_move)
        board._start(GomokuBoard, setup, "")
        return board

    @property
    def rule(self) -> str:
        return self._native.rule()

    @property
    def opening(self) -> Opening | None:
        """Under renju, the opening of the first three moves, however it is turned or mirrored."""
        found = self._native.opening()
        return None if found is None else load(Opening, found)

    def forbidden(self) -> dict[str, str]:
        """Black's forbidden points, each with "double_three", "double_four" or "overline"."""
        return self._native.forbidden()


class OpeningState:
    """The first steps of a game under an opening rule, such as "swap2" or "taraguchi10".

    A step is a point, "swap", "keep", "add_two", "offer_ten", "declare:3", "offer:g8" or "pick:g8".
    `rule` is "renju" for renju's opening rules, and otherwise "freestyle", unless it is given.
    """

    def __init__(
        self, opening: str, steps: Moves = "", *, rule: str | None = None, size: int = 15
    ) -> None:
        self._native = GomokuOpening(opening, rule, str(size))
        self.play(steps)

    @classmethod
    def _of(cls, native: GomokuOpening) -> Self:
        state = cls.__new__(cls)
        state._native = native
        return state

    @property
    def opening(self) -> str:
        return cast(str, self._read("opening"))

    @property
    def rule(self) -> str:
        return cast(str, self._read("rule"))

    @property
    def task(self) -> _Task | None:
        """What is due next, or None once the opening is over."""
        return cast("_Task | None", self._read("task"))

    @property
    def seat(self) -> _Seat:
        """The player who acts next. The first is the opener."""
        return cast(_Seat, self._read("seat"))

    @property
    def colour(self) -> Colour:
        """The colour that this player holds for now."""
        return cast(Colour, self._read("colour"))

    @property
    def black(self) -> _Seat:
        """The player who holds Black for now."""
        return cast(_Seat, self._read("black"))

    @property
    def steps(self) -> list[str]:
        return cast("list[str]", self._read("steps"))

    @property
    def offers(self) -> list[str]:
        return cast("list[str]", self._read("offers"))

    @property
    def offer_count(self) -> int | None:
        """How many fifth moves Black must offer, once that is known."""
        return cast("int | None", self._read("offer_count"))

    def legal_steps(self) -> list[str]:
        return self._native.legal_steps()

    def play(self, steps: Moves) -> None:
        """Takes one step or several. If any is refused, it raises ValueError and takes none."""
        words = [steps] if isinstance(steps, str) else steps
        self._native.play(" ".join(w if isinstance(w, str) else name_of(w) for w in words))

    def board(self) -> Board:
        """A new board with the stones so far, on which the game goes on."""
        view = self._native.view()
        return Board(view["moves"], rule=view["rule"], size=view["size"])

    def _read(self, field: str) -> object:
        return self._native.view()[field]

    def __getstate__(self) -> dict[str, Any]:
        return self._native.view()

    def __setstate__(self, view: dict[str, Any]) -> None:
        self._native = GomokuOpening(view["opening"], view["rule"], str(view["size"]))
        self.play(view["steps"])

    def __repr__(self) -> str:
        return f"<{self.__module__}.OpeningState {self.opening} {' '.join(self.steps)!r}>"


class Engine(BaseEngine):
    """Runs one search at a time, without holding the GIL. Give each thread its own engine.

    `network` is a file, or Black's and White's files of a mix9svq renju network.
    """

    _native: GomokuEngine
    _board = Board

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
        threads, hash_mb = whole("threads", threads, 1), whole("hash_mb", hash_mb, 1)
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
        level: int | str = FULL_STRENGTH,
        seed: int | None = None,
        stop: Stop = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Searches until the first limit is reached, or for a second if there is none.

        `time` is for this move and `clock` for the rest of the game, in seconds; `math.inf` waits
        for `stop` or a proof. Setting `stop` returns the best move so far. `level` is 0 to 100 or
        a name such as "club", and `seed` fixes its errors. `progress` is called on this thread.
        """
        return self._analyse(
            "lines",
            board,
            (time, nodes, stop),
            progress,
            depth=count("depth", depth, 1000),
            lines=whole("lines", lines, 1),
            exclude=self._written(board, exclude),
            **player(clock, increment, level, seed),
        )

    def open(
        self,
        opening: OpeningState,
        *,
        time: float | None = None,
        nodes: int | None = None,
        level: int | str = FULL_STRENGTH,
        seed: int | None = None,
        stop: Stop = None,
    ) -> list[str]:
        """The steps of the next decision, for whichever player must act. It does not take them.

        The limits cover the whole decision, and are a second if there is none. `seed` varies it.
        """
        if not isinstance(opening, OpeningState):
            raise TypeError(f"expected a {__name__}.OpeningState, not {opening!r}")
        limits = {"time_ms": milliseconds("time", time), "nodes": count("nodes", nodes)}
        return self._native.open(opening._native, player(None, 0, level, seed) | limits, stop)

    def solve(
        self,
        board: Board,
        mode: Literal["vcf", "vct"] = "vct",
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: Stop = None,
    ) -> Solution:
        """As the module's `solve`, guided by this engine's network."""
        return load(Solution, self._ask("solve", board, (time, nodes, stop), mode=mode))

    def why_not(
        self,
        board: Board,
        move: Move,
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: Stop = None,
    ) -> WhyNot:
        """What happens after `move`, against the best move. The limits cover the whole question."""
        return load(
            WhyNot, self._ask("why_not", board, (time, nodes, stop), point=self._name(board, move))
        )

    def defences(
        self,
        board: Board,
        *,
        time: float | None = None,
        nodes: int | None = None,
        exclude: Moves = "",
        stop: Stop = None,
    ) -> Defences:
        """The opponent's threat, and every move that is not found to lose by force."""
        found = self._ask(
            "defences", board, (time, nodes, stop), exclude=self._written(board, exclude)
        )
        return load(Defences, found)

    def fifth_moves(
        self,
        board: Board,
        count: int,
        *,
        time: float | None = None,
        nodes: int | None = None,
        exclude: Moves = "",
        stop: Stop = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """With four stones down, the `count` best moves of which no two are symmetric."""
        fields = {"lines": whole("count", count, 1), "exclude": self._written(board, exclude)}
        return self._analyse("fifth_moves", board, (time, nodes, stop), progress, **fields)

    def balance(
        self,
        board: Board,
        stones: Literal[1, 2] = 1,
        *,
        lines: int = 1,
        time: float | None = None,
        nodes: int | None = None,
        exclude: Moves = "",
        stop: Stop = None,
    ) -> Analysis:
        """Lines whose first `stones` moves leave the game most even, the most even first."""
        fields = {"stones": whole("stones", stones, 1, 2), "lines": whole("lines", lines, 1)}
        limits = time, nodes, stop
        return self._analyse(
            "balance", board, limits, None, exclude=self._written(board, exclude), **fields
        )

    def review(
        self,
        board: Board,
        *,
        time: float | None = None,
        nodes: int | None = None,
        skip: int | None = None,
        stop: Stop = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Review:
        """Judges the board's moves but for the first `skip`, with 0.2 s or these limits for each.

        By default it skips the opening that the board's record shows was imposed.
        `progress` hears the moves done and their total. Setting `stop` raises InterruptedError.
        """
        return self._review(board, (time, nodes, stop), skip, progress)


class _Limits(TypedDict, total=False):
    time: float | None
    nodes: int | None
    stop: Stop


def solve(board: Board, mode: Literal["vcf", "vct"] = "vct", **limits: Unpack[_Limits]) -> Solution:
    """Looks for a win by continuous fours or threats, within `time` or `nodes`, or else for 5 s.

    A proof is checked against the rules before it is returned, outside the time limit.
    """
    return Engine(hash_mb=1).solve(board, mode, **limits)
