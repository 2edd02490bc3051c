"""What both games' engines do alike: arguments become a request, and JSON becomes an answer."""

import dataclasses
import functools
import operator
import secrets
import threading
import typing
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar, overload

from ._answers import Analysis, Evaluation, Review
from ._stones import Move, Moves, StoneBoard, move_string, name_of
from ._views import Proof

FULL_STRENGTH = 100

Json: TypeAlias = dict[str, Any]
Stop: TypeAlias = threading.Event | None
_Answer = TypeVar("_Answer")


def whole(name: str, value: int, least: int, most: int = 2**31) -> int:
    try:
        value = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def count(name: str, value: int | None, most: int = 2**63) -> int | None:
    return None if value is None else whole(name, value, 1, most)


def milliseconds(name: str, seconds: float | None) -> float | None:
    if seconds is not None and not seconds >= 0:
        raise ValueError(f"{name} must be 0 or more seconds, not {seconds}")
    return None if seconds is None else 1000.0 * float(seconds)


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed, 0, 2**64 - 1)


def player(clock: float | None, increment: float, level: int | str, seed: int | None) -> Json:
    """The fields of a search for a move to play."""
    return {
        "clock_ms": milliseconds("clock", clock),
        "increment_ms": milliseconds("increment", increment),
        "level": level if isinstance(level, str) else whole("level", level, 0, FULL_STRENGTH),
        "seed": seed_or_random(seed),
    }


class BaseEngine:
    _native: Any
    _board: type[StoneBoard[Any]]
    _nodes_name = "nodes"

    @overload
    def evaluate(self, board: StoneBoard[Any]) -> Evaluation: ...

    @overload
    def evaluate(self, board: Iterable[StoneBoard[Any]]) -> list[Evaluation]: ...

    def evaluate(
        self, board: StoneBoard[Any] | Iterable[StoneBoard[Any]]
    ) -> Evaluation | list[Evaluation]:
        """What the network makes of a position, or of each of many, without a search.

        `policy` is an array.
        """
        if isinstance(board, StoneBoard | str) or not isinstance(board, Iterable):
            return load(Evaluation, self._native.evaluate([self._native_of(board)])[0])
        # Copies, since a generator may yield one board again and again as it plays on.
        natives = [self._native_of(each).copy() for each in board]
        return [load(Evaluation, found) for found in self._native.evaluate(natives)]

    def clear(self) -> None:
        """Forgets all earlier searches."""
        self._native.clear()

    def _native_of(self, board: object) -> Any:
        if not isinstance(board, self._board):
            raise TypeError(f"expected a {self._board.__module__}.Board, not {board!r}")
        return board._native

    def _name(self, board: StoneBoard[Any], move: Move) -> str:
        self._native_of(board)
        return name_of(move, board.move)

    def _written(self, board: StoneBoard[Any], moves: Moves) -> str:
        self._native_of(board)
        return move_string(moves, board.move)

    def _ask(
        self,
        question: str,
        board: StoneBoard[Any],
        limits: tuple[float | None, int | None, Stop],
        progress: Callable[[Json], object] | None = None,
        **fields: object,
    ) -> Json:
        time, nodes, stop = limits
        fields |= {"time_ms": milliseconds("time", time), "nodes": count(self._nodes_name, nodes)}
        request = {"question": question, **fields}
        found: Json = self._native.ask(self._native_of(board), request, stop, progress)
        return found

    def _analyse(
        self,
        question: str,
        board: StoneBoard[Any],
        limits: tuple[float | None, int | None, Stop],
        progress: Callable[[Analysis], object] | None,
        **fields: object,
    ) -> Analysis:
        tell = None if progress is None else lambda news: progress(load(Analysis, news))
        return load(Analysis, self._ask(question, board, limits, tell, **fields))

    def _review(
        self,
        board: StoneBoard[Any],
        limits: tuple[float | None, int | None, Stop],
        skip: int | None,
        progress: Callable[[int, int], object] | None,
    ) -> Review:
        self._native_of(board)
        skip = board._imposed_count() if skip is None else whole("skip", skip, 0)
        tell = None if progress is None else lambda news: progress(news["done"], news["total"])
        found = self._ask("review", board, limits, tell, skip=skip)
        numbered = {move["number"]: move for move in found["moves"]}
        named = {name: numbered.get(found[name]) for name in ("turning_point", "lost_since")}
        return load(Review, found | named)


def load(kind: type[_Answer], found: Json) -> _Answer:
    """An answer's JSON as its frozen dataclass, with tuples for the lists."""
    answer = object.__new__(kind)
    # A frozen dataclass's own constructor takes several times as long.
    fields = answer.__dict__
    fields.update(found)
    for name, convert in _converters(typing.cast(type, kind)):
        if fields.get(name) is not None:
            fields[name] = convert(fields[name])
    return answer


@functools.cache
def _converters(kind: Any) -> list[tuple[str, Callable[[Any], object]]]:
    fields = dataclasses.fields(kind)
    return [(field.name, convert) for field in fields if (convert := _converter(field.type))]


def _converter(kind: Any) -> Callable[[Any], object] | None:
    """None for a type that JSON has as it is."""
    arguments = typing.get_args(kind)
    if kind is Proof:
        return Proof.of
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return functools.partial(load, kind)
    if typing.get_origin(kind) is tuple:
        each = _converter(arguments[0])
        return tuple if each is None else lambda items: tuple(map(each, items))
    return _converter(arguments[0]) if type(None) in arguments else None
