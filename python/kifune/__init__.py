"""Board-game AI: the Python side of Kifune."""
