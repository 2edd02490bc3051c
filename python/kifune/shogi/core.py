"""The board and the four kinds of move."""

from kifune.shogi._native import (
    AperyMove,
    AperyMove32,
    Board,
    Move,
    Move32,
    PositionState,
    UsiPositionParts,
    ValidationIssue,
    ValidationReport,
    normalize_usi_position,
    parse_usi_position,
    parse_usi_position_parts,
    to_move,
)
from kifune.shogi.types import Color, GameResult, Piece, PieceType, Square

__all__ = [
    "AperyMove",
    "AperyMove32",
    "Board",
    "Color",
    "GameResult",
    "Move",
    "Move32",
    "Piece",
    "PieceType",
    "PositionState",
    "Square",
    "UsiPositionParts",
    "ValidationIssue",
    "ValidationReport",
    "normalize_usi_position",
    "parse_usi_position",
    "parse_usi_position_parts",
    "to_move",
]
