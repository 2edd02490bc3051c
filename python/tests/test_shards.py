"""`kifune.shards`: self-play games as NumPy arrays."""

import numpy as np
import pytest
from kifune import gomoku, hex, mcts
from kifune.shards import Samples, read

ARRAYS = ["observations", "masks", "policies", "actions", "values", "search_values"]


def play(game, count=5, **options):
    def network(observations):
        return np.ones_like(observations[:, 0]), observations[:, 0, 1, 2] / 2

    return mcts.SelfPlay(game, size=6, visits=8, seed=0, **options).play(network, count)


def contents(samples):
    columns = [getattr(samples, name).reshape(len(samples), -1) for name in ARRAYS]
    return np.hstack(columns).tolist()


def check(samples):
    assert samples.policies.sum(1) == pytest.approx(1, abs=1e-4)
    assert not samples.policies[~samples.masks].any()
    assert samples.masks[np.arange(len(samples)), samples.actions].all()
    assert np.corrcoef(samples.values, samples.search_values)[0, 1] > 0


@pytest.mark.parametrize("game", ["gomoku", "hex"])
def test_a_saved_shard_reads_as_the_arrays_of_its_games(game, tmp_path):
    games, path = play(game, openings=True, adjudicate=True), tmp_path / "games.shard"
    games.save(path)
    batches = list(read(path, 7))
    assert {len(batch) for batch in batches[:-1]} == {7}
    assert contents(Samples.concatenate(batches)) == contents(games.samples())
    first, again, other = (contents(next(read(path, 999, seed=seed))) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first) == sorted(contents(games.samples()))
    with pytest.raises(FileExistsError):
        games.save(path)


def test_the_shards_of_the_release_read_and_no_batch_mixes_games_or_rules(own_data):
    batches = list(read(own_data / "released", 10**6))
    assert {"hex", "renju", "freestyle"} <= {batch.rule or batch.game for batch in batches}
    for batch in batches:
        check(batch)
        assert batch.game == "hex" or np.array_equal(batch.policies.argmax(1), batch.actions)
    with pytest.raises(ValueError, match="one rule and size"):
        Samples.concatenate(batches)


def test_alpha_beta_shards_read_with_their_candidates_and_branches(kifune, tmp_path):
    settings = ["--size", 9, "--nodes", 600, "--games", 2, "--lines", 3, "--branch-nodes", 20]
    kifune("selfplay", *settings, "--output", tmp_path / "a.shard")
    [moves], [every] = (read(tmp_path, 10**6, branches=branches) for branches in (False, True))
    check(every)
    assert (moves.policies > 0).sum(1).max() == 3
    assert len(every) > len(moves)


@pytest.mark.parametrize("game", ["gomoku", "hex"])
def test_each_symmetry_gives_another_game_with_the_same_result(game):
    games, seen = play(game, 1), set()
    samples = games.samples()
    for symmetry in range(samples.symmetries):
        turned = samples.transformed(symmetry)
        board = gomoku.Board(size=6) if game == "gomoku" else hex.Board(size=6)
        for index, action in enumerate(turned.actions):
            assert np.array_equal(turned.observations[index], board.observation())
            assert np.array_equal(turned.masks[index], board.action_mask())
            assert turned.policies[index, action] == samples.policies[index, samples.actions[index]]
            board.push(int(action))
        assert [board.outcome] == games.outcomes
        seen.add(tuple(board.moves))
    assert len(seen) == {"gomoku": 8, "hex": 2}[game]
    assert contents(samples.transformed(0)[1:3]) == contents(samples)[1:3]


def test_a_bad_file_is_named_when_the_stream_reaches_it(tmp_path):
    good, cut, text = (tmp_path / name for name in ("good.shard", "cut.shard", "text.shard"))
    play("hex").save(good)
    cut.write_bytes(good.read_bytes()[:-9])
    text.write_text("h8 h9")
    for bad, words in [(cut, "cut.shard: its checksum"), (text, "text.shard is not a self-play")]:
        batches = read([good, bad], 2)
        assert len(next(batches)) == 2
        with pytest.raises(ValueError, match=words):
            list(batches)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        read(tmp_path / "nowhere")
