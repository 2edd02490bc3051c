"""A closer look at the likeliest moves, which reranks them and gives a second value."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from ..targets import PolicyLoss
from .batch import LineBatch
from .fused import FusedSums
from .likeliest import Likeliest
from .model import Model, Queries
from .plain import PlainSums
from .shape import BLOCK

LARGEST_GAIN = 8
"""Bounds the best move's logit, which counts from the first ranking's best."""


@dataclass(frozen=True)
class Look:
    likeliest: Likeliest
    logits: Tensor
    """In the layout of the first ranking's."""
    summary: Tensor
    """`[samples, 2 * PAIR]`: the mean and the maximum of the moves' sums."""

    @classmethod
    def at(
        cls, likeliest: Likeliest, model: Model, sums: FusedSums | PlainSums, queries: Queries
    ) -> "Look":
        along, across = likeliest.products.chunk(2, dim=1)
        products = sums.embed(model.along, along) * sums.embed(model.across, across)
        table = torch.cat([model.move_features, products])
        return cls(likeliest, *sums.look(table, queries.rerank, likeliest))

    def revaluation(self, model: Model, queries: Queries) -> Tensor:
        """What to add to the values. Its gradient reaches the moves' sums, but not their shares."""
        logits = self.logits[:, :-1].detach()
        best, share = logits.amax(1).clamp(-LARGEST_GAIN, LARGEST_GAIN), logits.softmax(1).amax(1)
        numbers = functional.pad(torch.stack([best, share], dim=1), (0, BLOCK - 2))
        hidden = model.revaluation(torch.cat([self.summary, numbers, queries.trunk], dim=1))
        revaluation: Tensor = model.revaluation_value(hidden.relu_())
        return revaluation * (self.likeliest.places[:, :1] >= 0)


def rerank(first: PolicyLoss, look: Look, batch: LineBatch) -> PolicyLoss:
    """Both rankings get a gradient of their own, since the first also serves alone."""
    likeliest, logits = look.likeliest, look.logits
    is_wanted = likeliest.places[:, :, None] == batch.policy_places[:, None]
    shares = (is_wanted.float() @ batch.policy_shares[:, :, None]).squeeze(2)
    shares = torch.cat([shares, (batch.policy_shares.sum(1) - shares.sum(1))[:, None]], dim=1)
    gain = ((logits.log_softmax(1) - likeliest.logits.log_softmax(1)) * shares).sum()
    chosen = likeliest.places.gather(1, logits[:, :-1].argmax(1, keepdim=True)).squeeze(1)
    return PolicyLoss(first.total - gain, torch.where(chosen < 0, first.chosen, chosen))
