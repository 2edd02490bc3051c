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
import time
import venv
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = Path(os.environ.get("KIFUNE_VENV") or ROOT / ".venv").absolute()
TARGET = ROOT / (os.environ.get("CARGO_TARGET_DIR") or "target")
PROGRAM = TARGET / "debug" / ("kifune.exe" if os.name == "nt" else "kifune")
LEAST_PYTHON = (3, 11)
TYPED_SOURCE = ["benchmarks", "examples", "python/kifune", "scripts"]
TESTS = ["benchmarks/tests", "examples/tests", "python/tests", "scripts/tests"]
NPM: list[str | Path] = [shutil.which("npm") or "npm", "--prefix", ROOT / "web"]
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

Command = Sequence[str | Path]
Lane = dict[str, Command]
"""Steps that run one after the other. The lanes of a stage run side by side."""


def run(command: Command, is_live: bool) -> bool:
    """Unless `is_live`, the output is held back until the command ends, so that lanes do not mix."""
    heading = " ".join(map(str, ["\n$", *command]))
    if is_live:
        print(heading, flush=True)
    # The package is used from the source tree, so that checkouts can share one environment.
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "VIRTUAL_ENV": str(VENV)}
    environment["KIFUNE_PROGRAM"] = str(PROGRAM)
    # maturin refuses to choose between two environments.
    environment.pop("CONDA_PREFIX", None)
    try:
        done = subprocess.run(
            command,
            cwd=ROOT,
            env=environment,
            check=False,
            stdout=None if is_live else subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except FileNotFoundError:
        print(f"error: {command[0]} was not found", flush=True)
        return False
    if not is_live:
        print(heading, flush=True)
        sys.stdout.buffer.write(done.stdout)
        sys.stdout.buffer.flush()
    return done.returncode == 0


def run_lane(lane: Lane, is_live: bool) -> list[tuple[str, bool, float]]:
    """Each step's name, whether it passed, and its seconds."""
    results = []
    for name, command in lane.items():
        start = time.monotonic()
        results.append((name, run(command, is_live), time.monotonic() - start))
    return results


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


def installs(*groups: str) -> Lane:
    return {
        "Python packages": [PYTHON, "-m", "pip", "install", "--quiet", *requirements(groups)],
        "npm's packages": [*NPM, "ci", "--no-audit", "--no-fund"],
    }


def lint_stages() -> list[list[Lane]]:
    clippy = ["cargo", "clippy", "--locked", "--workspace", "--all-targets"]
    engine_only = ["cargo", "clippy", "--locked", "-p", "kifune", "--no-default-features"]
    bindgen = "scripts/wasm/bindgen/src/main.rs"
    rust: Lane = {
        "rustfmt": ["cargo", "fmt", "--all", "--check"],
        "rustfmt of bindgen": ["rustfmt", "--check", "--edition=2024", bindgen],
        "clippy": [*clippy, "--", "-D", "warnings"],
        "clippy without serve": [*engine_only, "--", "-D", "warnings"],
        "wasm32": [PYTHON, ROOT / "scripts/wasm/check.py"],
        "Windows": [PYTHON, ROOT / "scripts/windows.py"],
    }
    others: Lane = {
        **installs("test", "lint"),
        "actionlint": ["actionlint"],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check"],
        "ruff check": [PYTHON, "-m", "ruff", "check"],
        "mypy": [PYTHON, "-m", "mypy", "--strict", "--exclude", "/tests/", *TYPED_SOURCE],
        "biome and tsc": [*NPM, "run", "lint"],
    }
    return [[rust, others]]


def test_stages() -> list[list[Lane]]:
    cargo_test = ["cargo", "test", "--locked", "--workspace", "--no-fail-fast"]
    examples = TARGET / "debug/examples"
    # This also builds the binaries and examples that the later steps drive.
    native: Lane = {"build": [*cargo_test, "--no-run"]}
    wasm: Lane = {**installs("test"), "npm package": [PYTHON, "scripts/wasm/build.py"]}
    rust: Lane = {
        "cargo test": cargo_test,
        "kills": [examples / "kills", "--program", PROGRAM, "--kills", "10"],
    }
    packages: Lane = {
        "generated types": [
            PYTHON,
            "scripts/schema.py",
            "--check",
            "--built",
            examples / "openapi",
        ],
        "native module": [PYTHON, "-m", "maturin", "develop", "--locked", "--skip-install"],
        "pytest": [PYTHON, "-m", "pytest", "-ra", *TESTS],
        "npm package's tests": ["node", "js/tests/run.js"],
    }
    return [[native, wasm], [rust], [{"browser": [*NPM, "test"]}, packages]]


def main() -> int:
    if sys.version_info < LEAST_PYTHON:
        sys.exit("error: Python 3.11 or later is needed")
    parser = argparse.ArgumentParser(description="Run all of Kifune's tests.")
    parser.add_argument("--lint", action="store_true", help="check style and types instead")
    lint = parser.parse_args().lint
    if shutil.which("cargo") is None:
        sys.exit("error: cargo was not found; install Rust from https://rustup.rs")
    if shutil.which("npm") is None:
        sys.exit("error: npm was not found; install Node.js 20 or later")
    if not PYTHON.exists():
        print(f"Creating {VENV}", flush=True)
        venv.create(VENV, with_pip=True)
    results = []
    for first, *others in lint_stages() if lint else test_stages():
        with ThreadPoolExecutor() as threads:
            beside = [threads.submit(run_lane, lane, False) for lane in others]
            results += run_lane(first, True)
            results += [result for lane in beside for result in lane.result()]
    print()
    for name, passed, seconds in results:
        print(f"{name}: {'ok' if passed else 'FAILED'} ({seconds:.0f} s)")
    return 0 if all(passed for _, passed, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
