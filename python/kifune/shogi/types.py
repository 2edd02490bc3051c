"""Sides, piece types and results. The native module finds the members by their order."""

from enum import IntEnum, StrEnum

__all__ = ["Color", "GameResult", "PieceType"]

_USI_NAMES = ["", "P", "L", "N", "S", "B", "R", "G", "K", "+P", "+L", "+N", "+S", "+B", "+R"]


class Color(IntEnum):
    BLACK = 0
    WHITE = 1


class PieceType(IntEnum):
    """Numbered as in cshogi and rsshogi."""

    NO_PIECE_TYPE = 0
    PAWN = 1
    LANCE = 2
    KNIGHT = 3
    SILVER = 4
    BISHOP = 5
    ROOK = 6
    GOLD = 7
    KING = 8
    PRO_PAWN = 9
    PRO_LANCE = 10
    PRO_KNIGHT = 11
    PRO_SILVER = 12
    HORSE = 13
    DRAGON = 14

    def to_usi(self) -> str:
        return _USI_NAMES[self]

    def __str__(self) -> str:
        return self.to_usi()


class GameResult(StrEnum):
    """Names and not numbers, because hcpe and psv number their results differently."""

    DRAW = "DRAW"
    BLACK_WIN = "BLACK_WIN"
    WHITE_WIN = "WHITE_WIN"
