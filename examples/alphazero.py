"""AlphaZero on 9x9 gomoku, with a model of your own. It needs PyTorch, and no GPU.

python alphazero.py model.pt           trains for ten minutes, and then plays its untrained self
python alphazero.py model.pt --serve   is an engine, for `kifune arena` or any Gomocup manager
"""

import argparse
import copy
import time
from collections import deque

import numpy as np
import torch
from kifune import gomoku, mcts
from kifune.shards import Samples
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

SIZE, WIDTH, VISITS, BATCH = 9, 32, 16, 128
random = np.random.default_rng(0)


class Model(nn.Module):
    """Any model will do that maps observations to a logit for each point, and a value."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(4, WIDTH, 5, padding=2)
        self.layers = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(3))
        self.policy = nn.Conv2d(WIDTH, 1, 1)
        self.value = nn.Sequential(nn.Linear(WIDTH, 32), nn.ReLU(), nn.Linear(32, 1), nn.Tanh())

    def forward(self, observations: NDArray[np.float32]) -> tuple[Tensor, Tensor]:
        planes = torch.from_numpy(observations).contiguous(memory_format=torch.channels_last)
        planes = self.first(planes).relu()
        for layer in self.layers:
            planes = planes + layer(planes).relu()
        return self.policy(planes).flatten(1), self.value(planes.amax((2, 3))).flatten()


def learn(model: Model, optimiser: torch.optim.Optimizer, samples: Samples) -> float:
    """One step, on a board that is turned or mirrored at random."""
    batch = samples.transformed(int(random.integers(samples.symmetries)))
    logits, values = model(batch.observations)
    # The last action is the pass, which self-play never takes.
    logits = logits.masked_fill(~torch.from_numpy(batch.masks[:, :-1]), -1e9)
    loss = functional.cross_entropy(logits, torch.from_numpy(batch.policies[:, :-1]))
    loss += functional.mse_loss(values, torch.from_numpy(batch.values + batch.search_values) / 2)
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
    return loss.item()


def train(model: Model, minutes: float, games: int) -> None:
    """Plays and learns in rounds, until it has used so many minutes of processor time."""
    selfplay = mcts.SelfPlay("gomoku", size=SIZE, visits=VISITS, batch=games, logits=True, seed=0)
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-3)
    rounds, end = deque[Samples](maxlen=12), time.process_time() + 60 * minutes
    while not rounds or time.process_time() < end:
        with torch.no_grad():
            while selfplay.finished < games:
                selfplay.step(model)
        rounds.append(selfplay.take().samples())
        recent = Samples.concatenate(rounds)
        chosen = random.integers(len(recent), size=(1 + 4 * len(rounds[-1]) // BATCH, BATCH))
        loss = np.mean([learn(model, optimiser, recent[indices]) for indices in chosen])
        print(f"{len(rounds[-1])} new positions, loss {loss:.3f}", flush=True)


def match(model: Model, rival: Model, pairs: int) -> None:
    """Each pair of games starts from two random stones, and the colours are exchanged."""
    ours, theirs = mcts.Player(model, logits=True), mcts.Player(rival, logits=True)
    outcomes = []
    for _ in range(pairs):
        opening = [divmod(int(point), SIZE) for point in random.permutation(SIZE * SIZE)[:2]]
        for colour in ("black", "white"):
            board = gomoku.Board(opening, size=SIZE)
            while board.outcome is None:
                board.push(
                    (ours if board.to_move == colour else theirs).search(board, visits=32).best
                )
            outcomes.append(0.5 if board.outcome == "draw" else float(board.outcome == colour))
    count, score, z = len(outcomes), np.mean(outcomes), 1.96
    margin = z * np.sqrt(score * (1 - score) * count + z * z / 4)
    low, high = ((score * count + z * z / 2 + side) / (count + z * z) for side in (-margin, margin))
    print(f"scored {score:.1%} in {count} games (Wilson's 95% interval: {low:.1%} to {high:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description="AlphaZero on 9x9 gomoku")
    parser.add_argument("model", help="the file of the model's weights")
    parser.add_argument("--serve", action="store_true", help="speak the Gomocup protocol")
    parser.add_argument("--minutes", type=float, default=10, help="of processor time")
    parser.add_argument("--games", type=int, default=64, help="in each round of self-play")
    parser.add_argument("--pairs", type=int, default=50, help="of games in the final match")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = Model()
    if arguments.serve:
        model.load_state_dict(torch.load(arguments.model))
        mcts.Player(model.requires_grad_(False), logits=True).serve("gomoku", SIZE)
        return
    untrained = copy.deepcopy(model)
    train(model, arguments.minutes, arguments.games)
    torch.save(model.state_dict(), arguments.model)
    with torch.no_grad():
        match(model, untrained, arguments.pairs)


if __name__ == "__main__":
    main()
