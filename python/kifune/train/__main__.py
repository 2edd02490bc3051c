"""The command line of the trainer."""

import argparse
import json
import math
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

try:
    import torch
except ImportError:
    sys.exit("error: training needs PyTorch: install the package with its `train` extra")

from . import data, storage
from .fit import Settings, fit, validate
from .model import Model

CHECKPOINT = "checkpoint.safetensors"
NETWORK = "network.safetensors"
DIVERGED_LOSS = 10
"""Knowing nothing costs about 2."""


def main() -> int:
    arguments = _parser().parse_args()
    try:
        _run_fit(arguments)
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"stopped; finished epochs are in {arguments.output}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m kifune.train")
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("fit", help="train the gomoku network on self-play").add_argument
    add("data", nargs="+", type=Path, help="shards, or folders of them")
    add("--output", required=True, type=Path, help=f"a new folder for {CHECKPOINT} and {NETWORK}")
    add("--start", type=Path, help="a float checkpoint to go on from (default: random weights)")
    add("--epochs", type=_positive(int), default=4, help="default: %(default)s")
    add("--batch-size", type=_positive(int), default=1024, help="default: %(default)s")
    add("--learning-rate", type=_positive(float), default=0.004, help="default: %(default)s")
    add("--device", help="such as cpu or cuda (default: cuda if there is one)")
    add("--threads", type=_positive(int), default=1, help="default: %(default)s")
    add("--seed", type=int, default=0, help="default: %(default)s")
    add("--json", action="store_true", help="print the result as one JSON object")
    return parser


def _positive(parse: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        value = parse(text)
        if not 0 < value < math.inf:
            raise ValueError(text)
        return value

    return positive_number


def _device(name: str | None) -> torch.device:
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(f"cannot use the device {name!r}: {error}") from error


def _run_fit(arguments: argparse.Namespace) -> None:
    checkpoint, network = arguments.output / CHECKPOINT, arguments.output / NETWORK
    if checkpoint.exists() or network.exists():
        raise ValueError(f"{arguments.output} already holds a network: choose another --output")
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    device = _device(arguments.device)
    settings = Settings(arguments.epochs, arguments.batch_size, arguments.learning_rate, device)
    model = storage.load_checkpoint(arguments.start) if arguments.start else Model()
    training, validation = data.load(arguments.data)
    arguments.output.mkdir(parents=True, exist_ok=True)
    print(f"{len(training)} positions to train on, {len(validation)} held out", file=sys.stderr)

    scores: dict[str, float] = {}
    for epoch, loss in enumerate(fit(model, training, settings), 1):
        if not loss < DIVERGED_LOSS:
            raise ValueError(f"epoch {epoch} diverged (loss {loss:.3g}): lower --learning-rate")
        storage.save_checkpoint(model, checkpoint)
        storage.export_network(model, network)
        scores = {"training_loss": loss}
        if len(validation) > 0:
            scores |= asdict(validate(model, validation, settings))
        figures = (f"{name.replace('_', ' ')} {value:.4f}" for name, value in scores.items())
        print(", ".join([f"epoch {epoch}", *figures]), file=sys.stderr)
    files = {"network": str(network), "checkpoint": str(checkpoint)}
    report = {**files, "positions": len(training), **scores}
    print(json.dumps(report) if arguments.json else f"wrote {network} and {checkpoint}")


if __name__ == "__main__":
    sys.exit(main())
