"""Build the npm package into js/dist.

    python scripts/wasm/build.py [--pack FOLDER]

It needs Rust and Node.js, and fetches the WebAssembly target and the tools that it lacks.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from toolchain import ROOT, TARGET, environment

PACKAGE = ROOT / "js"
DIST = PACKAGE / "dist"
TYPESCRIPT = ROOT / "web/node_modules/typescript/bin/tsc"
PUZZLE_SETS = ["freestyle", "standard", "renju", "hex"]
COPIES = {
    "crates/hex/networks/hex.safetensors": "hex.safetensors",
    "crates/book/books/renju-openings.bin": "book-openings.bin",
    # Some hosts would send a name that ends in .gz for the browser to unpack.
    **{f"crates/puzzles/sets/{name}.json.gz": f"puzzles-{name}.bin" for name in PUZZLE_SETS},
    "web/src/schema.d.ts": "schema.d.ts",
    "LICENSE-APACHE": "LICENSE-APACHE",
    "LICENSE-MIT": "LICENSE-MIT",
}


def run(command: Sequence[str | Path], variables: Mapping[str, str] = os.environ) -> None:
    program = shutil.which(command[0], path=variables["PATH"])
    if program is None:
        sys.exit(f"error: {command[0]} was not found")
    if subprocess.run([program, *command[1:]], cwd=ROOT, env=variables, check=False).returncode:
        sys.exit(f"error: {' '.join(map(str, command))} failed")


def build_module(keeps_names: bool) -> None:
    variables = environment()
    cargo = ["cargo", "rustc", "--locked", "--package=kifune-wasm", "--crate-type=cdylib"]
    run([*cargo, "--profile=wasm", f"--target={TARGET}"], variables)
    module = Path(variables["CARGO_TARGET_DIR"], TARGET, "wasm", "kifune_wasm.wasm")
    bindgen = ["cargo", "run", "--locked", "--manifest-path=scripts/wasm/bindgen/Cargo.toml"]
    run([*bindgen, "--quiet", "--", module, DIST, *["--names"] * keeps_names], variables)


def write_element_and_types() -> None:
    if not (TYPESCRIPT.exists() and (ROOT / "web/node_modules/esbuild").exists()):
        run(["npm", "--prefix", ROOT / "web", "ci", "--no-audit", "--no-fund"])
    run(["node", PACKAGE / "element/build.js"])
    run(["node", TYPESCRIPT, "--project", PACKAGE / "tsconfig.types.json"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the npm package into js/dist.")
    parser.add_argument("--pack", type=Path, metavar="FOLDER", help="also put its tarball there")
    parser.add_argument("--names", action="store_true", help="keep function names, for a profiler")
    arguments = parser.parse_args()
    shutil.rmtree(DIST, ignore_errors=True)
    shutil.copytree(PACKAGE / "src", DIST)
    for source, name in COPIES.items():
        shutil.copyfile(ROOT / source, DIST / name)
    build_module(arguments.names)
    write_element_and_types()
    if arguments.pack:
        arguments.pack.mkdir(parents=True, exist_ok=True)
        run(["npm", "pack", "--silent", "--pack-destination", arguments.pack.absolute(), PACKAGE])


if __name__ == "__main__":
    main()
