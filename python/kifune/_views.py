"""The parts of an answer for which Python has a handier form than JSON's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._stones import Move, name_of

Policy: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Proof:
    """A winning strategy: the attacker's move, and the answer to all that the defender can do."""

    move: str
    _steps: Sequence[dict[str, Any]] = field(repr=False, hash=False)
    _index: int = field(repr=False)

    @classmethod
    def of(cls, steps: Sequence[dict[str, Any]], index: int = 0) -> "Proof":
        """The proof that a list of steps in JSON gives."""
        return cls(steps[index]["move"], steps, index)

    @property
    def threat(self) -> "Proof | None":
        """How the attacker wins if the defender passes. None if `move` is the five."""
        threat = self._steps[self._index]["threat"]
        return None if threat is None else self.of(self._steps, threat)

    @property
    def replies(self) -> "dict[str, Proof]":
        """Each move that stops the threat, with its answer."""
        replies = self._steps[self._index]["replies"]
        return {reply: self.of(self._steps, index) for reply, index in replies.items()}

    def answer(self, reply: Move) -> "Proof | None":
        """How the win goes on after any legal reply."""
        name = name_of(reply).strip().lower()
        return self.replies.get(name[0] + name[1:].lstrip("0"), self.threat)
