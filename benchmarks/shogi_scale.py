"""Time and peak memory of `kifune shogi shuffle` and `dedup` on hcpe files of growing size.

Needs Linux or macOS, and free disk for a little over four times the largest size.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RECORD_BYTES = 38


def measure(command: list[str | Path]) -> dict[str, float]:
    start = time.perf_counter()
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        report = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": round(peak_bytes / 1e6),
        **{key: json.loads(report)[key] for key in ("records", "positions")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", type=Path, default=Path("target/release/kifune"))
    parser.add_argument(
        "--generator", type=Path, default=Path("target/release/examples/random_games")
    )
    parser.add_argument("--megabytes", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--folder", type=Path, default=Path(), help="a place on a real disk")
    args = parser.parse_args()
    found = {}
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        source, output = Path(folder, "in.hcpe"), Path(folder, "out.hcpe")
        sizes = sorted(args.megabytes, reverse=True)
        with source.open("wb") as file:
            subprocess.run(
                [args.generator, str(sizes[0] * 10**6 // RECORD_BYTES)], stdout=file, check=True
            )
            # So that writing it back does not slow the first measurement.
            os.fsync(file.fileno())
        for megabytes in sizes:
            os.truncate(source, megabytes * 10**6 // RECORD_BYTES * RECORD_BYTES)
            for job in ("shuffle", "dedup"):
                found[f"{job} {megabytes} MB"] = measure(
                    [args.engine, "shogi", job, source, output]
                )
                output.unlink()
    print(json.dumps(found, indent=2))


if __name__ == "__main__":
    main()
