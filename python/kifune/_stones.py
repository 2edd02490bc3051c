"""What the gomoku and Hex boards have in common."""

import itertools
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, SupportsIndex, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._native import GomokuBoard, HexBoard

Colour: TypeAlias = Literal["black", "white"]
Move: TypeAlias = str | tuple[int, int] | SupportsIndex
"""A name such as "h8", (row, column) from 0, or an action."""
Moves: TypeAlias = str | Iterable[Move]

_Native = TypeVar("_Native", GomokuBoard, HexBoard)
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_ONE_MOVE = re.compile(r"\s*([a-z]\d+|pass|swap[a-z-]*)\s*", re.IGNORECASE)
_PLAIN_NAMES = frozenset(f"{letter}{row}" for letter in _LETTERS for row in range(1, 27))
_OBSERVATION_TYPES = (np.dtype(np.float32), np.dtype(np.uint8), np.dtype(np.bool_))
_ACTION_NAMES: dict[tuple[type, tuple[int, int]], list[str]] = {}


@dataclass(frozen=True)
class Reason:
    """What a move does, and the stones involved."""

    name: str
    stones: tuple[str, ...]


def name_of(move: Move, of_action: Callable[[SupportsIndex], str] | None = None) -> str:
    """`of_action` is a board's `move`. An action means nothing without one."""
    if isinstance(move, str):
        if move in _PLAIN_NAMES:
            return move
        move = unicodedata.normalize("NFKC", move)
        if not _ONE_MOVE.fullmatch(move):
            raise ValueError(f"expected one move such as 'h8', but found {move[:20]!r}")
        return move
    if of_action is not None and _is_action(move):
        return of_action(cast(SupportsIndex, move))
    try:
        row, column = map(operator.index, cast("tuple[int, int]", move))
    except (TypeError, ValueError):
        forms = "or (row, column)" if of_action is None else "(row, column), or an action"
        raise TypeError(f"a move is a name such as 'h8', {forms}, not {move!r}") from None
    if row < 0 or not 0 <= column < len(_LETTERS):
        raise ValueError(f"row {row}, column {column} is outside the board")
    return f"{_LETTERS[column]}{row + 1}"


def move_string(moves: Moves, of_action: Callable[[SupportsIndex], str] | None = None) -> str:
    if isinstance(moves, str):
        return moves
    return " ".join([name_of(move, of_action) for move in _listed(moves)])


def observation_type(dtype: DTypeLike) -> np.dtype[Any]:
    found = np.dtype(dtype)
    if found not in _OBSERVATION_TYPES:
        raise ValueError(f"dtype must be float32, uint8 or bool, not {found}")
    return found


def _is_action(move: object) -> bool:
    # An array or a tensor with a row and a column claims to be an index too.
    is_number = hasattr(move, "__index__") and not getattr(move, "ndim", 0)
    return is_number and not isinstance(move, bool)


def _listed(moves: Iterable[Move]) -> Iterable[Move]:
    if isinstance(moves, tuple) and len(moves) == 2 and all(map(_is_action, moves)):
        raise TypeError(
            f"{moves} may be one (row, column) or two actions: give the moves as a list"
        )
    return moves


class StoneBoard(Generic[_Native]):
    """Arrays are indexed [row, column] from 0, so "c2" is [1, 2].

    Action `row * columns + column` puts a stone there, and the one after those passes or swaps.
    Boards are equal if the same games can follow, whatever the order of the moves so far.
    """

    _native: _Native
    _imposed: tuple[str, ...] = ()
    """The opening that nobody chose, if the board came from a tournament's record."""

    def _start(self, kind: type[_Native], setup: tuple[Any, ...], moves: Moves) -> None:
        self._native, self._setup = kind(*setup), setup
        self._play(moves)

    def _play(self, moves: Moves) -> None:
        if isinstance(moves, str):
            self._native.play(moves)
            return
        try_push = self._native.try_push
        for move in _listed(moves):
            if not try_push(move):
                self._native.play(name_of(move, self.move))

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self._native.shape()

    @property
    def moves(self) -> list[str]:
        """The moves played since the board was set up."""
        return self._native.moves()

    @property
    def to_move(self) -> Colour:
        return cast(Colour, self._native.to_move())

    @property
    def outcome(self) -> Colour | Literal["draw"] | None:
        """The winner, "draw", or None while the game goes on."""
        return cast("Colour | Literal['draw'] | None", self._native.outcome())

    @property
    def canonical_key(self) -> int:
        """128 bits that a position shares with its turned and mirrored images, on every machine."""
        return self._native.canonical_key()

    def push(self, move: Move) -> None:
        """Plays a move. One that is refused raises ValueError and changes nothing."""
        if not self._native.try_push(move):
            self._native.play(name_of(move, self.move))

    def pop(self) -> str:
        """Takes back the last move, and returns it."""
        last = self._native.undo()
        if last is None:
            raise IndexError("there is no move to take back")
        return last

    def legal_moves(self) -> list[str]:
        """Row by row. There are none once the game is over."""
        return self._native.legal_moves()

    def legal_mask(self) -> NDArray[np.bool_]:
        """Where the side to move may put a stone."""
        return self._native.view().legal_mask()

    def stones(self) -> NDArray[np.uint8]:
        """0 for an empty point, 1 for Black's stone and 2 for White's."""
        return self._native.view().stones()

    def planes(self) -> NDArray[np.float32]:
        """`[3, rows, columns]`: ones on Black's stones, on White's, and on the empty points."""
        return self._native.view().planes()

    def observation(self, dtype: DTypeLike = np.float32) -> NDArray[Any]:
        """`[4, rows, columns]`: the mover's stones, the opponent's, ones if the mover is Black, and
        the mover's forbidden points or, in Hex, ones while the swap is open."""
        view = self._native.view()
        if dtype is np.float32 or (dtype := observation_type(dtype)) == np.float32:
            return view.floats()
        return view.bytes().view(dtype)

    def action_mask(self) -> NDArray[np.bool_]:
        """Whether each action is legal. Gomoku's pass is so only when no point is."""
        return self._native.view().action_mask()

    def legal_actions(self) -> list[int]:
        """Those of `action_mask`, in rising order."""
        return self._native.view().legal_actions()

    def action(self, move: Move) -> int:
        """The action of a move, legal or not."""
        return self._native.action(name_of(move, self.move).strip().lower())

    def move(self, action: SupportsIndex) -> str:
        """The move of an action, legal or not."""
        native = self._native
        kind = type(native), native.shape()
        names = _ACTION_NAMES.get(kind) or _ACTION_NAMES.setdefault(kind, native.action_names())
        if not _is_action(action):
            raise TypeError(f"an action is a whole number, not {action!r}")
        if not 0 <= (number := operator.index(action)) < len(names):
            raise ValueError(f"action {number} is not from 0 to {len(names) - 1}")
        return names[number]

    def explain(self, move: Move) -> Reason:
        """What `move` would do for the side to move."""
        name, stones = self._native.explain(name_of(move, self.move))
        return Reason(name, tuple(stones))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._native, twin._setup, twin._imposed = self._native.copy(), self._setup, self._imposed
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StoneBoard):
            return NotImplemented
        return bool(self._native.identity() == other._native.identity())

    def __hash__(self) -> int:
        """It changes with each move, so keep a `copy` in a set or as a key."""
        return hash(self._native.identity())

    def _imposed_count(self) -> int:
        """How far the moves still follow the imposed opening."""
        pairs = zip(self.moves, self._imposed, strict=False)
        return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))

    def __getstate__(self) -> tuple[Any, ...]:
        return type(self._native).__name__, self._setup, self.moves, *self._imposed

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        name, setup, moves, *imposed = state
        kinds: dict[str, Any] = {kind.__name__: kind for kind in (GomokuBoard, HexBoard)}
        self._start(kinds[name], setup, moves)
        self._imposed = tuple(imposed)

    def __str__(self) -> str:
        return self._native.diagram()

    def __repr__(self) -> str:
        rows, columns = self.shape
        state = f"outcome {self.outcome}" if self.outcome else f"{self.to_move} to move"
        return f"<{self.__module__}.Board {columns}x{rows} {' '.join(self.moves)!r}, {state}>"
