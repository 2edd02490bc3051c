"""The same sums as `plain`, in the engine's kernels, for speed on a CPU.

A tensor of all cells is far larger than the CPU's cache, so the kernels never build it.
"""

from dataclasses import dataclass, field
from typing import Any, cast

import torch
from torch import Tensor
from torch.nn import functional

from kifune import _native

from ..stream import flat
from ..targets import PolicyLoss
from .batch import LineBatch
from .likeliest import Likeliest
from .model import REGIONS, Model, Queries


@dataclass
class _Shared:
    """Lets one pass over the cells carry back the gradients of both the value and the policy."""

    batch: LineBatch
    cells: tuple[Any, ...] = field(init=False)
    receive: Tensor = field(init=False)
    policy: tuple[Any, ...] = field(init=False)
    of_logits: Tensor = field(init=False)


class FusedSums:
    def __init__(self, model: Model, batch: LineBatch) -> None:
        self._lines = model.lines(self.embed(model.line_features, batch.features))
        self._shared = _Shared(batch)

    def embed(self, table: Tensor, features: Tensor) -> Tensor:
        return cast(Tensor, _Bags.apply(table, features.int()))

    def pool(self) -> tuple[Tensor, Tensor]:
        lines = self._lines
        pooled = _Pool.apply(lines.views, lines.send, lines.receive, self._shared)
        return cast(tuple[Tensor, Tensor], pooled)

    def policy_loss(self, queries: Queries) -> tuple[PolicyLoss, Tensor]:
        """The queries must have been made from `pool`'s sums."""
        asked = queries.cells, queries.lines, queries.priors
        total, chosen, logits = _PolicyLoss.apply(*asked, self._shared)
        return PolicyLoss(total, chosen), logits

    def look(self, table: Tensor, queries: Tensor, likeliest: Likeliest) -> tuple[Tensor, Tensor]:
        return cast(tuple[Tensor, Tensor], _Look.apply(table, queries, likeliest))


class _Bags(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, rows: Tensor) -> Tensor:
        ctx.bags, ctx.shape = (*flat(rows), rows.shape[1]), tuple(table.shape)
        return functional.embedding_bag(rows, table.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        of_table = _native.bags_backward(ctx.bags, flat(*gradients)[0], ctx.shape)
        return torch.from_numpy(of_table).view(ctx.shape), None


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, views: Tensor, send: Tensor, receive: Tensor, shared: _Shared
    ) -> tuple[Tensor, Tensor]:
        batch, count = shared.batch, len(shared.batch.cell_counts)
        layout = batch.class_pairs, batch.lines, batch.slots, batch.cell_counts
        shared.cells, shared.receive = flat(views, send, *layout), receive
        ctx.shared, ctx.shapes = shared, [views.shape, send.shape, receive.shape]
        regions, squares = map(torch.from_numpy, _native.pool(shared.cells))
        return regions.view(count, REGIONS, -1), squares.view(count, len(squares) // count)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        shared = ctx.shared
        incoming = flat(*gradients, shared.of_logits)
        return *_shaped(_native.cells_backward(shared.cells, shared.policy, incoming), ctx), None


class _PolicyLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, cells: Tensor, lines: Tensor, priors: Tensor, shared: _Shared
    ) -> tuple[Tensor, Tensor, Tensor]:
        batch, shared.policy = shared.batch, flat(shared.receive, cells, lines)
        targets = flat(batch.threats, batch.bare_points, batch.policy_places, batch.policy_shares)
        total, chosen, logits, (ctx.of_logits, *ctx.gradients) = _native.policy_loss(
            shared.cells, shared.policy, flat(priors)[0], targets
        )
        ctx.shared, ctx.shapes = shared, [priors.shape, cells.shape, lines.shape]
        found = torch.from_numpy(chosen), torch.from_numpy(logits)
        ctx.mark_non_differentiable(*found)
        return torch.tensor(total), *found

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        ctx.shared.of_logits = torch.from_numpy(ctx.of_logits) * gradients[0]
        priors, cells, lines = (each * gradients[0] for each in _shaped(ctx.gradients, ctx))
        return cells, lines, priors, None


class _Look(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, table: Tensor, queries: Tensor, likeliest: Likeliest
    ) -> tuple[Tensor, Tensor]:
        ctx.moves = flat(table, queries, likeliest.logits, likeliest.rows, likeliest.starts)
        logits, *ctx.found = _native.look(ctx.moves)
        ctx.shapes = [table.shape, queries.shape]
        summary = torch.from_numpy(ctx.found[0]).view(len(queries), -1)
        return torch.from_numpy(logits).view_as(likeliest.logits), summary

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        looked = *ctx.found, *flat(*gradients)
        return *_shaped(_native.look_backward(ctx.moves, looked), ctx), None


def _shaped(arrays: list[Any], ctx: Any) -> list[Tensor]:
    return [torch.from_numpy(a).view(shape) for a, shape in zip(arrays, ctx.shapes, strict=True)]
