"""Work on whole files, in threads and with the GIL released.

`inputs` is a path or several; a folder stands for every file of a known format below it. Formats go
by extension unless `input_format` or `output_format` names one. An output appears whole or not at
all. A bad record raises ValueError with its place, unless `skip_bad` is set.

`progress` is True for a bar when stderr is a terminal, or a function to call with the bytes done
and the bytes in all. `threads` is one a core by default, and never changes the output.
"""

import os
import secrets
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from kifune.shogi import _native
from kifune.shogi.hcpe3 import Hcpe3
from kifune.shogi.numpy import (
    Candidate,
    HuffmanCodedPosAndEval,
    HuffmanCodedPosAndEval3,
    PackedSfenValue,
)

__all__ = ["Hcpe3", "Problem", "Report", "check", "convert", "dedup", "load", "shuffle"]

_Path: TypeAlias = str | os.PathLike[str]
_Inputs: TypeAlias = _Path | Iterable[_Path]
_Progress: TypeAlias = bool | Callable[[int, int], object]

_MAX_PROBLEMS = 10_000
_MEMORY_MB = 256


class Problem(NamedTuple):
    path: Path
    record: int
    """The index of the record, or in hcpe3 and text of the game."""
    byte: int | None
    line: int | None
    cause: str


@dataclass(frozen=True)
class Report:
    files: int
    records: int
    """Read, good or bad. A game is one record."""
    bad: int
    positions: int
    """Written, or for `check`, found in the good records."""
    unfinished: int
    """Games with no result."""
    without_eval: int
    """Positions from text that have no eval."""
    repetitions: int
    """Moves of hcpe3 into repeated, superior or inferior positions that were left out."""
    duplicates: int
    problems: list[Problem]
    """The first 10,000 bad records."""


@dataclass
class _Job:
    """Read by the native module."""

    paths: _Inputs
    input_format: str | None
    threads: int | None
    progress: _Progress
    skip_bad: bool = False
    overwrite: bool = False
    unfinished_as_draw: bool = False
    require_eval: bool = True
    keep_repetitions: bool = False
    memory_mb: int = _MEMORY_MB
    max_problems: int = _MAX_PROBLEMS

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise ValueError("threads must be at least 1")
        if self.memory_mb < 1:
            raise ValueError("memory_mb must be at least 1")
        paths = [self.paths] if isinstance(self.paths, str | os.PathLike) else self.paths
        self.inputs = [os.fspath(path) for path in paths]
        self.shows_bar = self.progress is True
        self.callback = self.progress if callable(self.progress) else None


def _report(problems: list[Any], **counts: int) -> Report:
    return Report(problems=[Problem(*problem) for problem in problems], **counts)


def convert(
    inputs: _Inputs,
    output: _Path,
    *,
    input_format: str | None = None,
    output_format: Literal["hcpe", "psv", "hcpe3"] | None = None,
    unfinished_as_draw: bool = False,
    require_eval: bool = True,
    keep_repetitions: bool = False,
    skip_bad: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: _Progress = True,
) -> Report:
    """Turn KIF, KI2, CSA, hcpe, psv and hcpe3 files into one hcpe, psv or hcpe3 file.

    Whatever would get a false label is left out, and counted in the report: games with no result,
    unless `unfinished_as_draw`; positions with no eval, which get 0 if `require_eval` is False; and
    hcpe3's moves into repeated, superior or inferior positions, unless `keep_repetitions`.
    """
    job = _Job(inputs, input_format, threads, progress, skip_bad, overwrite)
    job.unfinished_as_draw, job.require_eval = unfinished_as_draw, require_eval
    job.keep_repetitions = keep_repetitions
    return _report(**_native.convert(job, output, output_format))


class _Loading(TypedDict, total=False):
    input_format: str | None
    unfinished_as_draw: bool
    require_eval: bool
    keep_repetitions: bool
    skip_bad: bool
    threads: int | None
    progress: _Progress


@overload
def load(
    inputs: _Inputs, output_format: Literal["hcpe", "psv"] = "hcpe", **options: Unpack[_Loading]
) -> NDArray[np.void]: ...
@overload
def load(
    inputs: _Inputs, output_format: Literal["hcpe3"], **options: Unpack[_Loading]
) -> Hcpe3: ...
def load(
    inputs: _Inputs,
    output_format: Literal["hcpe", "psv", "hcpe3"] = "hcpe",
    *,
    input_format: str | None = None,
    unfinished_as_draw: bool = False,
    require_eval: bool = True,
    keep_repetitions: bool = False,
    skip_bad: bool = False,
    threads: int | None = None,
    progress: _Progress = True,
) -> NDArray[np.void] | Hcpe3:
    """As `convert`, but into an array, or for hcpe3 several. It warns of whatever it leaves out."""
    job = _Job(inputs, input_format, threads, progress, skip_bad)
    job.unfinished_as_draw, job.require_eval = unfinished_as_draw, require_eval
    job.keep_repetitions = keep_repetitions
    if output_format.lower() == "hcpe3":
        (games, rows, game_indices, offsets, candidates), fields = _native.load_games(job)
        _warn_of_omissions(job, _report(**fields))
        games, rows = games.view(HuffmanCodedPosAndEval3), rows.view(HuffmanCodedPosAndEval)
        return Hcpe3(games, rows, game_indices, offsets, candidates.view(Candidate))
    rows, fields = _native.load(job, output_format)
    _warn_of_omissions(job, _report(**fields))
    return rows.view(HuffmanCodedPosAndEval if output_format.lower() == "hcpe" else PackedSfenValue)


def _warn_of_omissions(job: _Job, report: Report) -> None:
    if report.bad:
        message = f"bad records left out: {report.bad}; the first is {report.problems[0]}"
        warnings.warn(message, stacklevel=3)
    left_out = {
        "games with no result": 0 if job.unfinished_as_draw else report.unfinished,
        "positions with no eval": report.without_eval if job.require_eval else 0,
        "moves into repeated, superior or inferior positions": report.repetitions,
    }
    for kind, count in left_out.items():
        if count:
            warnings.warn(f"{kind} left out: {count}", stacklevel=3)


def check(
    inputs: _Inputs,
    *,
    input_format: str | None = None,
    max_problems: int = _MAX_PROBLEMS,
    threads: int | None = None,
    progress: _Progress = True,
) -> Report:
    """Read everything, and report each bad record by index and cause."""
    job = _Job(inputs, input_format, threads, progress, max_problems=max_problems)
    return _report(**_native.check(job))


def shuffle(
    inputs: _Inputs,
    output: _Path,
    *,
    seed: int | None = None,
    input_format: str | None = None,
    memory_mb: int = _MEMORY_MB,
    skip_bad: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: _Progress = True,
) -> Report:
    """Write the records of hcpe or psv files, or the games of hcpe3, in random order.

    The same inputs, `seed` and `memory_mb` give the same order.
    """
    job = _Job(inputs, input_format, threads, progress, skip_bad, overwrite, memory_mb=memory_mb)
    return _report(**_native.shuffle(job, output, secrets.randbits(64) if seed is None else seed))


def dedup(
    inputs: _Inputs,
    output: _Path,
    *,
    input_format: str | None = None,
    memory_mb: int = _MEMORY_MB,
    skip_bad: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: _Progress = True,
) -> Report:
    """Write the first record of each position in hcpe or psv files, unchanged and in order.

    In hcpe3 a move from a position that has occurred loses its candidates, and a game that is left
    with none is dropped.
    """
    job = _Job(inputs, input_format, threads, progress, skip_bad, overwrite, memory_mb=memory_mb)
    return _report(**_native.dedup(job, output))
