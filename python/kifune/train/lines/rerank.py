"""A closer look at the likeliest moves, which reranks them and gives a second value."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from kifune import _native

from ..stream import tensors
from ..targets import PolicyLoss
from .batch import LineBatch
from .fused import FusedSums, flat
from .model import Model, Queries
from .plain import PlainSums
from .shape import BLOCK

LARGEST_GAIN = 8
"""Bounds the best move's logit, which counts from the first ranking's best."""


@dataclass(frozen=True)
class Likeliest:
    """`kifune_training::gomoku::reranking::Likeliest`, which describes each array."""

    places: Tensor
    logits: Tensor
    products: Tensor
    rows: Tensor
    starts: Tensor

    @classmethod
    def of(cls, batch: LineBatch, logits: Tensor) -> "Likeliest":
        """`logits` has one for each cell."""
        given = logits, batch.classes, batch.slots, batch.threats
        arrays = _native.likeliest(flat(*given, batch.cell_counts, batch.situations))
        return cls(**tensors(arrays, logits.device))

    def look(self, model: Model, sums: FusedSums | PlainSums, queries: Queries) -> "Look":
        along, across = self.products.chunk(2, dim=1)
        products = sums.embed(model.along, along) * sums.embed(model.across, across)
        table = torch.cat([model.move_features, products])
        totals = sums.bags(table, self.rows, self.starts).view(*self.places.shape, -1)
        start, query = queries.rerank[:, None].chunk(2, dim=2)
        moves = (totals + start).relu_()
        logits = self.logits + functional.pad((moves * query).sum(2), (0, 1))
        return Look(self, moves, logits)


@dataclass(frozen=True)
class Look:
    likeliest: Likeliest
    moves: Tensor
    """`[samples, the most moves, PAIR]`"""
    logits: Tensor
    """In the layout of the first ranking's."""

    def revaluation(self, model: Model, queries: Queries) -> Tensor:
        """What to add to the values. Its gradient reaches the moves' sums, but not their shares."""
        is_move, logits = self.likeliest.places >= 0, self.logits[:, :-1].detach()
        shares = logits.softmax(1)
        mean = (shares[:, None] @ self.moves).squeeze(1)
        # Padding must not give the maximum.
        places = (self.moves.detach() * is_move[..., None]).max(1, keepdim=True).indices
        highest = self.moves.gather(1, places).squeeze(1)
        best = logits.amax(1).clamp(-LARGEST_GAIN, LARGEST_GAIN)
        numbers = functional.pad(torch.stack([best, shares.amax(1)], dim=1), (0, BLOCK - 2))
        hidden = model.revaluation(torch.cat([mean, highest, numbers, queries.trunk], dim=1))
        revaluation: Tensor = model.revaluation_value(hidden.relu_())
        return revaluation * is_move[:, :1]


def rerank(first: PolicyLoss, look: Look, batch: LineBatch) -> PolicyLoss:
    """Both rankings get a gradient of their own, since the first also serves alone."""
    likeliest, logits = look.likeliest, look.logits
    is_wanted = likeliest.places[:, :, None] == batch.policy_places[:, None]
    shares = (is_wanted.float() @ batch.policy_shares[:, :, None]).squeeze(2)
    shares = torch.cat([shares, (batch.policy_shares.sum(1) - shares.sum(1))[:, None]], dim=1)
    gain = ((logits.log_softmax(1) - likeliest.logits.log_softmax(1)) * shares).sum()
    chosen = likeliest.places.gather(1, logits[:, :-1].argmax(1, keepdim=True)).squeeze(1)
    return PolicyLoss(first.total - gain, torch.where(chosen < 0, first.chosen, chosen))
