"""A residual gomoku network for any board size. docs/network.md describes the layers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from kifune._native import PlaneStream, Reading

from . import mix, stream
from .data import Sources, Split
from .network import Losses
from .residual import ILLEGAL_LOGIT, Convolution, Residual, planes_of
from .storage import Contents
from .targets import Targets, measure, policy_loss, value_loss

SINGLE_SIZE_FORMAT = "kifune-gomoku-convolutional"
KINDS, EMPTY = 4, 2
"""The mover's stone, the opponent's, an empty point and a dead one."""
THREAT_FEATURES, ROLES = 30, 10
"""15 threats for each side; and five rules, each with Black and then White to move."""
FIRST_TAPS = 25
POLICY_WEIGHT = 1
USUAL_DEPTH, USUAL_WIDTH = 4, 32


@dataclass(frozen=True)
class PlaneBatch(Targets):
    """`kifune_training::gomoku::planes::PlaneBatch`."""

    squares: Tensor


class Convolutional(Residual[PlaneBatch]):
    GAME = "gomoku"
    SEARCH = "mcts"
    CHECKPOINT_FORMAT = "kifune-gomoku-residual"
    EARLIER_FORMATS = (SINGLE_SIZE_FORMAT,)
    TAPS = 9
    VALUES = 2

    def __init__(self, blocks: Sequence[int], width: int, biased_side: int = 0) -> None:
        """A network that was made for one size has a bias for each point of it."""
        super().__init__(Convolution(KINDS, width, FIRST_TAPS, FIRST_TAPS**-0.5), blocks)
        # A rule that the data lacks then plays like the rules that it has.
        rows = [0.3 * torch.randn(THREAT_FEATURES, width), torch.zeros(ROLES, width)]
        self.features = nn.Parameter(torch.cat(rows))
        biases = nn.Parameter(torch.zeros(biased_side, biased_side))
        self.point_biases = biases if biased_side else None
        with torch.no_grad():
            # No game that it learns from has dead points, so they look like the edge.
            self.first.weight[:, KINDS - 1 :: KINDS] = 0
            self.value.bias.zero_()

    @classmethod
    def create(cls, depth: int | None, width: int | None) -> Self:
        pairs, single = divmod((depth or USUAL_DEPTH) - 1, 2)
        return cls([2] * pairs + [1] * single, width or USUAL_WIDTH)

    @classmethod
    def shaped_like(cls, tensors: Mapping[str, Tensor]) -> Self:
        count = sum(name.endswith(".0.bias") for name in tensors)
        blocks = [1 + (f"blocks.{number}.1.bias" in tensors) for number in range(count)]
        return cls(blocks, len(tensors["first.bias"]), len(tensors.get("point_biases", ())))

    @classmethod
    def from_checkpoint(cls, contents: Contents) -> Self:
        if contents.format == SINGLE_SIZE_FORMAT:
            contents.require_version("1")
            contents = Contents(cls.CHECKPOINT_FORMAT, "1", _from_single_size(contents.tensors))
        return super().from_checkpoint(contents)

    def export(self) -> Contents:
        """The engine rounds the floats itself, so the network is its own checkpoint."""
        return self.checkpoint()

    def board_sizes(self, asked: list[int]) -> list[int]:
        own = mix.USUAL_SIZE if self.point_biases is None else len(self.point_biases)
        return asked or [own]

    def read(self, sources: Sources) -> Split[PlaneBatch]:
        return stream.read_gomoku(
            sources, Reading(sources.rule, sources.size), PlaneStream, PlaneBatch
        )

    def losses(self, batch: PlaneBatch) -> Losses:
        values, logits = self.for_training(batch.squares)
        return measure(value_loss(values, batch), policy_loss(logits, batch), batch, POLICY_WEIGHT)

    def stem(self, inputs: Tensor) -> Tensor:
        # A product's gradient is far quicker than a look-up's, where a few rows get all of it.
        present = self.features.new_zeros((*inputs.shape[:3], len(self.features)))
        added = present.scatter_(3, inputs[..., 1:].long(), 1) @ self.features
        first: Tensor = self.first(planes_of(inputs[..., 0], KINDS, self.features.dtype))
        return first.add_(added.permute(0, 3, 1, 2)).relu_()

    def finish_policy(self, logits: Tensor, inputs: Tensor) -> Tensor:
        if self.point_biases is not None and len(self.point_biases) == inputs.shape[1]:
            logits = logits + self.point_biases.flatten()
        return logits.where(inputs[..., 0].flatten(1) == EMPTY, ILLEGAL_LOGIT)


def _from_single_size(old: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The same function: one convolution a block, and no feature but that White is to move."""
    features = torch.zeros(THREAT_FEATURES + ROLES, len(old["white_bias"]))
    features[THREAT_FEATURES + 1 :: 2] = old["white_bias"]
    tensors = {
        "features": features,
        "point_biases": old["point_biases"],
        "policy.weight": old["policy.weight"].flatten(1),
    }
    for part in ("weight", "bias"):
        tensors[f"hidden.{part}"] = old[f"value_hidden.{part}"]
        tensors[f"value.{part}"] = old[f"value_output.{part}"]
    for layer in range(sum(name.startswith("convolutions.") for name in old) // 2):
        name = f"blocks.{layer - 1}.0" if layer else "first"
        by_tap = old[f"convolutions.{layer}.weight"].permute(0, 2, 3, 1)
        tensors[f"{name}.weight"] = functional.pad(by_tap, (0, 0 if layer else 1)).flatten(1)
        tensors[f"{name}.bias"] = old[f"convolutions.{layer}.bias"]
    return tensors
