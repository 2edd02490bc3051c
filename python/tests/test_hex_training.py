import numpy as np
import pytest
import torch
from kifune._native import HexStream
from kifune.hex import Board, Engine
from kifune.train.data import Sources
from kifune.train.hex import samples as hex_samples
from kifune.train.hex import selfplay as hex_selfplay
from kifune.train.hex.model import HexNetwork
from kifune.train.tasks import Game

CPU = torch.device("cpu")
TINY = ["--game", "hex", "--depth", 1, "--width", 16, "--nodes", 8, "--shard-games", 40]


def lively_model(blocks=2, width=32):
    torch.manual_seed(width)
    model = HexNetwork(blocks, width)
    for _, outer in model.layers():
        outer.weight.data *= 20
        outer.bias.data.normal_(std=0.2)
    model.policy.weight.data *= 50
    model.value.weight.data *= 10
    return model


def plain_kinds(board):
    """What the network is to see, worked out by flooding from each edge."""
    stones = board.stones()
    if board.to_move == "white":
        stones = np.array([0, 2, 1])[stones.T]
    kinds = np.array([0, 1, 4], np.uint8)[stones]
    rows, columns = np.indices(stones.shape)
    for kind, colour, edge in [
        (2, 1, rows == 0),
        (3, 1, rows == rows.max()),
        (5, 2, columns == 0),
        (6, 2, columns == columns.max()),
    ]:
        reached = {tuple(cell) for cell in np.argwhere(edge & (stones == colour))}
        for _ in range(stones.size):
            steps = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]
            around = {(y + down, x + right) for y, x in reached for down, right in steps}
            reached |= around & {tuple(cell) for cell in np.argwhere(stones == colour)}
        for cell in reached:
            kinds[cell] = kind
    return kinds


@pytest.mark.parametrize("size", [5, (4, 7), 9])
def test_rust_computes_what_pytorch_does(tmp_path, size):
    model, path = lively_model(), tmp_path / "network"
    model.export().write(path)
    engine, board, random = Engine(network=path), Board(size=size), np.random.default_rng(1)
    while board.outcome is None:
        with torch.no_grad():
            advantage, logits = model(torch.from_numpy(plain_kinds(board))[None])
        policy = logits.softmax(1).view(plain_kinds(board).shape).numpy()
        found = engine.evaluate(board)
        seen = found.policy.T if board.to_move == "white" else found.policy
        free = plain_kinds(board) == 0
        assert not seen[~free].any()
        # The engine rounds each layer to about a hundredth, and this network's logits are far apart.
        errors = np.log(seen[free]) - np.log(policy[free])
        assert np.abs(errors).max() < 0.5 and errors.std() < 0.15
        assert found.win_rate == pytest.approx(advantage.sigmoid().item(), abs=0.01)
        board.push(str(random.choice(board.legal_moves())))


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hex")
    lively_model(1, 16).export().write(folder / "network")
    network, game = (folder / "network").read_bytes(), Game("hex", 5, "network", 8)
    (folder / "games.shard").write_bytes(hex_selfplay.selfplay("cpu", network, game, range(45)))
    return folder / "games.shard"


def test_half_a_turn_moves_stones_edges_and_target_together(shard):
    arrays = HexStream([shard], False, 0).batch(9999)
    twice = {name: torch.from_numpy(a).repeat_interleave(2, 0) for name, a in arrays.items()}
    batch = vars(hex_samples.batch_of(**twice))
    plain, turned = (hex_samples.HexBatch(*(t[n::2] for t in batch.values())) for n in (0, 1))
    assert torch.equal(plain.policies.flip(1), turned.policies)
    assert plain.policies.sum(1) == pytest.approx(1, abs=1e-3)
    assert not plain.policies[plain.kinds.flatten(1) != 0].any()
    for kinds, expected in zip(plain.kinds[::7], turned.kinds[::7], strict=True):
        cells = [np.argwhere(np.isin(kinds.flip(0, 1), each)) for each in ([1, 2, 3], [4, 5, 6])]
        black, white = (" ".join(f"{'abcde'[x]}{y + 1}" for y, x in each) for each in cells)
        board = Board.from_stones(black, white, "black", size=5)
        assert (plain_kinds(board) == expected.numpy()).all()


def test_a_damaged_shard_is_named_and_the_others_are_read(shard, shards, tmp_path, capsys):
    (tmp_path / "cut.shard").write_bytes(shard.read_bytes()[:-9])
    samples = hex_samples.read(Sources([tmp_path, shard, shards / "renju.shard"])).training
    assert len(samples) == HexStream.count(shard)[0] > 0
    warnings = capsys.readouterr().err
    assert "cut.shard: its checksum is wrong" in warnings
    assert "renju.shard: it is not a self-play shard of Hex" in warnings


def test_an_epoch_has_each_position_once_and_each_batch_one_size(shard, tmp_path):
    network, game = lively_model(1, 16).export().encode(), Game("hex", 4, "network", 4)
    (tmp_path / "4.shard").write_bytes(hex_selfplay.selfplay("cpu", network, game, range(200)))
    split = hex_samples.read(Sources([shard, tmp_path]))
    assert 0 < len(split.held_out) < len(split.training) / 10
    epochs = [list(split.training.batches(50, CPU, seed)) for seed in (1, 1, 2)]
    rates = [torch.cat([batch.win_rates for batch in epoch]).tolist() for epoch in epochs]
    assert rates[0] == rates[1] != rates[2]
    assert sorted(rates[0]) == sorted(rates[2])
    assert len(rates[0]) == len(split.training)
    assert {batch.kinds.shape[1:] for batch in epochs[0]} == {(4, 4), (5, 5)}
    assert sum(len(batch.kinds) != 50 for batch in epochs[0]) <= 2


def test_the_loop_trains_and_gates_a_network_on_two_sizes(train, kifune, tmp_path):
    options = [*TINY, "--size", 5, 6, "--games", 80, "--batch-size", 64, "--gate-games", 4]
    report, errors = train("loop", *options, "--generations", 1, "--output", tmp_path)
    assert report, errors
    [result] = report["generations"]
    assert result["wins"] + result["losses"] == 2 * 4
    network = tmp_path / "generation-001/network.safetensors"
    assert kifune("hex", "bench", "--iterations", 9, "--net", network)["iterations"] == 9


def test_without_a_gate_every_generation_is_promoted_and_learns(train, tmp_path):
    options = [*TINY, "--size", 5, "--games", 200, "--batch-size", 64, "--gate-games", 0]
    options += ["--learning-rate", 0.01, "--shard-games", 100, "--generations", 4]
    report, _ = train("loop", *options, "--output", tmp_path)
    assert [result["promoted"] for result in report["generations"]] == [True] * 4
    engine = Engine(network=report["network"])
    centre, corner = (engine.evaluate(Board(first, size=5)).win_rate for first in ("c3", "a1"))
    assert centre < corner - 0.05


def test_options_of_the_other_game_are_refused(train, networks, tmp_path):
    for options, words in [
        (["--game", "hex", "--rule", "renju"], "are for gomoku"),
        (["--game", "hex", "--width", 20], "multiple of 16"),
        (["--game", "hex", "--size", 20], "up to 19"),
        (["--game", "hex", "--start", networks / "gomoku-checkpoint.safetensors"], "not a network"),
    ]:
        report, errors = train("loop", *options, "--output", tmp_path)
        assert report is None
        assert words in errors
