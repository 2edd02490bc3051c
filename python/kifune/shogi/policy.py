"""dlshogi's policy labels, and a compact numbering of those that some legal move has."""

from kifune.shogi._native import (
    compact_move_label,
    compact_move_label_to_move_label,
    is_structurally_valid_move_label,
    move_label,
    move_label_to_compact,
)
from kifune.shogi.dlshogi import MOVE_LABEL_COUNT

__all__ = [
    "COMPACT_MOVE_LABEL_COUNT",
    "COMPACT_TO_MOVE_LABEL",
    "MOVE_LABEL_COUNT",
    "MOVE_LABEL_TO_COMPACT",
    "compact_move_label",
    "compact_move_label_to_move_label",
    "is_structurally_valid_move_label",
    "move_label",
    "move_label_to_compact",
]

MOVE_LABEL_TO_COMPACT = tuple(map(move_label_to_compact, range(MOVE_LABEL_COUNT)))
COMPACT_TO_MOVE_LABEL = tuple(filter(is_structurally_valid_move_label, range(MOVE_LABEL_COUNT)))
COMPACT_MOVE_LABEL_COUNT = len(COMPACT_TO_MOVE_LABEL)
