"""The SFENs of the even game and the usual handicaps. `Board.from_handicap` knows more."""

from enum import Enum
from types import MappingProxyType

from kifune.shogi._native import Board, PositionState

__all__ = [
    "HANDICAP_TO_SFEN",
    "SFEN_TO_HANDICAP",
    "InitialPosition",
    "handicap_to_sfen",
    "sfen_to_handicap",
]

_SFENS: dict[str, str] = {}


def _named(handicap: str) -> str:
    return _SFENS.setdefault(handicap, Board.from_handicap(handicap).to_sfen())


class InitialPosition(Enum):
    STANDARD = _named("平手")
    EMPTY = PositionState().to_sfen()
    HANDICAP_LANCE = _named("香落ち")
    HANDICAP_RIGHT_LANCE = _named("右香落ち")
    HANDICAP_BISHOP = _named("角落ち")
    HANDICAP_ROOK = _named("飛車落ち")
    HANDICAP_ROOK_LANCE = _named("飛香落ち")
    HANDICAP_2_PIECES = _named("二枚落ち")
    HANDICAP_3_PIECES = _named("三枚落ち")
    HANDICAP_4_PIECES = _named("四枚落ち")
    HANDICAP_5_PIECES = _named("五枚落ち")
    HANDICAP_LEFT_5_PIECES = _named("左五枚落ち")
    HANDICAP_6_PIECES = _named("六枚落ち")
    HANDICAP_8_PIECES = _named("八枚落ち")
    HANDICAP_10_PIECES = _named("十枚落ち")


_NAMES = {sfen: handicap for handicap, sfen in _SFENS.items()}
HANDICAP_TO_SFEN = MappingProxyType(_SFENS)
SFEN_TO_HANDICAP = MappingProxyType(_NAMES)


def handicap_to_sfen(handicap: str) -> str:
    """From a Japanese name. An unknown one raises KeyError."""
    return _SFENS[handicap]


def sfen_to_handicap(sfen: str) -> str | None:
    return _NAMES.get(sfen)
