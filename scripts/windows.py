"""Type-check the whole workspace for Windows, from any system.

Nothing is linked or run, so no C compiler for Windows is needed. rustup adds the target if it is
missing. Without rustup, let KIFUNE_WINDOWS_TOOLCHAIN name a Rust installation that has it.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = "x86_64-pc-windows-msvc"


def main() -> int:
    # These make libsqlite3-sys take its ready-made bindings, and compile none of SQLite's C.
    environment = {**os.environ, "LIBSQLITE3_SYS_USE_PKG_CONFIG": "1", "SQLITE3_LIB_DIR": "none"}
    if toolchain := os.environ.get("KIFUNE_WINDOWS_TOOLCHAIN"):
        programs = str(Path(toolchain, "bin").absolute())
        environment["PATH"] = os.pathsep.join([programs, environment["PATH"]])
        environment["CARGO_TARGET_DIR"] = str(ROOT / "target/windows-toolchain")
    elif shutil.which("rustup"):
        subprocess.run(["rustup", "--quiet", "target", "add", TARGET], check=False)
    command = ["cargo", "check", "--locked", "--workspace", "--target", TARGET]
    return subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
