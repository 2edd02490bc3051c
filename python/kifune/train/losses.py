"""What the network predicts for a batch, and how wrong that is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .data import NO_TARGET, Batch
from .model import Model
from .sums import FusedSums, PlainSums

RESULT_SHARE = 0.1
"""The part of the value target that is the game's result. Searches give the rest."""
POLICY_WEIGHT = 0.2
DRAW_WEIGHT = 0.1


@dataclass(frozen=True)
class Prediction:
    advantages: Tensor
    draw_logits: Tensor
    policy_logits: Tensor


@dataclass(frozen=True)
class Losses:
    value: Tensor
    policy: Tensor
    draw: Tensor
    accuracy: Tensor

    def total(self) -> Tensor:
        return self.value + POLICY_WEIGHT * self.policy + DRAW_WEIGHT * self.draw


def predict(model: Model, batch: Batch, *, fused: bool) -> Prediction:
    cells = FusedSums(model, batch) if fused else PlainSums(model, batch)
    values, queries = model.heads(cells.pool(), batch.situations)
    priors = model.threat_logits.expand(len(queries), -1).gather(1, batch.threats)
    # Bare points share one cell. Padding's log(0) is kept finite, which the CPU handles faster.
    sharing = (batch.multiplicities + 1e-12).log()
    return Prediction(values[:, 0], values[:, 1], cells.logits(queries) + priors + sharing)


def measure(prediction: Prediction, batch: Batch) -> Losses:
    target = torch.lerp(batch.win_rates, batch.results, RESULT_SHARE)
    value = functional.binary_cross_entropy_with_logits(prediction.advantages, target)

    # The draw logit says how much of the room that the expected result leaves is draws.
    room = 2 * (-prediction.advantages.detach().abs()).sigmoid()
    draws = (room * prediction.draw_logits.sigmoid()).clamp(1e-5, 1 - 1e-5)
    draw = functional.binary_cross_entropy(draws, (batch.results == 0.5).float())

    targets = (batch.best != NO_TARGET).sum().clamp(min=1)
    logits = prediction.policy_logits
    policy = functional.cross_entropy(logits, batch.best, ignore_index=NO_TARGET, reduction="sum")
    hits = (logits.argmax(1) == batch.best).sum()
    return Losses(value, policy / targets, draw, hits / targets)
