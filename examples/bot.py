"""A chat bot that plays in character: each line of input is a message from the player.

python examples/bot.py [gomoku|hex] [LEVEL] [CHARACTER]
"""

import sys
from collections.abc import Iterator
from typing import Literal, cast

from kifune.play import Game


def answer(game: Game, message: str) -> Iterator[str]:
    """The bot's messages in return for one of the player's: a move, `undo` or `resign`."""
    try:
        if message in ("undo", "resign"):
            state = game.take_back() if message == "undo" else game.resign()
        else:
            state = game.play(message) if message else game.state
    except ValueError as refusal:
        yield str(refusal)
        return
    while state.turn and state.turn.engine:
        state = game.reply()
        yield f"I play {state.moves[-1].point} ({state.moves[-1].reason})."
    for remark in game.new_remarks():
        yield f"[{remark.pose}] {remark.text}"
    if state.result:
        yield f"The winner is {state.result.winner or 'nobody'} ({state.result.cause})."


if __name__ == "__main__":
    kind, level, character = sys.argv[1:] + ["gomoku", "novice", "gen"][len(sys.argv) - 1 :]
    game = Game(cast(Literal["gomoku", "hex"], kind), level=level, character=character)
    print(*answer(game, ""), sep="\n", flush=True)
    while game.state.turn and (line := sys.stdin.readline()):
        print(*answer(game, line.strip()), sep="\n", flush=True)
