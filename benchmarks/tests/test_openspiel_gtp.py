"""The GTP wrapper round OpenSpiel's bot."""

import pytest

pytest.importorskip("pyspiel", reason="needs the open-spiel package")

from openspiel_gtp import Session


def session_after(*commands):
    session = Session()
    for command in ("boardsize 3 3", "time_settings 0 0.05 1", *commands):
        session.execute(command.split())
    return session


def test_a_lone_white_stone_is_the_position_after_a_swap():
    played = session_after("param_game allow_swap 1", "play black b1", "play white swap-pieces")
    set_up = session_after("param_game allow_swap 1", "play white a2")
    assert set_up.state.history() == played.state.history()


def test_it_plays_the_winning_move_and_refuses_the_wrong_colour():
    session = session_after("play b c1", "play w a3", "play b c2", "play w b3")
    with pytest.raises(ValueError, match="turn"):
        session.execute(["genmove", "white"])
    assert session.execute(["genmove", "black"]) == "c3"
