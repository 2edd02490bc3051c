"""The sums over a batch's features, cells and moves in plain PyTorch, which runs on any device."""

import torch
from torch import Tensor
from torch.nn import functional

from ..targets import PolicyLoss, policy_loss
from .batch import LineBatch
from .likeliest import Likeliest
from .model import CELL_CEILING, PAIR, REGIONS, Model, Queries

PADDING_LOGIT = -1e4


class PlainSums:
    def __init__(self, model: Model, batch: LineBatch) -> None:
        lines = model.lines(self.embed(model.line_features, batch.features))
        views = lines.views.transpose(0, 1)
        sides = [views[batch.lines ^ side].sum(1) for side in (0, 1)]
        # [cells, banks, PAIR]
        self._cells = functional.hardtanh(torch.cat(sides, dim=2), 0, CELL_CEILING)
        self._batch, self._count = batch, len(batch.cell_counts)
        self._samples = torch.repeat_interleave(batch.cell_counts)
        self._regions = REGIONS * self._samples + batch.slots[:, 0]

        self._mixed, slots = len(lines.send), int(batch.slots.max()) + 1
        pairs = batch.class_pairs.long()[batch.lines]
        self._lines = slots * self._samples[:, None] + batch.slots[:, 1:]
        # [cells, 4, mixed banks, PAIR]
        self._receive = lines.receive.transpose(0, 1)[pairs]
        sent = lines.send.transpose(0, 1)[pairs] * self._cells[:, None, : self._mixed]
        sums = sent.new_zeros(self._count * slots, self._mixed, PAIR)
        self._sums = sums.index_add(0, self._lines.flatten(), sent.flatten(0, 1))

    def embed(self, table: Tensor, features: Tensor) -> Tensor:
        """For each row of `features`, the sum of those rows of `table`."""
        return functional.embedding(features, table).sum(1)

    def pool(self) -> tuple[Tensor, Tensor]:
        """The sum of each region's cells, and the sum of the lines' squares."""
        cells = self._cells.flatten(1)
        regions = cells.new_zeros(self._count * REGIONS, cells.shape[1])
        regions = regions.index_add(0, self._regions, cells).view(self._count, REGIONS, -1)
        squares = torch.unflatten(self._sums.square(), 0, (self._count, -1))
        return regions, squares.sum(1).flatten(1)

    def logits(self, queries: Queries) -> Tensor:
        """One for each cell."""
        batch = self._batch
        logits = (self._cells.flatten(1) * queries.cells.flatten(0, 1)[self._regions]).sum(1)
        taken = (self._receive * self._sums[self._lines]).sum(1)
        joint, alone = queries.lines[self._samples].unbind(2)
        logits = logits + (taken * (self._cells[:, : self._mixed] * joint + alone)).sum((1, 2))
        logits = logits + queries.priors[batch.threats.long()]
        # Bare points share the last cell.
        ends = batch.cell_counts.cumsum(0)
        return logits.index_add(0, ends - 1, batch.bare_points.log().clamp(min=PADDING_LOGIT))

    def by_sample(self, logits: Tensor) -> Tensor:
        """`[samples, the most cells]`"""
        counts = self._batch.cell_counts
        is_cell = torch.arange(int(counts.max()), device=logits.device) < counts[:, None]
        return logits.new_full(is_cell.shape, PADDING_LOGIT).masked_scatter(is_cell, logits)

    def policy_loss(self, queries: Queries) -> tuple[PolicyLoss, Tensor]:
        """Also gives each cell's logit, without a gradient."""
        logits = self.logits(queries)
        return policy_loss(self.by_sample(logits), self._batch), logits.detach()

    def look(self, table: Tensor, queries: Tensor, likeliest: Likeliest) -> tuple[Tensor, Tensor]:
        """The moves' new logits, and the mean and the maximum of their sums."""
        totals = functional.embedding_bag(likeliest.rows, table, likeliest.starts, mode="sum")
        start, query = queries[:, None].chunk(2, dim=2)
        moves = (totals.view(*likeliest.places.shape, -1) + start).relu()
        moves = moves * (likeliest.places >= 0)[..., None]
        logits = likeliest.logits + functional.pad((moves * query).sum(2), (0, 1))
        mean = (logits[:, None, :-1].detach().softmax(2) @ moves).squeeze(1)
        return logits, torch.cat([mean, moves.max(1).values], dim=1)
