import dataclasses
import signal
import threading
import time

import pytest
from kifune import records
from kifune.play import Character, Game, Played, RemarkView

MAREN = """version = 2
name.en = "Maren"
pictures.idle = "m.svg"
keys.greet = { pose = "happy", en = "Ahoy." }
"""


def first_legal(game, size):
    for row in range(size):
        for column in range(size):
            try:
                return game.play((row, column))
            except ValueError:
                pass
    raise AssertionError("no point was legal")


def act(game):
    state = game.state
    if state.turn.engine:
        return game.reply()
    if state.turn.task == "choose":
        return game.choose(state.turn.choices[0])
    if state.turn.task == "declare":
        return game.declare(2)
    return first_legal(game, state.settings.size)


@pytest.mark.parametrize(
    ("kind", "size", "cause"), [("gomoku", 9, "five"), ("hex", 5, "connection")]
)
def test_a_seed_replays_a_whole_game_with_its_reasons_lines_and_poses(kind, size, cause):
    def play_out(level):
        game = Game(kind, size=size, level=level, character="gen", language="ko", seed=3)
        heard = game.new_remarks()
        while game.state.turn:
            act(game)
            heard += game.new_remarks()
        assert heard == game.state.remarks
        return game

    game = play_out("beginner")
    state, again = game.state, play_out(0).state
    assert (state.moves, state.remarks) == (again.moves, again.remarks)
    assert (state.settings.level, again.settings.level) == ("beginner", 0)
    assert state.result.cause == cause
    assert state.moves[-1].reason in ("win_five", "connects")
    assert isinstance(state.moves[0], Played)
    assert isinstance(state.remarks[0], RemarkView)
    assert (state.remarks[0].key, state.remarks[-1].pose) == ("greet", "bow")
    assert {remark.language for remark in state.remarks} == {"ko"}
    assert dataclasses.asdict(state)["settings"]["start"] is None
    assert len(records.read(game.export())[0].board().moves) == len(state.moves)

    rematch = game.rematch()
    del game
    assert (rematch.state.settings.colour, rematch.new_remarks()[0].key) == ("white", "rematch")
    assert len(rematch.reply().moves) == 1


@pytest.mark.parametrize("colour", ["black", "white"])
@pytest.mark.parametrize(("opening", "step"), [("swap2", "keep"), ("yamaguchi", "pick")])
def test_an_opening_rule_is_played_through(opening, step, colour):
    game = Game(opening=opening, colour=colour, level=0, seed=1)
    while game.state.turn.task != "move":
        act(game)
    assert game.state.decisions[-1].step in (step, "swap")
    assert game.state.imposed >= 3


def test_a_clock_gains_its_increment_and_runs_out():
    game = Game(clock=3600, increment=100, opponent="person", moves=["h8", (8, 8)])
    assert game.state.settings.start.moves == ("h8", "i9")
    assert game.play("a1").players.black.time_ms == 3_700_000
    hurried = Game(clock=0.001, opponent="person")
    hurried.play("h8")
    time.sleep(0.01)
    assert (hurried.state.result.winner, hurried.state.result.cause) == ("black", "time")


def test_a_refusal_changes_nothing():
    game = Game(level=0)
    before = game.play("h8")
    for action, cause in [
        (lambda: game.play("h9"), "engine's turn"),
        (lambda: game.choose("purple"), "purple"),
        (game.rematch, "not over"),
        (lambda: Game(level="dan"), "level: unknown level"),
        (lambda: Game(clock=float("inf")), "a day"),
        (lambda: Game(increment=2), "needs a clock"),
        (lambda: Game("hex", rule="renju"), "rule"),
    ]:
        with pytest.raises(ValueError, match=cause):
            action()
    assert game.state == before
    game.reply()
    game.new_remarks()
    assert game.take_back().moves == ()
    game.resign()
    assert [remark.key for remark in game.new_remarks()] == ["cut_short"]


def test_a_character_comes_from_its_folder(tmp_path):
    (tmp_path / "maren.toml").write_text(MAREN)
    with pytest.raises(ValueError, match=r"missing: m\.svg"):
        Character(tmp_path)
    with pytest.raises(FileNotFoundError, match="tanuki"):
        Game(character="tanuki")
    (tmp_path / "m.svg").write_text("<svg xmlns='http://www.w3.org/2000/svg'/>")
    game = Game(character=tmp_path)
    [greeting] = game.new_remarks()
    assert (greeting.text, game.state.settings.character_names) == ("Ahoy.", {"en": "Maren"})
    assert game.character.picture(greeting.pose) == game.character.pictures["idle"]
    assert game.resign().remarks == (greeting,)


class Interrupter(threading.Event):
    """Presses Ctrl-C at the first look that is taken at it after the search has begun."""

    looks = 0

    def is_set(self):
        self.looks += 1
        if self.looks == 2:
            signal.raise_signal(signal.SIGINT)
        return False


def test_ctrl_c_leaves_the_engine_to_move_and_stop_makes_it_move():
    game = Game(level="master", moves="h8 i9 j7 g9", colour="white")
    with pytest.raises(KeyboardInterrupt):
        game.reply(stop=Interrupter())
    assert len(game.state.moves) == 4
    stop = threading.Event()
    stop.set()
    assert len(game.reply(stop=stop).moves) == 5
