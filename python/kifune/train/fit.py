"""Epochs of gradient descent, and validation."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from tqdm import tqdm

from kifune._native import Samples

from .data import SYMMETRIES, batches
from .hex_model import HexModel
from .hex_samples import HexSamples
from .losses import assess
from .model import Model
from .storage import WEIGHT_LIMIT, Network

WARM_UP_STEPS = 100
WEIGHT_DECAY = 0.01
MUON_WEIGHT_DECAY = 0.1
"""Nothing else keeps the Hex network's activations within the engine's 16 bits."""


@dataclass(frozen=True)
class Settings:
    epochs: int
    batch_size: int
    learning_rate: float
    device: torch.device
    seed: int


@dataclass(frozen=True)
class Scores:
    value_loss: float
    policy_loss: float
    policy_accuracy: float


class Fitter:
    """Trains `model` in place. An epoch depends only on the seed and the state before it."""

    def __init__(self, model: Network, samples: Samples | HexSamples, settings: Settings) -> None:
        self._model, self._samples, self._settings = model.to(settings.device), samples, settings
        self._optimisers = _optimisers(model)

    def state(self) -> dict[str, Any]:
        optimisers = {name: each.state_dict() for name, each in self._optimisers.items()}
        return {"model": self._model.state_dict(), **optimisers}

    def restore(self, state: dict[str, Any]) -> None:
        self._model.load_state_dict(state["model"])
        for name, optimiser in self._optimisers.items():
            optimiser.load_state_dict(state[name])

    def run_epoch(self, epoch: int) -> float:
        """The mean loss of the epoch, which counts from 1."""
        settings, count = self._settings, len(self._samples)
        random = torch.Generator().manual_seed(settings.seed + (epoch << 32))
        order = torch.randperm(count, generator=random)
        symmetries = torch.randint(SYMMETRIES, [count], generator=random)
        shuffled = batches(self._samples, order, settings.batch_size, settings.device, symmetries)
        steps = math.ceil(count / settings.batch_size)
        shown = tqdm(shuffled, f"epoch {epoch}", steps, leave=False, disable=None)
        total = torch.zeros((), device=settings.device)
        for step, batch in enumerate(shown, (epoch - 1) * steps):
            share = min(1, (step + 1) / WARM_UP_STEPS) * (1 - step / (settings.epochs * steps))
            self._model.zero_grad()
            loss = assess(self._model, batch, settings.device).total(self._model)
            total += loss.detach()
            torch.autograd.backward(loss)
            for optimiser in self._optimisers.values():
                # Each further board size can add a step to an epoch.
                optimiser.param_groups[0]["lr"] = settings.learning_rate * max(share, 0)
                optimiser.step()
            if isinstance(self._model, Model):
                _keep_quantisable(self._model)
        return total.item() / steps


def _optimisers(model: Network) -> dict[str, torch.optim.Optimizer]:
    """Muon suits the square matrices of a deep trunk, and AdamW takes the rest."""
    deep = model.block_weights() if isinstance(model, HexModel) else []
    rest = [each for each in model.parameters() if not any(each is other for other in deep)]
    found: dict[str, torch.optim.Optimizer] = {
        "optimiser": torch.optim.AdamW(
            rest, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )
    }
    if deep:
        found["muon"] = torch.optim.Muon(
            deep, weight_decay=MUON_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"
        )
    return found


@torch.no_grad()
def validate(model: Network, samples: Samples | HexSamples, device: torch.device) -> Scores:
    totals = torch.zeros(3)
    for batch in batches(samples, torch.arange(len(samples)), 1024, device):
        losses = assess(model, batch, device)
        means = torch.stack([losses.value, losses.policy, losses.accuracy]).cpu()
        totals += means * len(batch.best)
    return Scores(*(totals / len(samples)).tolist())


@torch.no_grad()
def _keep_quantisable(model: Model) -> None:
    for layer in model.children():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
