"""The settings that all environments take."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypedDict

from .. import gomoku, hex
from .._stones import Move

Game: TypeAlias = Literal["gomoku", "hex"]
Board: TypeAlias = gomoku.Board | hex.Board
Size: TypeAlias = int | tuple[int, int]
Illegal: TypeAlias = Literal["lose", "raise"]
RenderMode: TypeAlias = Literal["ansi", "human", "rgb_array"]


class Options(TypedDict, total=False):
    rule: str | None
    size: Size | None
    swap: bool
    illegal: Illegal
    render_mode: RenderMode | None


class SoloOptions(Options, total=False):
    level: int | str
    nodes: int | None
    opponent: Callable[[Board], Move] | None
    opens: bool | None


def empty_board(game: Game, rule: str | None, size: Size | None, swap: bool) -> Board:
    if game == "hex":
        if rule is not None:
            raise ValueError(f"Hex has no rule {rule!r}: its only option is swap")
        return hex.Board(size=11 if size is None else size, swap=swap)
    if game != "gomoku":
        raise ValueError(f"unknown game {game!r}: use gomoku or hex, and name renju as the rule")
    if swap:
        raise ValueError("only Hex has the swap rule")
    if isinstance(size, tuple):
        raise TypeError(f"a gomoku board is square, so its size is one number, not {size}")
    rule = "freestyle" if rule is None else rule
    return gomoku.Board(rule=rule, size=15 if size is None else size)
