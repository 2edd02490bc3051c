"""How the line network is loaded, trained and exported."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import torch
from torch import Tensor, nn

from kifune._native import Reading

from ..data import Sources, Split
from ..network import WEIGHT_DECAY, Losses, Network
from ..storage import ACTIVATION_UNIT, WEIGHT_LIMIT, WEIGHT_UNIT, Contents, quantise
from ..targets import ValueLoss, measure, value_loss
from .batch import LineBatch, read
from .fused import FusedSums
from .likeliest import Likeliest
from .model import BRANCH_SHARE, POOL_SCALE, SEND_UNIT, SQUARE_SCALE, Model
from .plain import PlainSums
from .rerank import Look, rerank
from .shape import Shape

NETWORK_FORMAT = "kifune-gomoku-network"
POLICY_WEIGHT = 0.2
"""The network is small, and alpha-beta needs its value most. Each of two values has the weight 1."""
SPREAD_WEIGHT = 0.1
SPREAD_QUANTILE = 0.9
LARGEST_ADVANTAGE = 5
NEIGHBOUR_LIMIT = 7.9
"""The engine's 16 bits hold a neighbour's rows up to 8."""
USUAL_SIZE = 15


class LineNetwork(Model, Network[LineBatch]):
    GAME = "gomoku"
    SEARCH = "alphabeta"
    CHECKPOINT_FORMAT = "kifune-gomoku-checkpoint"
    VERSION = "2"

    @classmethod
    def create(cls, depth: int | None, width: int | None) -> Self:
        if depth or width:
            raise ValueError("--depth and --width need --kind convolutional")
        return cls()

    @classmethod
    def shaped_like(cls, tensors: Mapping[str, Tensor]) -> Self:
        return cls(Shape.of(tensors))

    @classmethod
    def from_checkpoint(cls, contents: Contents) -> Self:
        # A checkpoint of version 1 knows no branches.
        unknown = {"branch_offsets": torch.zeros_like(contents.tensors["first.bias"])}
        return super().from_checkpoint(replace(contents, tensors={**unknown, **contents.tensors}))

    def reshaped(self, text: str, *, keeps_weights: bool) -> Self:
        network = type(self)(self.shape.changed(text))
        if keeps_weights:
            network.inherit(self)
        return network

    def export(self) -> Contents:
        tensors = {name: tensor.clone() for name, tensor in self.state_dict().items()}
        tensors["local.weight"] *= POOL_SCALE
        tensors["first.bias"] += BRANCH_SHARE * tensors.pop("branch_offsets")
        if self.shape.quarters:
            tensors["quarter_offsets"] -= 4 * tensors["local.bias"]
        cells, *_, squares = tensors["first.weight"].split(self.shape.pooled, 1)
        cells *= POOL_SCALE
        # The engine's squares come out halved.
        squares *= 2 * SQUARE_SCALE
        if self.shape.mixed:
            tensors["send"] *= SEND_UNIT / ACTIVATION_UNIT
            tensors["receive"] *= WEIGHT_UNIT / ACTIVATION_UNIT
        # The engine's layers round down, and that error would add up over the board's cells.
        for name in tensors:
            if name.endswith(".bias"):
                tensors[name] += 0.5 / ACTIVATION_UNIT
        quantised = {name: quantise(name, tensor) for name, tensor in tensors.items()}
        return Contents(NETWORK_FORMAT, self.VERSION, quantised)

    def board_sizes(self, asked: list[int]) -> list[int]:
        return asked or [USUAL_SIZE]

    def read(self, sources: Sources) -> Split[LineBatch]:
        return read(sources, Reading(sources.rule, sources.size))

    def losses(self, batch: LineBatch) -> Losses:
        return self.losses_by((FusedSums if batch.lines.is_cpu else PlainSums)(self, batch), batch)

    def losses_by(self, sums: FusedSums | PlainSums, batch: LineBatch) -> Losses:
        # Only a branch has a value but no result.
        branches = batch.value_weights * (1 - batch.result_weights)
        values, queries = self.heads(*sums.pool(), batch.situations, branches[:, None])
        moves, cell_logits = sums.policy_loss(queries)
        value = self._value_loss(values, batch)
        if self.shape.rerank:
            look = Look.at(Likeliest.of(batch, cell_logits), self, sums, queries)
            moves = rerank(moves, look, batch)
            if self.shape.revalue:
                second = self._value_loss(values + look.revaluation(self, queries), batch)
                # The first value is trained too, since most of a search's leaves get no other.
                value = replace(second, total=second.total + value.total)
        return measure(value, moves, batch, POLICY_WEIGHT)

    def _value_loss(self, values: Tensor, batch: LineBatch) -> ValueLoss:
        loss = value_loss(values[:, :2], batch)
        if not self.shape.spread:
            return loss
        return replace(loss, total=loss.total + SPREAD_WEIGHT * _spread_loss(values, batch))

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        layers = (
            layer
            for name, layer in self.named_children()
            if isinstance(layer, nn.Linear) and not name.endswith("value")
        )
        return self.muon_and_adamw([layer.weight for layer in layers], WEIGHT_DECAY)

    @torch.no_grad()
    def constrain(self) -> None:
        for layer in self.children():
            if isinstance(layer, nn.Linear):
                layer.weight.clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        if self.shape.mixed:
            self.send.clamp_(-1, 1)
            self.receive.clamp_(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        for table in (self.along, self.across) if self.shape.rerank else ():
            table.clamp_(-NEIGHBOUR_LIMIT, NEIGHBOUR_LIMIT)


def _spread_loss(values: Tensor, batch: LineBatch) -> Tensor:
    """The quantile loss of how far the searches end below, and above, the network's advantage."""
    found = batch.win_rates.logit(1e-6).clamp(-LARGEST_ADVANTAGE, LARGEST_ADVANTAGE)
    rise = found - values[:, 0].detach().clamp(-LARGEST_ADVANTAGE, LARGEST_ADVANTAGE)
    excess = torch.stack([-rise, rise], dim=1) - values[:, 2:]
    losses = torch.maximum(SPREAD_QUANTILE * excess, (SPREAD_QUANTILE - 1) * excess)
    return (losses.sum(1) * batch.value_weights).mean()
