"""Run all of Kifune's tests, installing what they need.

    python scripts/test.py

Needs Rust, a C compiler, Python 3.11 or later, and Node.js 20 or later. The Python packages that
pyproject.toml lists go into `.venv`, or into the environment that KIFUNE_VENV names; either is
created if it is missing. The browser tests use Chromium from the PATH or from KIFUNE_BROWSER, and
download one if there is none. The npm package's tests do the same for Chromium and Firefox, with
KIFUNE_CHROMIUM and KIFUNE_FIREFOX. Its build asks rustup for the WebAssembly target.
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
TARGET = ROOT / (os.environ.get("CARGO_TARGET_DIR") or "target")
PROGRAM = TARGET / "debug" / ("kifune.exe" if os.name == "nt" else "kifune")
LEAST_PYTHON = (3, 11)
TYPED_SOURCE = ["benchmarks", "examples", "python/kifune", "scripts"]
TESTS = ["benchmarks/tests", "examples/tests", "python/tests", "scripts/tests"]


def run(command: Sequence[str | Path]) -> bool:
    print("\n$", *command, flush=True)
    # The package is used from the source tree, so that checkouts can share one environment.
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "VIRTUAL_ENV": str(VENV)}
    environment["KIFUNE_PROGRAM"] = str(PROGRAM)
    # maturin refuses to choose between two environments.
    environment.pop("CONDA_PREFIX", None)
    try:
        return subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode == 0
    except FileNotFoundError:
        print(f"error: {command[0]} was not found", flush=True)
        return False


def requirements(groups: Sequence[str]) -> list[str]:
    """What the package and its extras need, and these dependency groups of pyproject.toml."""
    # Imported here, so that an older Python reaches the message about its version.
    import tomllib

    # `pip install --group` needs pip 25.1, and installing the extras would build the package.
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    lists = [
        settings["project"]["dependencies"],
        *settings["project"]["optional-dependencies"].values(),
        *(settings["dependency-groups"][group] for group in groups),
    ]
    return [requirement for listed in lists for requirement in listed]


def python_with(*groups: str) -> Path:
    """The interpreter of the test environment, once it has the packages of `groups`."""
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        print(f"Creating {VENV}", flush=True)
        venv.create(VENV, with_pip=True)
    if not run([python, "-m", "pip", "install", "--quiet", *requirements(groups)]):
        sys.exit(f"error: could not install the Python packages into {VENV}")
    return python


def npm_with_packages() -> list[str | Path]:
    """The npm command for the page's scripts, once their packages are installed."""
    program = shutil.which("npm")
    if program is None:
        sys.exit("error: npm was not found; install Node.js 20 or later")
    npm: list[str | Path] = [program, "--prefix", ROOT / "web"]
    if not run([*npm, "ci", "--no-audit", "--no-fund"]):
        sys.exit("error: could not install the packages of web/package.json")
    return npm


def lint_commands() -> dict[str, Sequence[str | Path]]:
    python = python_with("test", "lint")
    clippy = ["cargo", "clippy", "--locked", "--workspace", "--all-targets"]
    engine_only = ["cargo", "clippy", "--locked", "-p", "kifune", "--no-default-features"]
    return {
        "rustfmt": ["cargo", "fmt", "--all", "--check"],
        "rustfmt of bindgen": [
            "rustfmt",
            "--check",
            "--edition=2024",
            "scripts/wasm/bindgen/src/main.rs",
        ],
        "clippy": [*clippy, "--", "-D", "warnings"],
        "clippy without serve": [*engine_only, "--", "-D", "warnings"],
        "wasm32": [python, ROOT / "scripts/wasm/check.py"],
        "Windows": [python, ROOT / "scripts/windows.py"],
        "actionlint": ["actionlint"],
        "ruff format": [python, "-m", "ruff", "format", "--check"],
        "ruff check": [python, "-m", "ruff", "check"],
        "mypy": [python, "-m", "mypy", "--strict", "--exclude", "/tests/", *TYPED_SOURCE],
        "biome and tsc": [*npm_with_packages(), "run", "lint"],
    }


def test_commands() -> dict[str, Sequence[str | Path]]:
    python = python_with("test")
    return {
        # This also builds the binaries and examples that the later steps drive.
        "cargo test": ["cargo", "test", "--locked", "--workspace", "--no-fail-fast"],
        "kills": [TARGET / "debug/examples/kills", "--program", PROGRAM, "--kills", "10"],
        "npm package": [python, "scripts/wasm/build.py"],
        "npm package's tests": ["node", "js/tests/run.js"],
        "browser": [*npm_with_packages(), "test"],
        "generated types": [python, "scripts/schema.py", "--check"],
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
