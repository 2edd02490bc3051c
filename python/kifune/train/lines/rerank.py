"""The policy's loss once the likeliest moves have been reranked."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from kifune import _native

from ..stream import tensors
from ..targets import PolicyLoss
from .batch import LineBatch
from .fused import FusedSums, flat
from .model import Model
from .plain import PlainSums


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

    def reranked(self, model: Model, sums: FusedSums | PlainSums, asked: Tensor) -> Tensor:
        """In the layout of `logits`. `asked` is the queries' `rerank`."""
        along, across = self.products.chunk(2, dim=1)
        products = sums.embed(model.along, along) * sums.embed(model.across, across)
        table = torch.cat([model.move_features, products])
        totals = sums.bags(table, self.rows, self.starts).view(*self.places.shape, -1)
        start, query = asked[:, None].chunk(2, dim=2)
        return self.logits + functional.pad(((totals + start).relu_() * query).sum(2), (0, 1))


def rerank(first: PolicyLoss, likeliest: Likeliest, logits: Tensor, batch: LineBatch) -> PolicyLoss:
    """The loss of the reranked `logits`. The first ranking also serves alone, so it keeps its own
    gradient."""
    is_wanted = likeliest.places[:, :, None] == batch.policy_places[:, None]
    shares = (is_wanted.float() @ batch.policy_shares[:, :, None]).squeeze(2)
    shares = torch.cat([shares, (batch.policy_shares.sum(1) - shares.sum(1))[:, None]], dim=1)
    gain = ((logits.log_softmax(1) - likeliest.logits.log_softmax(1)) * shares).sum()
    chosen = likeliest.places.gather(1, logits[:, :-1].argmax(1, keepdim=True)).squeeze(1)
    return PolicyLoss(first.total - gain, torch.where(chosen < 0, first.chosen, chosen))
