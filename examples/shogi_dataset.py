"""A PyTorch dataset over hcpe or psv files of any size, and a tiny network trained on it.

python examples/shogi_dataset.py games.hcpe --epochs 2
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from kifune.shogi import dlshogi
from kifune.shogi.numpy import HuffmanCodedPosAndEval, PackedSfenValue
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import BatchSampler, DataLoader, Dataset, RandomSampler

CHANNELS = 32


class ShogiDataset(Dataset[list[Tensor]]):
    """Indexed by a list, so that a whole batch is decoded in one call.

    Features are uint8, which is a quarter as much to copy between processes and to a GPU.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.dtype = HuffmanCodedPosAndEval if path.suffix == ".hcpe" else PackedSfenValue
        self.length, rest = divmod(path.stat().st_size, self.dtype.itemsize)
        if rest or not self.length:
            raise ValueError(f"{path} is empty or cut; see `kifune shogi check`")

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, indices: Sequence[int]) -> list[Tensor]:
        # Mapped here, since a worker process would be sent a copy of a map made earlier.
        records: Any = np.memmap(self.path, self.dtype, mode="r")
        return [torch.from_numpy(part) for part in dlshogi.decode(records[indices], dtype=np.uint8)]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.board = nn.Conv2d(dlshogi.FEATURES1_NUM, CHANNELS, 3, padding=1)
        self.hands = nn.Conv2d(dlshogi.FEATURES2_NUM, CHANNELS, 1)
        self.policy = nn.Conv2d(CHANNELS, dlshogi.MOVE_LABEL_COUNT // 81, 3, padding=1)
        self.value = nn.Linear(CHANNELS * 81, 1)

    def forward(self, features1: Tensor, features2: Tensor) -> tuple[Tensor, Tensor]:
        hidden = functional.relu(self.board(features1) + self.hands(features2))
        return self.policy(hidden).flatten(1), self.value(hidden.flatten(1)).squeeze(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument("--workers", type=int, default=0)
    args = parser.parse_args()

    dataset = ShogiDataset(args.path)
    batches = BatchSampler(RandomSampler(dataset), args.batch_size, drop_last=False)
    loader = DataLoader(dataset, sampler=batches, batch_size=None, num_workers=args.workers)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Network().to(device)
    optimiser = torch.optim.Adam(network.parameters())
    for epoch in range(1, args.epochs + 1):
        total, seen = 0.0, 0
        for batch in loader:
            features1, features2, labels, results, _values = (part.to(device) for part in batch)
            policy, value = network(features1.float(), features2.float())
            # A record with no move has the label -1.
            loss = functional.cross_entropy(policy, labels, ignore_index=-1, reduction="sum")
            loss += functional.binary_cross_entropy_with_logits(value, results, reduction="sum")
            optimiser.zero_grad()
            torch.autograd.backward(loss / len(labels))
            optimiser.step()
            total, seen = total + loss.item(), seen + len(labels)
        print(f"epoch {epoch}: {seen} positions, loss {total / seen:.3f}")


if __name__ == "__main__":
    main()
