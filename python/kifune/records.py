"""Gomoku and Hex game files: SGF, RenLib, .psq, .pos, .sav, .bdt, typed moves and Gomocup offsets."""

import itertools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, Self, TypeAlias, cast

from . import _native, _questions, gomoku, hex
from ._linked import LinkedDict, LinkedList
from ._stones import Colour, Move, move_string, name_of

__all__ = ["Node", "Record", "Written", "convert", "dumps", "read", "write"]

Format: TypeAlias = Literal["sgf", "lib", "psq", "pos", "sav", "bdt", "moves", "offsets"]
Game: TypeAlias = Literal["gomoku", "hex"]
_Board: TypeAlias = gomoku.Board | hex.Board
_Path: TypeAlias = str | os.PathLike[str]
_Games: TypeAlias = "Record | _Board | Iterable[Record | _Board]"


class Record:
    """One game, study or library: a tree of variations. It holds what a file said, legal or not."""

    def __init__(
        self,
        board: _Board,
        *,
        black: str | None = None,
        white: str | None = None,
        opening: gomoku.OpeningState | None = None,
    ):
        """A board's set-up and moves, the players' names, and the opening that it began with."""
        if isinstance(board, gomoku.Board):
            self._native = _native.GameRecord.of_gomoku(board._native)
        elif isinstance(board, hex.Board):
            self._native = _native.GameRecord.of_hex(board._native)
            _, has_swap_rule, *_ = board._setup
            if has_swap_rule:
                self._native.set_property(0, "RU", ["swap"])
        else:
            raise TypeError(f"expected a gomoku or Hex Board, not {board!r}")
        for colour, name in (("black", black), ("white", white)):
            if name is not None:
                self._native.set_player(colour, name)
        if opening is not None:
            self._native.set_opening(opening._native)

    @classmethod
    def _of(cls, native: _native.GameRecord) -> Self:
        record = cls.__new__(cls)
        record._native = native
        return record

    @property
    def game(self) -> Game:
        return "hex" if self._native.is_hex() else "gomoku"

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self._native.shape()

    @property
    def rule(self) -> str | None:
        """A RenLib library or a .bdt is renju. If a file names no rule, a board plays freestyle."""
        return self._native.rule()

    @property
    def imposed_moves(self) -> int:
        """How many first moves a tournament imposed, for a review to skip."""
        return self._native.imposed_moves()

    @property
    def opening(self) -> gomoku.OpeningState | None:
        """The opening rule and its steps, if the file has them. It raises ValueError if they break
        that rule, or if the game starts with other stones."""
        native = self._native.opening()
        return None if native is None else gomoku.OpeningState._of(native)

    @property
    def root(self) -> "Node":
        return Node(self, 0)

    def main_line(self) -> "list[Node]":
        """From the root, which comes first."""
        return [Node(self, index) for index in self._native.main_line()]

    def board(self, *, swap: bool = False) -> _Board:
        """The end of the main line; see `Node.board`."""
        return Node(self, self._native.main_line()[-1]).board(swap=swap)

    def __repr__(self) -> str:
        (rows, columns), nodes = self.shape, self._native.node_count() - 1
        return (
            f"<{self.__module__}.Record {self.rule or self.game} {columns}x{rows}, {nodes} nodes>"
        )


@dataclass(frozen=True)
class Node:
    """A place in a record's tree."""

    record: Record = field(repr=False)
    index: int

    @property
    def move(self) -> str | None:
        """None for the root, and for a node that only sets up stones or holds notes."""
        return cast("str | None", self._read("played"))

    @property
    def colour(self) -> Colour | None:
        return cast("Colour | None", self._read("colour"))

    @property
    def parent(self) -> "Node | None":
        index = cast("int | None", self._read("parent"))
        return None if index is None else Node(self.record, index)

    @property
    def children(self) -> "list[Node]":
        """The first continues the main line."""
        return [Node(self.record, index) for index in cast("list[int]", self._read("children"))]

    @property
    def comment(self) -> str:
        return cast(str, self._read("comment"))

    @property
    def labels(self) -> dict[str, str]:
        """From point to text. Changing it changes the record."""
        return LinkedDict(self._labels, self._set_label)

    def _labels(self) -> dict[str, str]:
        return dict(cast("list[tuple[str, str]]", self._read("labels")))

    def _set_label(self, point: str, text: str | None) -> None:
        name = name_of(point).strip().lower()
        others = {at: old for at, old in self._labels().items() if at != name}
        self.annotate(labels=others if text is None else others | {name: text})

    @property
    def properties(self) -> dict[str, list[str]]:
        """All else, by SGF's names: on the root, "PB" is Black's name and "RE" the result.

        Changing it, or one of its lists, changes the record. A string stands for a list of one.
        """
        return LinkedDict(self._properties, self._set_property)

    def _properties(self) -> dict[str, list[str]]:
        properties: dict[str, list[str]] = {}
        for name, values in cast("list[tuple[str, list[str]]]", self._read("properties")):
            properties.setdefault(name, []).extend(values)
        return {
            name: LinkedList(values, partial(self._set_property, name))
            for name, values in properties.items()
        }

    def _set_property(self, name: str, values: str | Iterable[str] | None) -> None:
        listed = [values] if isinstance(values, str) else [] if values is None else list(values)
        self.record._native.set_property(self.index, name, listed)

    @property
    def seconds(self) -> float | None:
        """The time that the move took."""
        milliseconds = cast("int | None", self._read("milliseconds"))
        return None if milliseconds is None else milliseconds / 1000

    def annotate(
        self, comment: str | None = None, *, labels: Mapping[str, str] | None = None
    ) -> None:
        """Replaces the comment, the labels, or both."""
        if labels is not None:
            self.record._native.set_labels(self.index, [(name_of(p), labels[p]) for p in labels])
        if comment is not None:
            self.record._native.set_comment(self.index, comment)

    def add(self, move: Move) -> "Node":
        """The child with this move, which must be legal. A new one becomes the last variation."""
        board = self.board(swap=True)
        colour = board.to_move
        board.push(move)
        name = board.moves[-1]
        known = (child for child in self.children if (child.move, child.colour) == (name, colour))
        return next(known, None) or Node(
            self.record, self.record._native.add(self.index, colour, name)
        )

    def board(self, *, swap: bool = False) -> _Board:
        """The position here, with the moves since the last set-up. An illegal one is a ValueError.

        Hex's swap rule is in force if the line has a swap, or the record or `swap` says so.
        """
        record = self.record
        line = record._native.played(self.index, swap)
        stones = move_string(line["black"]), move_string(line["white"]), line["to_move"]
        board: _Board
        if record.game == "hex":
            board = hex.Board.__new__(hex.Board)
            board._start(_native.HexBoard, (record.shape, line["swap"], *stones), line["moves"])
        else:
            setup = (record.rule or "freestyle", str(record.shape[0]), *stones)
            board = gomoku.Board.__new__(gomoku.Board)
            board._start(_native.GomokuBoard, setup, line["moves"])
        if count := record.imposed_moves:
            moves = (move for node in record.main_line() if (move := node.move))
            board._imposed = tuple(itertools.islice(moves, count))
        return board

    def _read(self, name: str) -> object:
        return self.record._native.node(self.index)[name]


@dataclass(frozen=True)
class Written:
    data: bytes
    losses: dict[str, int]
    """What the format could not hold, such as "comments", and how many."""


@dataclass(frozen=True)
class _Reading:
    format: str | None
    is_hex: bool
    size: int | None
    rule: str | None
    encoding: str | None


def read(
    source: _Path | bytes,
    *,
    format: Format | None = None,
    game: Game = "gomoku",
    size: int | None = None,
    rule: str | None = None,
    encoding: str | None = None,
) -> list[Record]:
    """The games of a file, or of its bytes. Its content tells its format and encoding.

    `game` and `size` are for move strings and offsets, which name neither. `rule` replaces the
    file's. A damaged file raises ValueError, which names the place.
    """
    if game not in ("gomoku", "hex"):
        raise ValueError(f"unknown game {game!r}: use gomoku or hex")
    if isinstance(source, bytearray | memoryview):
        source = bytes(source)
    if not isinstance(source, bytes):
        # This raises the usual OSError, with the file's name.
        Path(source).stat()
    size = _questions.count("size", size, 99)
    reading = _Reading(format, game == "hex", size, rule, encoding)
    return [Record._of(native) for native in _native.read_records(source, reading)]


def dumps(games: _Games, format: Format = "sgf") -> Written:
    """Records or boards as the bytes of a file."""
    listed = [games] if isinstance(games, Record | gomoku.Board | hex.Board) else games
    records = [game if isinstance(game, Record) else Record(game) for game in listed]
    written = _native.write_records([record._native for record in records], format)
    return Written(written["data"], dict(written["losses"]))


def write(games: _Games, path: _Path, format: Format | None = None) -> dict[str, int]:
    """Writes a new file in the format that its name implies, and returns what that cannot hold.

    An existing file raises FileExistsError, and is never overwritten. The file appears whole or
    not at all.
    """
    format = format or cast("Format | None", _native.format_of_path(path))
    if format is None:
        raise ValueError(f"the name {path} implies no format: give one, such as 'sgf'")
    written = dumps(games, format)
    _native.write_new_file(path, written.data)
    return written.losses


def convert(source: _Path, target: _Path, format: Format | None = None) -> dict[str, int]:
    """`write(read(source), target, format)`."""
    return write(read(source), target, format)
