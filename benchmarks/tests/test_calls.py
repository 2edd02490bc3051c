import inspect

import calls
from kifune import gomoku, hex, records

GROUPS = {gomoku: ["renju", "openings"], hex: ["hex"], records: ["hex records"]}


def public_calls(module):
    for name in module.__all__:
        found = getattr(module, name)
        if inspect.isfunction(found):
            yield name
        elif name in ("Board", "Engine", "OpeningState", "Record", "Node"):
            yield from (f"{name}.{member}" for member in dir(found) if member[0] != "_")


def test_every_public_call_is_timed_and_runs(tmp_path):
    groups = calls.groups(calls.PLIES["long"], tmp_path)
    for module, names in GROUPS.items():
        timed = {label: call for name in names for label, call in groups[name].items()}
        assert set(public_calls(module)) <= {part for label in timed for part in label.split(", ")}
        for call in timed.values():
            call()
