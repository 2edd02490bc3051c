"""Rust's target for browsers.

rustup adds it if it is missing. Without rustup, let KIFUNE_WASM_TOOLCHAIN name the folder of a
Rust installation that has it.
"""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
TARGET = "wasm32-unknown-unknown"
# A search's frames are large, and the default of 1 MiB is far below the server's.
STACK_BYTES = 16 << 20
# LLVM's strength reduction hides the constant offsets that a browser folds into its loads.
FLAGS = f"-Ctarget-feature=+simd128 -Cllvm-args=-disable-lsr -Clink-arg=-zstack-size={STACK_BYTES}"


def environment() -> dict[str, str]:
    """The variables with which cargo builds for the target. CARGO_TARGET_DIR is among them."""
    folder = ROOT / (os.environ.get("CARGO_TARGET_DIR") or "target")
    variables = {**os.environ, "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS": FLAGS}
    # These are meant for the native build, and would replace those flags or bring SQLite in.
    for name in ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_RESOLVER_FEATURE_UNIFICATION"]:
        variables.pop(name, None)
    if toolchain := os.environ.get("KIFUNE_WASM_TOOLCHAIN"):
        programs = str(Path(toolchain, "bin").absolute())
        variables["PATH"] = os.pathsep.join([programs, variables["PATH"]])
        # Two compilers in one folder would each rebuild what the other has built.
        folder /= "wasm-toolchain"
    elif shutil.which("rustup"):
        # If this fails, the compiler says that the target is missing.
        subprocess.run(["rustup", "--quiet", "target", "add", TARGET], check=False)
    return {**variables, "CARGO_TARGET_DIR": str(folder)}
