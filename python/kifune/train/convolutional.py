"""A policy and value network in the AlphaGo style. docs/network.md describes the layers."""

import torch
from torch import Tensor, nn

PLANES = 3
FIRST_KERNEL = 5
KERNEL = 3


class Convolutional(nn.Module):
    def __init__(self, size: int, depth: int, width: int) -> None:
        super().__init__()
        self.size = size
        first = nn.Conv2d(PLANES, width, FIRST_KERNEL, padding=FIRST_KERNEL // 2)
        others = (nn.Conv2d(width, width, KERNEL, padding=KERNEL // 2) for _ in range(depth - 1))
        self.convolutions = nn.ModuleList([first, *others])
        self.white_bias = nn.Parameter(torch.zeros(width))
        self.policy = nn.Conv2d(width, 1, 1, bias=False)
        self.point_biases = nn.Parameter(torch.zeros(size, size))
        self.value_hidden = nn.Linear(2 * width, width)
        self.value_output = nn.Linear(width, 2)
        with torch.no_grad():
            # An untrained network then has next to no opinion.
            self.policy.weight *= 0.1
            self.value_output.weight *= 0.1
            self.value_output.bias.zero_()

    def forward(self, planes: Tensor, white_moves: Tensor) -> tuple[Tensor, Tensor]:
        """(advantage, draw logit), and a logit for each point."""
        first, *others = self.convolutions
        turn = white_moves[:, None] * self.white_bias
        cells = first(planes.contiguous(memory_format=torch.channels_last))
        cells = (cells + turn[:, :, None, None]).relu()
        for convolution in others:
            cells = (cells + convolution(cells)).relu()
        pooled = torch.cat([cells.mean((2, 3)), cells.amax((2, 3))], dim=1)
        values = self.value_output(self.value_hidden(pooled).relu())
        return values, (self.policy(cells) + self.point_biases).flatten(1)
