"""Drive a Gomocup engine from Python: it plays both sides of one game.

python examples/drive_engine.py target/release/pbrain-kifune
"""

import subprocess
import sys
from typing import IO

Point = tuple[int, int]


class Engine:
    def __init__(self, commands: IO[str], answers: IO[str]) -> None:
        self.commands, self.answers = commands, answers

    def tell(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self.commands, flush=True)

    def ask(self, *lines: str) -> str:
        """Send a command, and return the first line that is not part of the log."""
        self.tell(*lines)
        for line in self.answers:
            if not line.startswith(("MESSAGE", "DEBUG")):
                return line.strip()
        raise RuntimeError("the engine exited without an answer")

    def best_move(self, moves: list[Point]) -> Point | None:
        """The move for the side to play, or None when the game is over."""
        # The third field is 1 for the side to move, and 2 for its opponent.
        stones = [f"{x},{y},{1 + (len(moves) - i) % 2}" for i, (x, y) in enumerate(moves)]
        answer = self.ask("BOARD", *stones, "DONE")
        if answer.startswith("ERROR the game is over"):
            print(answer.removeprefix("ERROR "))
            return None
        if answer.startswith(("ERROR", "UNKNOWN")):
            raise RuntimeError(answer)
        x, y = answer.split(",")
        return int(x), int(y)


def main(program: str) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        assert process.stdin and process.stdout
        engine = Engine(process.stdin, process.stdout)
        if (answer := engine.ask("START 15")) != "OK":
            raise RuntimeError(answer)
        engine.tell("INFO rule 0", "INFO max_node 5000")
        moves: list[Point] = []
        while move := engine.best_move(moves):
            moves.append(move)
        engine.tell("END")
    print("".join(f"{chr(ord('a') + x)}{y + 1}" for x, y in moves))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
