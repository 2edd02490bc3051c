"""What the network predicts for a batch, and how wrong that is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .convolutional import Convolutional
from .data import NO_TARGET, Batch, LineBatch, PlaneBatch
from .hex_model import HexModel
from .hex_samples import HexBatch
from .model import Model
from .storage import Network
from .sums import FusedSums, PlainSums

RESULT_SHARE = 0.1
"""The part of the value target that is the game's result. Searches give the rest."""
POLICY_WEIGHT = {Model: 0.2, Convolutional: 1.0, HexModel: 0.5}
"""The line network is small, and alpha-beta needs its value most."""
ILLEGAL_LOGIT = -1e4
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

    def total(self, model: Network) -> Tensor:
        return self.value + POLICY_WEIGHT[type(model)] * self.policy + DRAW_WEIGHT * self.draw


def assess(model: Network, batch: Batch | HexBatch, device: torch.device) -> Losses:
    if isinstance(model, HexModel):
        assert isinstance(batch, HexBatch)
        return _assess_hex(model, batch, device)
    assert isinstance(batch, Batch)
    return measure(predict(model, batch, fused=device.type == "cpu"), batch)


def _assess_hex(model: HexModel, batch: HexBatch, device: torch.device) -> Losses:
    with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
        advantages, logits = model(batch.kinds)
    value = functional.binary_cross_entropy_with_logits(advantages, batch.win_rates)
    policy = functional.cross_entropy(logits, batch.policies)
    accuracy = (logits.argmax(1) == batch.best).float().mean()
    return Losses(value, policy, torch.zeros_like(value), accuracy)


def predict(model: Model | Convolutional, batch: Batch, *, fused: bool) -> Prediction:
    """`fused` lets the line network use its CPU kernels."""
    if isinstance(model, Convolutional):
        assert isinstance(batch, PlaneBatch)
        values, logits = model(batch.planes, batch.white_moves)
        return Prediction(values[:, 0], values[:, 1], logits.where(batch.legal, ILLEGAL_LOGIT))
    assert isinstance(batch, LineBatch)
    cells = FusedSums(model, batch) if fused else PlainSums(model, batch)
    values, queries = model.heads(cells.pool(), batch.situations)
    priors = model.threat_logits.expand(len(queries), -1).gather(1, batch.threats)
    # Bare points share one cell. Padding's log(0) is kept finite, which the CPU handles faster.
    sharing = (batch.multiplicities + 1e-12).log()
    return Prediction(values[:, 0], values[:, 1], cells.logits(queries) + priors + sharing)


def measure(prediction: Prediction, batch: Batch) -> Losses:
    target, known = torch.lerp(batch.win_rates, batch.results, RESULT_SHARE), batch.value_weights
    value = functional.binary_cross_entropy_with_logits(prediction.advantages, target, known)

    # The draw logit says how much of the room that the expected result leaves is draws.
    room = 2 * (-prediction.advantages.detach().abs()).sigmoid()
    draws = (room * prediction.draw_logits.sigmoid()).clamp(1e-5, 1 - 1e-5)
    draw = functional.binary_cross_entropy(draws, (batch.results == 0.5).float(), known)

    targets = (batch.best != NO_TARGET).sum().clamp(min=1)
    logits = prediction.policy_logits
    policy = functional.cross_entropy(logits, batch.best, ignore_index=NO_TARGET, reduction="sum")
    hits = (logits.argmax(1) == batch.best).sum()
    return Losses(value, policy / targets, draw, hits / targets)
