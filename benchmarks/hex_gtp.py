"""The controller's side of GTP, as far as the Hex benchmarks and tests need it."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Self

from gomocup import BenchmarkError


class GtpEngine:
    def __init__(self, command: Sequence[str | Path], log: IO[bytes] | None = None) -> None:
        """What the engine writes to stderr goes to `log`."""
        self.program = command[0]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        answer = ""
        while line := self.process.stdout.readline():
            if answer and not line.strip("\r\n"):
                break
            answer += line
        if not answer.startswith("="):
            raise BenchmarkError(f"{self.program} answered {command!r} with {answer.strip()!r}")
        return answer[1:].strip()
