"""Whole games of gomoku and Hex against a character, as the app plays them, with no server."""

import functools
import math
from collections.abc import Iterable
from os import PathLike

from . import _native
from ._answers import (
    Choice,
    Ending,
    GameKind,
    GameView,
    Played,
    RemarkView,
    Settings,
    Side,
    TurnView,
)
from ._questions import Stop, load, milliseconds, whole
from ._stones import Move, name_of

__all__ = [
    "Character",
    "Ending",
    "Game",
    "GameView",
    "Played",
    "RemarkView",
    "Settings",
    "TurnView",
]


class Character:
    """A shipped character by its id, `"kon"` or `"gen"`, or a character's file or folder."""

    id: str
    names: dict[str, str]
    """Language to name."""
    pictures: dict[str, str]
    """Pose to `data:` URL. It is empty for a character without a figure."""

    def __init__(self, source: str | PathLike[str]) -> None:
        self._native = _native.Character(source, isinstance(source, str))
        self.id, self.names, self.pictures = self._native.describe()

    def __repr__(self) -> str:
        return f"<Character {self.id}>"

    def picture(self, pose: str) -> str | None:
        """The `data:` URL to show for a remark's pose."""
        return self.pictures.get(pose, self.pictures.get("idle"))


@functools.cache
def _shipped(name: str) -> Character:
    return Character(name)


class Game:
    """One game, with the settings of the HTTP API. `clock` and `increment` are in seconds.

    Each action returns the game as it then stands. One that is refused raises `ValueError`, and
    changes nothing.
    """

    character: Character

    def __init__(
        self,
        game: GameKind = "gomoku",
        *,
        level: int | str | None = None,
        character: Character | str | PathLike[str] = "kon",
        language: str = "en",
        colour: str = "black",
        rule: str | None = None,
        size: int | None = None,
        opening: str | None = None,
        clock: float | None = None,
        increment: float = 0,
        moves: str | Iterable[Move] = "",
        black: str | Iterable[Move] = "",
        white: str | Iterable[Move] = "",
        to_move: Side | None = None,
        opponent: str = "engine",
        name: str = "",
        opponent_name: str = "",
        seed: int | None = None,
    ) -> None:
        if not isinstance(character, Character):
            character = _shipped(character) if character in ("kon", "gen") else Character(character)
        if increment and clock is None:
            raise ValueError("an increment needs a clock")
        settings = {
            "game": game,
            "level": level if isinstance(level, str | None) else whole("level", level, 0, 100),
            "language": language,
            "colour": colour,
            "rule": rule,
            "size": size,
            "opening": opening,
            "clock": None if clock is None else _time_control(clock, increment),
            "moves": _typed(moves),
            "black": _typed(black),
            "white": _typed(white),
            "to_move": to_move,
            "opponent": opponent,
            "name": name,
            "opponent_name": opponent_name,
            "seed": seed,
        }
        self._begin(_native.Game(settings, character._native), character)

    def _begin(self, native: _native.Game, character: Character) -> None:
        self._native, self.character, self._heard = native, character, 0

    @property
    def state(self) -> GameView:
        """The game as it stands. If the person's time has run out, it is over."""
        return load(GameView, self._native.view())

    def new_remarks(self) -> tuple[RemarkView, ...]:
        """What the character has said since this was last called."""
        remarks = self.state.remarks
        new, self._heard = remarks[self._heard :], len(remarks)
        return new

    def play(self, move: Move) -> GameView:
        """The person's move, or under an opening rule a stone, an offer or a pick."""
        return load(GameView, self._native.play(name_of(move)))

    def choose(self, choice: Choice) -> GameView:
        """One of `turn.choices`, when `turn.task` is `"choose"`."""
        return load(GameView, self._native.choose(choice, None))

    def declare(self, count: int) -> GameView:
        """The number of fifth moves to be offered, when `turn.task` is `"declare"`."""
        return load(GameView, self._native.choose(None, whole("count", count, 0)))

    def reply(self, *, stop: Stop = None) -> GameView:
        """Has the engine take its turn. Setting `stop` makes it play its best move so far.

        It releases the GIL. Ctrl-C raises `KeyboardInterrupt`, and it is still the engine's turn.
        """
        return load(GameView, self._native.reply(stop))

    def take_back(self) -> GameView:
        """Removes the person's last stone, and all that followed it."""
        state = load(GameView, self._native.take_back())
        self._heard = min(self._heard, len(state.remarks))
        return state

    def resign(self, colour: Side | None = None) -> GameView:
        """The person resigns. Of two people, `colour` does, or else the one to move."""
        return load(GameView, self._native.resign(colour))

    def rematch(self) -> "Game":
        """The game that follows a finished one, with the colours changed."""
        game = object.__new__(type(self))
        game._begin(self._native.rematch(), self.character)
        return game

    def export(self, format: str = "sgf") -> bytes:
        """The game as a file, which `kifune.records.read` takes."""
        return self._native.export(format)


def _typed(moves: str | Iterable[Move]) -> str:
    return moves if isinstance(moves, str) else " ".join(map(name_of, moves))


def _time_control(clock: float, increment: float) -> dict[str, int]:
    def rounded(name: str, seconds: float) -> int:
        # The app refuses more than a day, which an infinite time is too.
        return math.ceil(min(milliseconds(name, seconds) or 0, 2**53))

    return {"initial_ms": rounded("clock", clock), "increment_ms": rounded("increment", increment)}
