"""`python -m kifune.train`"""

import contextlib
import json
import sys

from .arguments import parser


def main() -> int:
    arguments = parser().parse_args()
    try:
        # Only now, since PyTorch takes seconds to load and --help does not need it.
        from . import commands
    except ImportError as error:
        print(f"error: {error}: install the package with its `train` extra", file=sys.stderr)
        return 1
    try:
        # Ray reports a lost node on stdout, which is kept for the result.
        with contextlib.redirect_stdout(sys.stderr):
            report, sentence = commands.run(arguments)
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("stopped; the same command goes on from here", file=sys.stderr)
        return 1
    print(json.dumps(report) if arguments.json else sentence)
    return 0


if __name__ == "__main__":
    sys.exit(main())
