"""A board as an RGB image, laid out like its diagram."""

import numpy as np
from numpy.typing import NDArray

from .. import hex
from ._settings import Board

STEP = 32
"""The pixels from one point to the next."""
WOOD, LINE, BLACK, WHITE, MARK = range(5)
PALETTE = np.array(
    [(222, 184, 120), (110, 80, 40), (25, 25, 25), (245, 245, 245), (210, 40, 40)], np.uint8
)


def picture(board: Board) -> NDArray[np.uint8]:
    """`[height, width, 3]`. The last stone is marked, and Hex's edges have their owners' colours."""
    (rows, columns), is_hex = board.shape, isinstance(board, hex.Board)
    slant, rise = (0.5, 3**0.5 / 2) if is_hex else (0.0, 1.0)
    # Video encoders want even sides.
    height, width = (
        2 * round(STEP / 2 * (steps + 2))
        for steps in ((rows - 1) * rise, columns - 1 + (rows - 1) * slant)
    )
    y, x = (np.indices((height, width)) + 0.5) / STEP - 1
    row = y / rise if is_hex else rows - 1 - y
    column = x - row * slant
    image = np.full((height, width), WOOD)
    half = 0.5 / STEP + 0.01
    within = (abs(2 * row - rows + 1) < rows - 1 + 2 * half) & (
        abs(2 * column - columns + 1) < columns - 1 + 2 * half
    )
    for line in (row, column, row + column) if is_hex else (row, column):
        image[within & (abs(line - line.round()) < half)] = LINE
    if is_hex:
        past_rows = abs(row - (rows - 1) / 2) - (rows - 1) / 2
        past_columns = abs(column - (columns - 1) / 2) - (columns - 1) / 2
        edge = abs(np.maximum(past_rows, past_columns) - 0.75) < 0.08
        image[edge] = np.where(past_rows > past_columns, BLACK, WHITE)[edge]
    nearest_row = row.round().clip(0, rows - 1).astype(int)
    nearest_column = (x - nearest_row * slant).round().clip(0, columns - 1).astype(int)
    distance = np.hypot((row - nearest_row) * rise, x - nearest_row * slant - nearest_column)
    stone = board.stones()[nearest_row, nearest_column]
    for code, colour in ((1, BLACK), (2, WHITE)):
        image[(stone == code) & (distance < 0.45)] = colour
    if moves := board.moves:
        is_last = nearest_row * columns + nearest_column == board.action(moves[-1])
        image[is_last & (distance < 0.12)] = MARK
    return PALETTE.take(image, axis=0)
