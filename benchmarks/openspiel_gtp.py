"""OpenSpiel's MCTS bot, the C++ one, as a GTP engine for Hex on a square board.

Its settings are those of OpenSpiel's own example: UCT with a constant of 2, one random rollout a
leaf, and the solver on.
"""

import sys
from importlib import import_module, metadata

pyspiel = import_module("pyspiel")

UCT_CONSTANT = 2.0
MEMORY_MB = 1000
MOST_SIMULATIONS = 2**31 - 1
PLAYERS = {"b": 0, "w": 1}
COMMANDS = [
    "boardsize",
    "clear_board",
    "genmove",
    "list_commands",
    "name",
    "param_game",
    "play",
    "protocol_version",
    "quit",
    "set_random_seed",
    "time_settings",
    "version",
]


class Session:
    def __init__(self) -> None:
        self.size, self.swap, self.seed, self.seconds = 11, False, 0, 1.0
        self.clear()

    def clear(self) -> None:
        self.game = pyspiel.load_game("hex", {"board_size": self.size, "swap": self.swap})
        self.state = self.game.new_initial_state()

    def execute(self, words: list[str]) -> str:
        match words:
            case ["name"]:
                return "OpenSpiel MCTS"
            case ["version"]:
                return metadata.version("open-spiel")
            case ["protocol_version"]:
                return "2"
            case ["list_commands"]:
                return "\n".join(COMMANDS)
            case ["genmove", colour]:
                return self.generate(colour)
            case ["play", colour, cell]:
                self.play(colour, cell)
            case ["boardsize", side, *height] if height in ([], [side]):
                self.size = int(side)
                self.clear()
            case ["param_game", "allow_swap", switch]:
                self.swap = switch == "1"
                self.clear()
            case ["clear_board"]:
                self.clear()
            case ["set_random_seed", seed]:
                self.seed = int(seed)
            case ["time_settings", "0", seconds, "1"]:
                self.seconds = float(seconds)
            case ["quit"]:
                pass
            case _:
                raise ValueError("unknown or unsupported command")
        return ""

    def play(self, colour: str, cell: str) -> None:
        # A white stone on the empty board is how a controller sets up a swap of pieces.
        if PLAYERS[colour[0]] == 1 and not self.state.history():
            self.apply(f"{chr(ord('a') + int(cell[1:]) - 1)}{ord(cell[0]) - ord('a') + 1}")
            cell = "swap"
        self.expect(colour)
        self.apply(cell.removesuffix("-pieces"))

    def apply(self, move: str) -> None:
        legal = {self.state.action_to_string(a): a for a in self.state.legal_actions()}
        self.state.apply_action(legal[move])

    def expect(self, colour: str) -> None:
        if PLAYERS[colour[0]] != self.state.current_player():
            raise ValueError(f"it is not {colour}'s turn")

    def generate(self, colour: str) -> str:
        self.expect(colour)
        seed = (self.seed + len(self.state.history())) % 2**31
        bot = pyspiel.MCTSBot(
            self.game,
            pyspiel.RandomRolloutEvaluator(1, seed),
            uct_c=UCT_CONSTANT,
            max_simulations=MOST_SIMULATIONS,
            max_memory_mb=MEMORY_MB,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=self.seconds,
        )
        action = bot.step(self.state)
        move: str = self.state.action_to_string(action)
        self.state.apply_action(action)
        return move.replace("swap", "swap-pieces")


def main() -> None:
    session = Session()
    for words in filter(None, (line.lower().split() for line in sys.stdin)):
        try:
            print(f"= {session.execute(words)}\n", flush=True)
        except (KeyError, ValueError, pyspiel.SpielError) as error:
            print(f"? {error!r}\n", flush=True)
        if words == ["quit"]:
            break


if __name__ == "__main__":
    main()
