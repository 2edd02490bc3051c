"""A residual network as the function that `kifune.mcts` asks."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kifune.mcts import Network, SelfPlay

from .residual import Residual
from .tasks import Game

BATCH_STEP = 256
"""cuDNN makes a plan for each size of batch, so batches are padded to a multiple of this."""
ONE = (1, 1)


def selfplay_of(game: Game, visits: int, batch: int, seed: int) -> SelfPlay:
    """With all the help that the search can give, since only the network's strength counts."""
    is_hex = game.rule == "hex"
    return SelfPlay(
        "hex" if is_hex else "gomoku",
        size=game.size,
        rule=None if is_hex else game.rule,
        visits=max(visits, 2),
        batch=batch,
        seed=seed,
        tactics=True,
        openings=True,
        adjudicate=True,
        parallel=True,
        features=True,
    )


def runner_for(model: Residual[Any], device: torch.device) -> Network:
    """It has a copy of the weights, and serves one thread."""
    own = copy.deepcopy(model).requires_grad_(False)
    return FusedRunner(own, device) if device.type == "cuda" else PlainRunner(own, device)


class PlainRunner:
    """Runs on any device."""

    def __init__(self, model: Residual[Any], device: torch.device) -> None:
        self._model, self._device = model.to(device), device

    def __call__(self, inputs: NDArray[np.uint8]) -> list[Tensor]:
        return _answers(*self._model(torch.from_numpy(inputs).to(self._device)))


class FusedRunner:
    """In half precision. On its own stream, the GPU can serve one batch while the processor
    searches for another."""

    def __init__(self, model: Residual[Any], device: torch.device) -> None:
        self._layers, self._device = FusedLayers(model.to(device, torch.float16)), device
        self._stream = torch.Stream(device)
        self._stream.wait_stream(torch.accelerator.current_stream(device))

    def __call__(self, inputs: NDArray[np.uint8]) -> list[Tensor]:
        padded = np.zeros((len(inputs) + -len(inputs) % BATCH_STEP, *inputs.shape[1:]), np.uint8)
        padded[: len(inputs)] = inputs
        with self._stream:
            answers = self._layers.answer(torch.from_numpy(padded).to(self._device))
            # Without blocking, the copy goes to pinned memory.
            answers = [each[: len(inputs)].to("cpu", non_blocking=True) for each in answers]
        self._stream.synchronize()
        return answers


class FusedLayers:
    """cuDNN's kernels, which add and rectify in the convolution's own pass."""

    def __init__(self, model: Residual[Any]) -> None:
        self._model = model
        self._blocks = [[(each.square(), each.bias) for each in block] for block in model.layers()]

    def answer(self, inputs: Tensor) -> list[Tensor]:
        trunk = self._model.stem(inputs)
        for *inner, (weight, bias) in self._blocks:
            middle = trunk
            for layer in inner:
                middle = torch.cudnn_convolution_relu(middle, *layer, ONE, ONE, ONE, 1)
            trunk = torch.cudnn_convolution_add_relu(
                middle, weight, trunk, 1, bias, ONE, ONE, ONE, 1
            )
        return _answers(*self._model.heads(trunk, inputs))


def _answers(logits: Tensor, policy: Tensor) -> list[Tensor]:
    """The second of gomoku's `logits` says how much is used of the room that is left for draws."""
    values = (logits[:, 0] / 2).tanh()
    draws = [(1 - values.abs()) * each.sigmoid() for each in logits.unbind(1)[1:]]
    return [policy.softmax(1), values, *draws]
