import pytest

pytest.importorskip("cshogi")
pytest.importorskip("rsshogi")


def test_random_games_agree_with_cshogi():
    import shogi_oracle

    tally = shogi_oracle.compare(positions=12_000, seed=1)
    assert not tally.different
    assert tally.compared["features1"] >= 12_000 and tally.compared["ki2 moves"] > 5000
