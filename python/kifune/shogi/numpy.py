"""The dtypes of packed positions and training records, equal to rsshogi's.

cshogi's differ in the sign of `bestMove16` and the name `gamePly`, and are accepted wherever these
are. To join arrays of the two, `view` one as the other first: `np.concatenate` would widen the field.
"""

import numpy as np

__all__ = [
    "Candidate",
    "HuffmanCodedPos",
    "HuffmanCodedPosAndEval",
    "HuffmanCodedPosAndEval3",
    "PackedSfen",
    "PackedSfenValue",
]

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
# How a game begins in hcpe3, with dlshogi's names.
HuffmanCodedPosAndEval3: np.dtype[np.void] = np.dtype(
    [("hcp", "u1", (32,)), ("moveNum", "<u2"), ("result", "u1"), ("opponent", "u1")]
)
# A move that a search visited: hcpe3's two fields, and its policy label.
Candidate: np.dtype[np.void] = np.dtype([("move16", "u2"), ("visitNum", "u2"), ("label", "i2")])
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
