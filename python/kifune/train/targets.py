"""What a gomoku network should say of a batch, and how wrong it is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .network import Losses

NO_TARGET = -1
RESULT_SHARE = 0.2
"""The part of the value target that is the game's result. Searches give the rest."""
DRAW_WEIGHT = 0.1


@dataclass(frozen=True)
class Targets:
    """The arrays of `kifune_training::gomoku::labels::Targets`, which describes each."""

    best: Tensor
    policy_places: Tensor
    policy_shares: Tensor
    win_rates: Tensor
    results: Tensor
    value_weights: Tensor
    result_weights: Tensor


@dataclass(frozen=True)
class PolicyLoss:
    total: Tensor
    """The sum of the samples' cross-entropies."""
    chosen: Tensor
    """The place of each sample's highest logit."""


@dataclass(frozen=True)
class ValueLoss:
    total: Tensor
    """What the fit lowers."""
    mean: Tensor
    """The cross-entropy of the expected result alone, over the samples that have one."""


def policy_loss(logits: Tensor, batch: Targets) -> PolicyLoss:
    wanted = logits.log_softmax(1).gather(1, batch.policy_places)
    return PolicyLoss(-(wanted * batch.policy_shares).sum(), logits.argmax(1))


def value_loss(values: Tensor, batch: Targets) -> ValueLoss:
    """`values` has each sample's advantage and draw logit."""
    advantages, draw_logits = values.unbind(1)
    target, known = torch.lerp(batch.win_rates, batch.results, RESULT_SHARE), batch.value_weights
    value = functional.binary_cross_entropy_with_logits(advantages, target, known)

    # The draw logit says how much of the room that the expected result leaves is draws.
    room = 2 * (-advantages.detach().abs()).sigmoid()
    draws = (room * draw_logits.sigmoid()).clamp(1e-5, 1 - 1e-5)
    draw = functional.binary_cross_entropy(
        draws, (batch.results == 0.5).float(), batch.result_weights
    )
    return ValueLoss(value + DRAW_WEIGHT * draw, value * len(known) / known.sum().clamp(min=1))


def measure(value: ValueLoss, moves: PolicyLoss, batch: Targets, policy_weight: float) -> Losses:
    policy_count = (batch.best != NO_TARGET).sum()
    policy = moves.total / policy_count.clamp(min=1)
    return Losses(
        total=value.total + policy_weight * policy,
        value=value.mean,
        policy=policy,
        accuracy=(moves.chosen == batch.best).sum() / policy_count.clamp(min=1),
        value_count=batch.value_weights.sum(),
        policy_count=policy_count,
    )
