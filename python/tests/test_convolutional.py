import pytest
import torch
from kifune.gomoku import Board, Engine
from kifune.train.convolutional import EMPTY, Convolutional
from kifune.train.data import Sources
from kifune.train.kinds import load_checkpoint
from kifune.train.storage import Contents
from torch.nn import functional

CPU = torch.device("cpu")
MOVES = ["b2", "c4", "c2", "a4", "e1", "e2", "a1"]


def game(tmp_path, rule, size):
    (tmp_path / "game.txt").write_text(" ".join(MOVES))
    return Convolutional.create(1, 1).read(Sources([tmp_path / "game.txt"], rule, size)).training


def views(positions, epochs):
    """Each position that the stream gives, by its number of stones."""
    for seed in range(epochs):
        batch = next(positions.batches(99, CPU, seed))
        for squares, best in zip(batch.squares, batch.best, strict=True):
            yield int((squares[..., 0] != EMPTY).sum()), squares, best


def upright(tmp_path, rule, size):
    """The network's input before each move, from the views that leave the board as it is."""
    found = {}
    for ply, squares, _ in views(game(tmp_path, rule, size), 100):
        stones = torch.from_numpy(Board(MOVES[:ply], size=size).stones().copy())
        kinds = (stones.long() - 1 + ply).remainder(2).where(stones != 0, EMPTY)
        if torch.equal(squares[..., 0].long(), kinds):
            found[ply] = squares
    return torch.stack([found[ply] for ply in range(len(MOVES))])


def assert_engine_gives(engine, rule, size, values, logits):
    assert logits.softmax(1).max(1).values.min() > 1.3 / size**2, "the test needs an opinion"
    for ply in range(len(MOVES)):
        found = engine.evaluate(Board(MOVES[:ply], rule=rule, size=size))
        policy = logits[ply].softmax(0).view(size, size)
        assert found.policy == pytest.approx(policy.numpy(), rel=0.1, abs=1e-4)
        win_rate, draws = values[ply].sigmoid().tolist()
        draw = 2 * min(win_rate, 1 - win_rate) * draws
        wins = found.white_wins if ply % 2 else found.black_wins
        assert (wins, found.draw) == pytest.approx((win_rate - draw / 2, draw), abs=0.005)


@pytest.mark.parametrize(("depth", "width"), [(1, 16), (2, 8), (6, 37)])
def test_rust_computes_what_pytorch_does_under_any_rule_and_size(tmp_path, depth, width):
    torch.manual_seed(depth)
    model = Convolutional.create(depth, width).requires_grad_(False)
    model.features.normal_(std=0.5)
    for weights in (model.policy.weight, model.value.weight):
        weights *= 30
    for *_, outer in model.layers():
        outer.weight *= 10
        outer.bias.normal_(std=0.2)
    model.export().write(tmp_path / "network")
    engine = Engine(network=tmp_path / "network")
    for rule, size in [("freestyle", 5), ("renju", 9), ("caro6", 20)]:
        assert_engine_gives(engine, rule, size, *model(upright(tmp_path, rule, size)))


def single_size_network(old, kinds):
    """The layers of the files that were made for one board size."""
    planes = functional.one_hot(kinds.long(), 3).permute(0, 3, 1, 2).float()
    white_moves = (kinds != EMPTY).sum((1, 2)) % 2

    def convolve(layer, cells):
        weight, bias = (old[f"convolutions.{layer}.{part}"] for part in ("weight", "bias"))
        return functional.conv2d(cells, weight, bias, padding="same")

    turn = white_moves[:, None] * old["white_bias"]
    cells = (convolve(0, planes) + turn[:, :, None, None]).relu()
    for layer in (1, 2):
        cells = (cells + convolve(layer, cells)).relu()
    pooled = torch.cat([cells.mean((2, 3)), cells.amax((2, 3))], dim=1)
    hidden = functional.linear(pooled, old["value_hidden.weight"], old["value_hidden.bias"]).relu()
    values = functional.linear(hidden, old["value_output.weight"], old["value_output.bias"])
    logits = (functional.conv2d(cells, old["policy.weight"]) + old["point_biases"]).flatten(1)
    return values, logits.where(kinds.flatten(1) == EMPTY, -1e4)


def test_a_single_size_file_computes_the_same_in_the_engine_and_the_trainer(train, tmp_path):
    torch.manual_seed(0)
    shapes = {"white_bias": [10], "policy.weight": [1, 10, 1, 1], "point_biases": [9, 9]}
    layers = {"convolutions.0": [10, 3, 5, 5], "value_hidden": [10, 20], "value_output": [2, 10]}
    for name, shape in (layers | {f"convolutions.{n}": [10, 10, 3, 3] for n in (1, 2)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    old = {name: 0.2 * torch.randn(shape) for name, shape in shapes.items()}
    Contents("kifune-gomoku-convolutional", "1", old).write(tmp_path / "old")
    squares = upright(tmp_path, "standard", 9)
    expected = single_size_network(old, squares[..., 0])

    assert_engine_gives(Engine(network=tmp_path / "old"), "standard", 9, *expected)
    model = load_checkpoint(tmp_path / "old").requires_grad_(False)
    torch.testing.assert_close(model(squares), expected, rtol=1e-4, atol=1e-4)
    options = ["--start", tmp_path / "old", "--learning-rate", 1e-9, "--output", tmp_path / "new"]
    report, errors = train("fit", tmp_path / "game.txt", *options)
    assert report, errors
    assert_engine_gives(Engine(network=report["network"]), "standard", 9, *expected)


def test_the_eight_symmetries_move_stones_threats_and_target_together(tmp_path):
    stacks = [
        torch.cat([squares, functional.one_hot(best, 81).view(9, 9, 1)], 2)
        for ply, squares, best in views(game(tmp_path, "renju", 9), 100)
        if ply == 5
    ]
    assert stacks[0][..., 2].max() > stacks[0][..., 2].min()
    turns = [stacks[0].rot90(n) for n in range(4)]
    expected = {str(image.tolist()) for turn in turns for image in (turn, turn.flip(1))}
    assert {str(stack.tolist()) for stack in stacks} == expected
    assert len(expected) == 8


def test_an_untrained_network_is_near_uniform(tmp_path):
    torch.manual_seed(0)
    Convolutional.create(2, 8).export().write(tmp_path / "network")
    policy = Engine(network=tmp_path / "network").evaluate(Board(size=5)).policy
    assert abs(policy - 1 / 25).max() < 0.002
