"""Draws the gomoku engine's strength against the core-hours that its networks took to train."""

import argparse
import csv
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a TSV with network, core_hours, elo and error")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    hours, elos, errors = (
        [float(row[key]) for row in rows] for key in ("core_hours", "elo", "error")
    )

    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.add_subplot(
        xlabel="core-hours of self-play and fitting since commit 9c13bdf",
        ylabel="Elo over commit 9c13bdf",
    )
    axes.errorbar(hours, elos, errors, fmt="o-", capsize=3)
    for row, place in zip(rows, zip(hours, elos, strict=True), strict=True):
        axes.annotate(row["network"], place, (5, -12), textcoords="offset points", fontsize=8)
    axes.margins(x=0.15, y=0.1)
    figure.savefig(arguments.picture)


if __name__ == "__main__":
    main()
