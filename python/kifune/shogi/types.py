"""Sides, pieces, squares, sets of squares, hands and results."""

from enum import StrEnum

from kifune.shogi._native import (
    Bitboard,
    Color,
    Hand,
    MoveType,
    Piece,
    PieceType,
    RepetitionState,
    Square,
)

__all__ = [
    "Bitboard",
    "Color",
    "GameResult",
    "Hand",
    "MoveType",
    "Piece",
    "PieceType",
    "RepetitionState",
    "Square",
]


class GameResult(StrEnum):
    """Names and not numbers, because hcpe and psv number their results differently."""

    DRAW = "DRAW"
    BLACK_WIN = "BLACK_WIN"
    WHITE_WIN = "WHITE_WIN"
