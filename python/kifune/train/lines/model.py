"""The float twin of the engine's network. docs/network.md describes the layers."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .shape import BLOCK, Shape

LINE_FEATURES = 284
"""256 codes for one side of a line, 11 classes for each colour, and 6 roles."""
SITUATIONS = 134
"""128 sets of threats on the board, and 6 roles."""
GRADES = 8
"""Of a point's class along a line, and of its strength across it."""
DISTANCES = 4
RESTRICTIONS = 3
MOVE_FEATURES = 47
"""15 threats for each colour, and 17 steps of the gap to the best logit."""
CLASSES = 11
GENERATOR_WIDTH = 64
PAIR = 2 * BLOCK
"""One bank of a cell: the mover's view, then the other's."""
REVALUATION_INPUTS = 2 * PAIR + BLOCK
"""Beside the trunk: the moves' mean and maximum, and a block that holds two numbers."""
REGIONS = 9
QUARTERS = [[float(r - corner in (0, 1, 3, 4)) for r in range(REGIONS)] for corner in (0, 1, 3, 4)]
"""Which regions make up each square of four."""
CELL_CEILING = 511 / 256
POOL_SCALE = 0.25
SQUARE_SCALE = 1 / 16
"""Both bring sums over many cells to the size of other activations."""
SQUARE_CEILING = 32767 / 128
SEND_UNIT = 8
"""A sending gate is a whole number of these parts, so that the engine's sums stay exact."""
BRANCH_SHARE = 0.2
"""How far the engine treats a position as a branch, and not as one of a game."""


@dataclass(frozen=True)
class Lines:
    """What the sums over a batch's cells are made of."""

    views: Tensor
    """`[banks, views, BLOCK]`. The first two views are zero, for the lines without a stone."""
    send: Tensor
    receive: Tensor
    """Both are `[mixed banks, class pairs + 1, PAIR]`. The last row is zero, for the same lines."""


@dataclass(frozen=True)
class Queries:
    cells: Tensor
    """`[samples, REGIONS, banks * PAIR]`"""
    lines: Tensor
    """`[samples, mixed banks, 2, PAIR]`: of what a cell takes times the cell, and of that alone."""
    priors: Tensor
    rerank: Tensor
    """`[samples, 2 * PAIR]`: what each move's sum starts from, and what it is multiplied by."""
    trunk: Tensor


class Model(nn.Module):
    def __init__(self, shape: Shape | None = None) -> None:
        super().__init__()
        self.shape = shape = shape or Shape()
        self.line_features = nn.Parameter(0.3 * torch.randn(LINE_FEATURES, GENERATOR_WIDTH))
        self.line_hidden = nn.Linear(GENERATOR_WIDTH, GENERATOR_WIDTH)
        self.line_view = nn.Linear(GENERATOR_WIDTH, shape.view)
        self.local = nn.Linear(2 * shape.view, shape.local)
        self.situations = nn.Parameter(torch.zeros(SITUATIONS, shape.hidden))
        self.branch_offsets = nn.Parameter(torch.zeros(shape.hidden))
        self.first = nn.Linear(sum(shape.pooled), shape.hidden)
        self.second = nn.Linear(shape.hidden, shape.hidden)
        self.value = _quiet(shape.hidden, 2 + 2 * shape.spread)
        self.query = _quiet(shape.hidden, 2 * shape.view)
        self.threat_logits = nn.Parameter(_threat_prior())
        if shape.regional:
            self.region_query = _quiet(shape.local, 2 * shape.view)
        if shape.quarters:
            self.quarter_offsets = nn.Parameter(torch.zeros(shape.local))
        if shape.mixed:
            banks = shape.mixed // BLOCK
            gates = 0.25 * _table_prior(banks * (BLOCK + PAIR), CLASSES, CLASSES)
            gates = torch.unflatten(gates.clamp(-1, 1), 1, (banks, -1)).transpose(0, 1)
            self.send = nn.Parameter(gates[..., :BLOCK].contiguous())
            self.receive = nn.Parameter(gates[..., BLOCK:].contiguous())
            self.line_query = _quiet(shape.hidden, 4 * shape.mixed)
        if shape.rerank:
            self.along = nn.Parameter(0.1 * _table_prior(PAIR, 2 * GRADES, GRADES, DISTANCES))
            across = 0.3 * _table_prior(PAIR, GRADES, GRADES)
            self.across = nn.Parameter(across.repeat(RESTRICTIONS, 1))
            self.move_features = nn.Parameter(0.3 * torch.randn(MOVE_FEATURES, PAIR))
            self.rerank_query = _quiet(shape.hidden, 2 * PAIR)
        if shape.revalue:
            self.revaluation = nn.Linear(REVALUATION_INPUTS + shape.hidden, PAIR)
            self.revaluation_value = _quiet(PAIR, 2 + 2 * shape.spread)
        with torch.no_grad():
            # A rule that the data lacks then plays like the rules that it has.
            self.line_features[-6:] = 0

    def lines(self, embedded: Tensor) -> Lines:
        """`embedded` has the summed features of each view."""
        hidden = self.line_hidden(embedded.relu()).relu_()
        views = torch.unflatten(self.line_view(hidden), 1, (-1, BLOCK)).transpose(0, 1)
        send = receive = views.new_zeros(0, CLASSES * CLASSES, PAIR)
        if self.shape.mixed:
            # The gradient passes the rounding as if it were not there.
            ours = self.send + ((self.send * SEND_UNIT).round() / SEND_UNIT - self.send).detach()
            theirs = torch.unflatten(ours, 1, (CLASSES, CLASSES)).transpose(1, 2).flatten(1, 2)
            send, receive = torch.cat([ours, theirs], dim=2), self.receive
        gates = (functional.pad(each, (0, 0, 0, 1)) for each in (send, receive))
        return Lines(functional.pad(views, (0, 0, 2, 0)), *gates)

    def heads(
        self,
        regions: Tensor,
        squares: Tensor,
        situations: Tensor,
        branches: Tensor | float = BRANCH_SHARE,
    ) -> tuple[Tensor, Queries]:
        """Turns the sums into (advantage, draw logit, any spread) and the policy's queries.

        `branches` is 1 for a branch and 0 for a game's position. In a game the last move was the
        best one found, so the same shapes mean more there. Untold, the two would pull the fit apart.
        """
        regions = regions * POOL_SCALE
        unrectified = self.local(regions)
        local = unrectified.relu()
        parts = [regions.sum(1), local.sum(1), local.max(1).values]
        if self.shape.quarters:
            highest = (regions.new_tensor(QUARTERS) @ unrectified).max(1).values
            parts.append((highest - 4 * self.local.bias + self.quarter_offsets).relu())
        pooled = torch.cat([*parts, squares.clamp(max=SQUARE_CEILING) * SQUARE_SCALE], dim=1)
        first = self.first(pooled) + functional.embedding(situations, self.situations).sum(1)
        first = first + branches * self.branch_offsets
        second = self.second(first.relu()).relu()
        cells = self.query(second)[:, None].expand(-1, REGIONS, -1)
        if self.shape.regional:
            cells = cells + self.region_query(local)
        lines = self.line_query(second) if self.shape.mixed else second[:, :0]
        lines = lines.view(len(second), self.shape.mixed // BLOCK, 2, PAIR)
        # The engine's product of a cell and a query comes out halved.
        lines = lines * lines.new_tensor([[0.5], [1]])
        rerank = self.rerank_query(second) if self.shape.rerank else second[:, :0]
        return self.value(second), Queries(cells, lines, self.threat_logits, rerank, second)

    @torch.no_grad()
    def inherit(self, old: "Model") -> None:
        """Computes what the narrower `old` does. New channels start with no say in the old ones."""
        if any(
            now < before
            for now, before in zip(*(vars(m.shape).values() for m in (self, old)), strict=True)
        ):
            raise ValueError(f"a network can only grow, and this one has {old.shape}")
        known = old.state_dict()
        for name, tensor in self.state_dict().items():
            if name.partition(".")[0].endswith(("query", "revaluation_value")):
                tensor.zero_()
            if name not in known:
                continue
            values = known[name]
            if name == "first.weight":
                parts = zip(values.split(old.shape.pooled, 1), self.shape.pooled, strict=True)
                values = torch.cat([_widened(part, width) for part, width in parts], dim=1)
            tensor[: len(values)] = (
                _widened(values, tensor.shape[-1]) if values.ndim > 1 else values
            )


def _widened(tensor: Tensor, width: int) -> Tensor:
    return functional.pad(tensor, (0, width - tensor.shape[-1]))


def _quiet(inputs: int, outputs: int) -> nn.Linear:
    """A head that starts with next to no opinion."""
    layer = nn.Linear(inputs, outputs)
    with torch.no_grad():
        layer.weight *= 0.1
        layer.bias.zero_()
    return layer


def _table_prior(width: int, *sizes: int) -> Tensor:
    """Rows start as a part for each of their indices, so that rare ones begin like common ones."""
    indices = torch.cartesian_prod(*map(torch.arange, sizes)).unbind(1)
    parts = [torch.randn(size, width)[index] for size, index in zip(sizes, indices, strict=True)]
    return torch.stack(parts).sum(0)


def _threat_prior() -> Tensor:
    """Prefers making and blocking threats, so that an untrained network plays sensible games."""
    # In the order of `Threat`: nothing, twos, threes, fouls, double threes, fours, five.
    worth = torch.tensor([0, 1.2, 1, 2.5, 2.8, 4, 0, 0, 5, 2, 1.5, 3, 6, 7, 9])
    return (worth[:, None] + 0.7 * worth[None, :]).flatten()
