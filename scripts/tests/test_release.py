import os
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(SCRIPTS))

import gomocup_entry
import release


def program(*libraries):
    """The least 64-bit Windows program that imports one function from each library."""
    address, names = 0x1000, 0x1100
    thunks, function = names + 0x200, names + 0x220
    section = bytearray(0x400)
    for index, library in enumerate(libraries):
        name = names + 0x40 * index
        struct.pack_into("<5I", section, 20 * index, thunks, 0, 0, name, thunks)
        struct.pack_into("64s", section, name - address, library.encode())
    struct.pack_into("<Q", section, thunks - address, function)
    struct.pack_into("<H8s", section, function - address, 0, b"Sleep")
    head = bytearray(0x200)
    struct.pack_into("<2s58xI4sHH12xHH", head, 0, b"MZ", 64, b"PE", 0x8664, 1, 240, 0x22)
    struct.pack_into("<H22xQII16xII", head, 88, 0x20B, 0x140000000, 0x1000, 0x200, 0x2000, 0x200)
    struct.pack_into("<I8xII", head, 88 + 108, 16, address, 20 * (len(libraries) + 1))
    struct.pack_into("<8s4I", head, 88 + 240, b".idata", 0x400, address, 0x400, 0x200)
    return bytes(head + section)


STATIC = program("KERNEL32.dll", "api-ms-win-core-synch-l1-2-0.dll")


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"pbrain-a.exe": STATIC, "LICENSE": b""}, None),
        ({"folder/pbrain-a.exe": STATIC}, "no pbrain-*.exe at its root"),
        ({"a.exe": STATIC}, "no pbrain-*.exe at its root"),
        ({"pbrain-a.exe": b"\x7fELF" + bytes(200)}, "not a Windows program"),
        ({"pbrain-a.exe": program("kernel32.dll", "VCRUNTIME140.dll")}, "needs VCRUNTIME140.dll"),
        ({"pbrain-a.exe": program("api-ms-win-crt-heap-l1-1-0.dll")}, "not statically linked"),
        ({"pbrain-a.exe": program("libwinpthread-1.dll")}, "needs libwinpthread-1.dll"),
        ({"pbrain-a.exe": STATIC, "network": bytes(8_000_000)}, "must have under 8,000,000"),
    ],
)
def test_an_entry_is_judged_by_gomocups_conditions(tmp_path, files, fault):
    with zipfile.ZipFile(tmp_path / "entry.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    found = gomocup_entry.faults(tmp_path / "entry.zip")
    assert [fault in text for text in found] == ([True] if fault else [])


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """A build for Windows whose compiler gives the program that the test writes."""
    path = tmp_path / "pbrain-kifune.exe"
    monkeypatch.setattr(release, "programs", lambda *_: [path])
    monkeypatch.setattr(release, "lacking", lambda *_: [])
    return path, release.Build(tmp_path / "dist", "release", "host", "x86_64-pc-windows-msvc")


def test_the_entry_has_its_program_at_the_root_and_the_binaries_a_folder(compiled):
    path, build = compiled
    path.write_bytes(STATIC)
    release.release(["gomocup", "binaries"], build)
    name = f"kifune-{release.VERSION}"
    entry = zipfile.ZipFile(build.output / f"{name}-gomocup.zip")
    assert sorted(entry.namelist()) == ["LICENSE-APACHE", "LICENSE-MIT", "pbrain-kifune.exe"]
    folder = f"{name}-x86_64-pc-windows-msvc"
    files = zipfile.ZipFile(build.output / f"{folder}.zip").namelist()
    assert {f"{folder}/pbrain-kifune.exe", f"{folder}/docs/protocol.md"} <= set(files)
    assert len(list(build.output.iterdir())) == 2


def test_an_entry_that_fails_its_check_is_not_left_behind(compiled):
    path, build = compiled
    path.write_bytes(program("VCRUNTIME140.dll"))
    with pytest.raises(release.ReleaseError, match="not statically linked"):
        release.release(["gomocup"], build)
    assert list(build.output.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["wheels"], 2, "there is no part 'wheels'"),
        (["binaries", "--target=sparc64-unknown-netbsd"], 1, "rustup target add sparc64"),
    ],
)
def test_what_is_wrong_is_said_before_anything_is_built(tmp_path, arguments, status, said):
    command = [sys.executable, SCRIPTS / "release.py", *arguments, "--output", tmp_path / "dist"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, os.listdir(tmp_path)) == (status, [])
    assert said in done.stderr
