"""The dtypes of packed positions and training records, equal to rsshogi's.

cshogi's differ in the sign of `bestMove16` and the name `gamePly`, and are accepted wherever these
are. To join arrays of the two, `view` one as the other first: `np.concatenate` would widen the field.
"""

import numpy as np

__all__ = ["HuffmanCodedPos", "HuffmanCodedPosAndEval", "PackedSfen", "PackedSfenValue"]

HuffmanCodedPos: np.dtype[np.void] = np.dtype([("hcp", "u1", (32,))])
HuffmanCodedPosAndEval: np.dtype[np.void] = np.dtype(
    [
        ("hcp", "u1", (32,)),
        ("eval", "<i2"),
        ("bestMove16", "<u2"),
        ("gameResult", "i1"),
        ("dummy", "u1"),
    ]
)
PackedSfen: np.dtype[np.void] = np.dtype([("sfen", "u1", (32,))])
PackedSfenValue: np.dtype[np.void] = np.dtype(
    [
        ("sfen", "u1", (32,)),
        ("score", "<i2"),
        ("move", "<u2"),
        ("game_ply", "<u2"),
        ("game_result", "i1"),
        ("padding", "u1"),
    ]
)
