"""The trainer's pictures."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from kifune.gomoku import Board

from .files import write_whole

_CURVES = {
    "training_loss": "training loss",
    "value_loss": "held-out value loss",
    "policy_loss": "held-out policy loss",
    "policy_accuracy": "held-out move accuracy",
}


def learning_curves(history: Sequence[Mapping[str, float]], path: Path) -> None:
    figure = Figure((12, 3), layout="constrained")
    for place, (key, title) in enumerate(_CURVES.items(), 1):
        axes = figure.add_subplot(1, len(_CURVES), place, title=title, xlabel="epoch")
        known = [figures for figures in history if key in figures]
        axes.plot(
            [figures["epoch"] for figures in known], [figures[key] for figures in known], "o-"
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _save(figure, path)


def elo_by_generation(results: Sequence[Mapping[str, Any]], path: Path) -> None:
    """Each bar is the 95% interval of one gate match, so errors add up along the line."""
    figure = Figure((6, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="generation", ylabel="Elo above the starting network")
    promoted = [{"generation": 0, "elo": 0}, *(r for r in results if r["promoted"])]
    axes.plot([r["generation"] for r in promoted], [r["elo"] for r in promoted], label="promoted")
    for result in results:
        low, high = result["elo_interval"]
        colour = "C0" if result["promoted"] else "grey"
        axes.vlines(result["generation"], low, high, colour)
        axes.plot(result["generation"], result["elo"], "o", color=colour)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    _save(figure, path)


def heat_maps(board: Board, policies: Mapping[str, NDArray[np.float32]], path: Path) -> None:
    """All on one scale, with row 1 at the bottom."""
    figure = Figure((3.4 * len(policies) + 0.8, 3.6), layout="constrained")
    side, highest = board.shape[0], max(float(policy.max()) for policy in policies.values())
    for place, (title, policy) in enumerate(policies.items(), 1):
        axes = figure.add_subplot(1, len(policies), place, title=title)
        image = axes.imshow(policy, "YlOrRd", vmin=0, vmax=highest, origin="lower")
        for code, colour in [(1, "black"), (2, "white")]:
            rows, columns = np.nonzero(board.stones() == code)
            axes.scatter(columns, rows, (150 / side) ** 2, colour, edgecolors="black")
        axes.set_xticks(range(side), [chr(ord("a") + column) for column in range(side)])
        axes.set_yticks(range(side), [str(row + 1) for row in range(side)])
    figure.colorbar(image, ax=figure.axes, label=f"probability ({board.to_move} to move)")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix.removeprefix("."))
    write_whole(path, picture.getvalue())
