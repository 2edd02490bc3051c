"""Build the files of a release.

    python scripts/release.py                  # every part, into dist/
    python scripts/release.py binaries wheel   # only these

docs/releases.md says what each part needs.
"""

import argparse
import functools
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
LICENCES = [ROOT / "LICENSE-APACHE", ROOT / "LICENSE-MIT"]
MANUAL = [ROOT / name for name in ("README.md", "CHANGELOG.md", "SECURITY.md", "docs")]


class ReleaseError(Exception):
    """A part cannot be built, or is not fit to release."""


@dataclass(frozen=True)
class Build:
    output: Path
    profile: str
    host: str
    target: str | None

    @property
    def windows_target(self) -> str:
        """The target of the Gomocup entry. Other systems build it with MinGW."""
        chosen = self.target or self.host
        return chosen if "windows" in chosen else "x86_64-pc-windows-gnu"


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """The command's output. What it writes to stderr is shown as it comes."""
    print("$", *command, file=sys.stderr, flush=True)
    # Windows finds `npm.cmd` only by its whole name.
    program = shutil.which(command[0])
    if program is None:
        raise ReleaseError(f"{command[0]} was not found")
    done = subprocess.run(
        [program, *command[1:]],
        cwd=ROOT,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        # Cargo's output is only its messages as JSON, but other tools put their errors there.
        print("" if command[0] == "cargo" else done.stdout, end="", file=sys.stderr)
        raise ReleaseError(f"{command[0]} failed with status {done.returncode}")
    return done.stdout


def programs(build: Build, target: str | None, *options: str) -> list[Path]:
    """Compiles the command-line crate, and gives the programs that came of it."""
    command = ["cargo", "build", "--locked", "--package=kifune", f"--profile={build.profile}"]
    command += ["--message-format=json-render-diagnostics", *options]
    command += [f"--target={target}"] if target else []
    # Set even when empty, so that a developer's own `target-cpu=native` stays out of a release.
    flags = "-Ctarget-feature=+crt-static" if "windows" in (target or build.host) else ""
    messages = map(json.loads, run(command, {"CARGO_ENCODED_RUSTFLAGS": flags}).splitlines())
    return [Path(message["executable"]) for message in messages if message.get("executable")]


def pack(files: Sequence[Path], path: Path, kind: str, folder: str = "") -> Path:
    """An archive of these files and folders, at its root or within `folder`."""
    with tempfile.TemporaryDirectory() as staging:
        inside = Path(staging, folder)
        inside.mkdir(exist_ok=True)
        for file in files:
            copy = shutil.copytree if file.is_dir() else shutil.copy
            copy(file, inside / file.name)
        return Path(shutil.make_archive(str(path), kind, staging, folder or None))


def binaries(build: Build, into: Path) -> None:
    system = build.target or build.host
    name = f"kifune-{VERSION}-{system}"
    built = programs(build, build.target)
    if system == build.host:
        [engine] = [program for program in built if program.stem == "pbrain-kifune"]
        print(run([engine, "bench"]), file=sys.stderr)
    pack([*built, *LICENCES, *MANUAL], into / name, "zip" if "windows" in system else "gztar", name)


def wheel(build: Build, into: Path) -> None:
    command = [sys.executable, "-m", "maturin", "build", "--locked", f"--profile={build.profile}"]
    command += [f"--target={build.target}"] if build.target else []
    run([*command, f"--out={into}"], {"CARGO_ENCODED_RUSTFLAGS": ""})


@functools.cache
def npm_package() -> Path:
    """Builds the package, once for the tarball and the site."""
    run([sys.executable, ROOT / "scripts/wasm/build.py"])
    return ROOT / "js"


def npm(_: Build, into: Path) -> None:
    run(["npm", "pack", "--silent", "--pack-destination", into, npm_package()])


def site(_: Build, into: Path) -> None:
    script = ROOT / "scripts/static_site.py"
    with tempfile.TemporaryDirectory() as folder:
        run([sys.executable, script, folder, "--package", npm_package() / "dist"])
        pack(sorted(Path(folder).iterdir()), into / f"kifune-{VERSION}-site", "zip")


def gomocup(build: Build, into: Path) -> None:
    import gomocup_entry

    target = None if build.windows_target == build.host else build.windows_target
    built = programs(build, target, "--no-default-features", "--bin=pbrain-kifune")
    entry = pack([*built, *LICENCES], into / f"kifune-{VERSION}-gomocup", "zip")
    if faults := gomocup_entry.faults(entry):
        raise ReleaseError(f"{entry.name} is no Gomocup entry: {'; '.join(faults)}")


PARTS: dict[str, Callable[[Build, Path], None]] = {
    "binaries": binaries,
    "wheel": wheel,
    "npm": npm,
    "site": site,
    "gomocup": gomocup,
}


def lacking(parts: Sequence[str], build: Build) -> list[str]:
    """What to install first, since a build that stops halfway has wasted many minutes."""
    needs = [
        f"pip install {module}"
        for part, module in {"wheel": "maturin", "gomocup": "pefile"}.items()
        if part in parts and importlib.util.find_spec(module) is None
    ]
    if {"npm", "site"} & {*parts} and shutil.which("npm") is None:
        needs.append("install Node.js 20 or later")
    targets = {build.target} if build.target and {"binaries", "wheel"} & {*parts} else set()
    if "gomocup" in parts:
        targets.add(build.windows_target)
        is_mingw = build.windows_target == "x86_64-pc-windows-gnu" and "windows" not in build.host
        if is_mingw and shutil.which("x86_64-w64-mingw32-gcc") is None:
            needs.append("install mingw-w64")
    return needs + [
        f"rustup target add {target}"
        for target in sorted(targets)
        if not Path(run(["rustc", "--print=target-libdir", f"--target={target}"]).strip()).exists()
    ]


def release(parts: Sequence[str], build: Build) -> None:
    if needs := lacking(parts, build):
        raise ReleaseError(
            "this needs more, so first:" + "".join(f"\n    {need}" for need in needs)
        )
    build.output.mkdir(parents=True, exist_ok=True)
    for part in parts:
        # A part that fails its check leaves no file that could be taken for a good one.
        with tempfile.TemporaryDirectory(dir=build.output) as into:
            PARTS[part](build, Path(into))
            for file in sorted(Path(into).iterdir()):
                finished = file.replace(build.output / file.name)
                print(f"{finished.stat().st_size / 1e6:6.1f} MB  {finished}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Build the files of a release.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} [all]")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder [dist]")
    parser.add_argument("--target", help="the Rust target of the binaries and the wheel")
    parser.add_argument("--profile", default="release", help="the native Cargo profile [release]")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    try:
        host = run(["rustc", "--print=host-tuple"]).strip()
        build = Build(arguments.output.absolute(), arguments.profile, host, arguments.target)
        release(list(dict.fromkeys(arguments.parts or PARTS)), build)
    except (ReleaseError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
