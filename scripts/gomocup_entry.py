"""Gomocup's conditions for the zip file of an entry."""

import re
import zipfile
from pathlib import Path

import pefile

MOST_BYTES = 8_000_000
PROGRAM = re.compile(r"pbrain-[^/]+\.exe")
# Parts of Windows itself. The runtimes of Visual C++ and of MinGW are not.
SYSTEM_LIBRARY = re.compile(
    r"(advapi32|bcrypt|bcryptprimitives|combase|kernel32|msvcrt|ntdll|ole32|oleaut32|shell32"
    r"|user32|userenv|ws2_32|api-ms-win-core-[\w-]+)\.dll",
    re.IGNORECASE,
)


def libraries(program: bytes) -> list[str]:
    """The DLLs that a Windows program loads, at its start or later."""
    image = pefile.PE(data=program)
    tables = ["DIRECTORY_ENTRY_IMPORT", "DIRECTORY_ENTRY_DELAY_IMPORT"]
    return [entry.dll.decode() for table in tables for entry in getattr(image, table, [])]


def faults(entry: Path) -> list[str]:
    """Each way in which the zip file breaks the conditions."""
    found = []
    if (size := entry.stat().st_size) >= MOST_BYTES:
        found.append(f"it has {size:,} bytes, and must have under {MOST_BYTES:,}")
    with zipfile.ZipFile(entry) as archive:
        programs = [name for name in archive.namelist() if PROGRAM.fullmatch(name)]
        if not programs:
            found.append("it has no pbrain-*.exe at its root")
        for name in programs:
            try:
                needed = libraries(archive.read(name))
            except pefile.PEFormatError:
                found.append(f"{name} is not a Windows program")
                continue
            if foreign := [library for library in needed if not SYSTEM_LIBRARY.fullmatch(library)]:
                found.append(
                    f"{name} is not statically linked, since it needs {', '.join(foreign)}"
                )
    return found
