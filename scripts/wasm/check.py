"""Check that the npm package's crates make no call that would panic in a browser."""

import shutil
import subprocess
import sys
from pathlib import Path

from toolchain import ROOT, TARGET, environment


def main() -> int:
    variables = {**environment(), "CLIPPY_CONF_DIR": str(Path(__file__).resolve().parent)}
    clippy = shutil.which("cargo-clippy", path=variables["PATH"])
    if clippy is None:
        sys.exit("error: clippy was not found")
    # Style is judged by the native run, whose clippy may have another version.
    lints = ["-A", "clippy::all", "-D", "clippy::disallowed_methods", "-D", "warnings"]
    command = [clippy, "clippy", "--locked", "--target", TARGET, "--package=kifune-wasm", "--"]
    return subprocess.run([*command, *lints], cwd=ROOT, env=variables, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
