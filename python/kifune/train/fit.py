"""The training loop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from tqdm import tqdm

from kifune._native import Samples

from .data import batches
from .losses import measure, predict
from .model import Model
from .storage import WEIGHT_LIMIT

WARM_UP_STEPS = 100
WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class Settings:
    epochs: int
    batch_size: int
    learning_rate: float
    device: torch.device


@dataclass(frozen=True)
class Scores:
    value_loss: float
    policy_loss: float
    policy_accuracy: float


def fit(model: Model, samples: Samples, settings: Settings) -> Iterator[float]:
    """Trains `model` in place, and yields the mean loss of each finished epoch.

    The network is the same under the board's symmetries and a swap of colours, so positions need
    no augmentation.
    """
    model.to(settings.device)
    optimiser = torch.optim.AdamW(
        model.parameters(),
        settings.learning_rate,
        (0.9, 0.98),
        weight_decay=WEIGHT_DECAY,
        fused=True,
    )
    epoch_steps = math.ceil(len(samples) / settings.batch_size)
    steps = settings.epochs * epoch_steps
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(1, (step + 1) / WARM_UP_STEPS) * (1 - step / steps)
    )
    for epoch in range(1, settings.epochs + 1):
        total = torch.zeros((), device=settings.device)
        order = torch.randperm(len(samples))
        shuffled = batches(samples, order, settings.batch_size, settings.device)
        for batch in tqdm(shuffled, f"epoch {epoch}", epoch_steps, leave=False, disable=None):
            optimiser.zero_grad()
            prediction = predict(model, batch, fused=settings.device.type == "cpu")
            loss = measure(prediction, batch).total()
            total += loss.detach()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            _keep_quantisable(model)
        yield total.item() / epoch_steps


@torch.no_grad()
def validate(model: Model, samples: Samples, settings: Settings) -> Scores:
    totals = torch.zeros(3)
    for batch in batches(samples, torch.arange(len(samples)), 1024, settings.device):
        losses = measure(predict(model, batch, fused=settings.device.type == "cpu"), batch)
        means = torch.stack([losses.value, losses.policy, losses.accuracy]).cpu()
        totals += means * len(batch.best)
    return Scores(*(totals / len(samples)).tolist())


@torch.no_grad()
def _keep_quantisable(model: Model) -> None:
    for layer in model.children():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
