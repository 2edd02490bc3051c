import inspect
import re

import pytest

pytest.importorskip("cshogi")
rsshogi = pytest.importorskip("rsshogi")


def test_every_call_of_rsshogi_is_timed():
    import shogi_calls

    found = shogi_calls.measure(positions=2, rounds=1)
    lib = shogi_calls.common_names("rsshogi")
    names = lib | shogi_calls.case("rsshogi", lib, ["7g7f", "3c3d"])
    timed = {word for statement in found for word in re.findall(r"(\w+)\(", statement)}
    for receiver, member in re.findall(r"(\w+)\.(\w+)", " ".join(found)):
        owner = names[receiver]
        timed.add(f"{(owner if isinstance(owner, type) else type(owner)).__name__}.{member}")
    wanted = set()
    for module in (rsshogi.core, rsshogi.types, rsshogi.policy):
        for name in module.__all__:
            thing = getattr(module, name)
            if isinstance(thing, type):
                wanted |= {f"{name}.{each}" for each in vars(thing) if each[0].islower()}
            elif inspect.isroutine(thing):
                wanted.add(name)
    assert not wanted - timed
