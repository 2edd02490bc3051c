"""The widths of a line network. Its file states them, by the shapes of its tensors."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

from torch import Tensor

BLOCK = 16
"""The channels of one vector register."""


@dataclass(frozen=True)
class Shape:
    view: int = 16
    """The channels of a line as one colour sees it. A cell has both colours' views."""
    mixed: int = 0
    """How many of them are mixed along the board's lines."""
    local: int = 32
    """The output of the layer that reads one region."""
    hidden: int = 64
    """The two layers of the trunk."""
    regional: int = 1
    """1 if each region changes the policy's query for its own points, else 0."""
    quarters: int = 1
    """1 if the trunk also reads the four overlapping squares of four regions, else 0."""
    spread: int = 1
    """1 if it also says how far a search may end from its score, else 0."""
    rerank: int = 1
    """1 if it reranks the likeliest moves by what lies along their lines, else 0."""
    revalue: int = 1
    """1 if what the reranking finds also gives a second value, else 0. It needs `rerank`."""

    def __post_init__(self) -> None:
        limits = {"view": (16, 64), "mixed": (0, self.view), "local": (16, 64), "hidden": (16, 128)}
        for name, (least, most) in limits.items():
            if getattr(self, name) not in range(least, most + 1, BLOCK):
                raise ValueError(f"{name} must be a multiple of {BLOCK} from {least} to {most}")
        if {self.regional, self.quarters, self.spread, self.rerank, self.revalue} - {0, 1}:
            raise ValueError("regional, quarters, spread, rerank and revalue must be 0 or 1")
        if self.revalue > self.rerank:
            raise ValueError("rerank=0 needs revalue=0")

    @classmethod
    def of(cls, tensors: Mapping[str, Tensor]) -> Self:
        return cls(
            view=len(tensors["line_view.bias"]),
            mixed=BLOCK * len(tensors.get("send", ())),
            local=len(tensors["local.bias"]),
            hidden=len(tensors["first.bias"]),
            regional=int("region_query.bias" in tensors),
            quarters=int("quarter_offsets" in tensors),
            spread=int(len(tensors["value.bias"]) > 2),
            rerank=int("move_features" in tensors),
            revalue=int("revaluation.bias" in tensors),
        )

    def changed(self, text: str) -> Self:
        """With the widths that `text` names, such as `view=32,hidden=64`."""
        widths = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, _, value in (part.partition("=") for part in text.replace(",", " ").split()):
            if name not in widths or not value.isdecimal():
                known = ", ".join(widths)
                raise ValueError(f"a shape has NAME=NUMBER for any of {known}, not {name}={value}")
            widths[name] = int(value)
        return type(self)(**widths)

    @property
    def pooled(self) -> list[int]:
        """What the trunk reads: all cells, the local sum and maximum, quarters and squares."""
        return [2 * self.view, self.local, self.local, self.quarters * self.local, 2 * self.mixed]
