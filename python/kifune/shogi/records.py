"""KIF, KI2 and CSA records. Format and encoding are told from the content, and every move is checked."""

import os
from dataclasses import dataclass
from typing import Any

from kifune.shogi import _native
from kifune.shogi._native import Move
from kifune.shogi.types import GameResult

__all__ = ["Line", "Record", "parse", "read"]


@dataclass(frozen=True)
class Line:
    """The main line or a variation. `evals`, `seconds` and `comments` have one item a move."""

    parent: int | None
    """The line that a variation leaves, as an index into `Record.lines`."""
    depth: int
    """How many moves lead from the record's start to this line's first."""
    moves: list[Move]
    evals: list[int | None]
    """Of the position that each move was played in, for Black."""
    seconds: list[float | None]
    comments: list[list[str]]
    opening_comments: list[str]
    closing_comments: list[str]
    ending: str | None
    result: GameResult | None
    """None for an unfinished game."""


@dataclass(frozen=True)
class Record:
    sfen: str
    """The start position."""
    black: str | None
    white: str | None
    headers: list[tuple[str, str]]
    lines: list[Line]
    """The main line, and then the variations in the file's order."""

    @property
    def main(self) -> Line:
        return self.lines[0]


def read(path: str | os.PathLike[str]) -> list[Record]:
    """All the games in a file. A bad one raises ValueError with its line and cause."""
    return [_record(**fields) for fields in _native.read_records(path)]


def parse(text: str | bytes) -> list[Record]:
    """As `read`, from the content of a file."""
    data = text.encode() if isinstance(text, str) else text
    return [_record(**fields) for fields in _native.parse_records(data)]


def _record(lines: list[dict[str, Any]], **fields: Any) -> Record:
    return Record(lines=[Line(**line) for line in lines], **fields)
