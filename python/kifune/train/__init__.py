"""Trains the gomoku network on self-play shards. Run it as `python -m kifune.train`."""
