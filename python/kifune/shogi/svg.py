"""What `Board.to_svg` returns: `str()` gives its text, and a notebook shows it."""

from kifune.shogi._native import Svg

__all__ = ["Svg"]
