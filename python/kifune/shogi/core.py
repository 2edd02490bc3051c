"""The board and the four kinds of move."""

from kifune.shogi._native import AperyMove, AperyMove32, Board, Move, Move32
from kifune.shogi.types import Color, GameResult, PieceType

__all__ = [
    "AperyMove",
    "AperyMove32",
    "Board",
    "Color",
    "GameResult",
    "Move",
    "Move32",
    "PieceType",
]
