"""Trains gomoku networks. Run it as `python -m kifune.train`; its modules are not an interface."""
