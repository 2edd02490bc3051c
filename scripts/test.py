"""Run all of Kifune's tests, installing what they need.

    python scripts/test.py

Needs Rust and Python 3.11 or later. The Python packages go into `.venv`, or into the environment
that KIFUNE_VENV names; either is created if it is missing.
"""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = Path(os.environ.get("KIFUNE_VENV") or ROOT / ".venv").absolute()
LEAST_PYTHON = (3, 11)
TEST_PACKAGES = ["maturin", "numpy", "pytest", "safetensors", "torch>=2.11", "tqdm"]
LINT_PACKAGES = ["mypy", "ruff", "types-tqdm"]
TYPED_SOURCE = ["benchmarks", "examples", "python/kifune", "scripts"]
TESTS = ["benchmarks/tests", "examples/tests", "python/tests"]


def run(command: Sequence[str | Path]) -> bool:
    print("\n$", *command, flush=True)
    # The package is used from the source tree, so that checkouts can share one environment.
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "VIRTUAL_ENV": str(VENV)}
    # maturin refuses to choose between two environments.
    environment.pop("CONDA_PREFIX", None)
    return subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode == 0


def python_with(packages: Sequence[str]) -> Path:
    """The interpreter of the test environment, once it has `packages`."""
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        print(f"Creating {VENV}", flush=True)
        venv.create(VENV, with_pip=True)
    if not run([python, "-m", "pip", "install", "--quiet", *packages]):
        sys.exit(f"error: could not install the Python packages into {VENV}")
    return python


def lint_commands() -> dict[str, Sequence[str | Path]]:
    python = python_with(TEST_PACKAGES + LINT_PACKAGES)
    clippy = ["cargo", "clippy", "--locked", "--workspace", "--all-targets"]
    return {
        "rustfmt": ["cargo", "fmt", "--all", "--check"],
        "clippy": [*clippy, "--", "-D", "warnings"],
        "ruff format": [python, "-m", "ruff", "format", "--check"],
        "ruff check": [python, "-m", "ruff", "check"],
        "mypy": [python, "-m", "mypy", "--strict", "--exclude", "/tests/", *TYPED_SOURCE],
    }


def test_commands() -> dict[str, Sequence[str | Path]]:
    python = python_with(TEST_PACKAGES)
    return {
        # This also builds the binaries that the Python tests drive.
        "cargo test": ["cargo", "test", "--locked", "--workspace", "--no-fail-fast"],
        "native module": [python, "-m", "maturin", "develop", "--locked", "--skip-install"],
        "pytest": [python, "-m", "pytest", "-ra", *TESTS],
    }


def main() -> int:
    if sys.version_info < LEAST_PYTHON:
        sys.exit("error: Python 3.11 or later is needed")
    parser = argparse.ArgumentParser(description="Run all of Kifune's tests.")
    parser.add_argument("--lint", action="store_true", help="check style and types instead")
    lint = parser.parse_args().lint
    if shutil.which("cargo") is None:
        sys.exit("error: cargo was not found; install Rust from https://rustup.rs")
    commands = lint_commands() if lint else test_commands()
    results = {name: run(command) for name, command in commands.items()}
    print()
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
