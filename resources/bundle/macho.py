"""What can be checked of a Mac's binaries without a Mac: their processor, signatures and libraries."""

import hashlib
import struct
from pathlib import Path

from macholib.mach_o import LC_CODE_SIGNATURE
from macholib.MachO import MachO
from macholib.util import is_platform_file

_ARM64 = 0x0100000C
_CODE_DIRECTORY = 0xFADE0C02
_DIGESTS = {1: "sha1", 2: "sha256"}


def check_binaries(runtime: Path) -> None:
    """A Mac with an Arm processor kills a program that loads unsigned or altered code."""
    present = {path.name for path in runtime.rglob("*")}
    binaries = [path for path in runtime.rglob("*") if path.is_file() and is_platform_file(str(path))]
    faults = [f"{path.relative_to(runtime)} {fault}" for path in binaries if (fault := _fault_of(path, present))]
    if faults or not binaries:
        raise SystemExit("\n".join(faults) or "There are no binaries.")
    print(f"{len(binaries)} binaries are for Arm, match their signatures, and have their libraries.")


def _fault_of(path: Path, present: set[str]) -> str:
    header = next((header for header in MachO(str(path)).headers if header.header.cputype == _ARM64), None)
    if header is None:
        return "has no code for Arm"
    for _, _, library in header.walkRelocatables():
        if not library.startswith(("/usr/lib/", "/System/")) and Path(library).name not in present:
            return f"needs {library}"
    signatures = [command for kind, command, _ in header.commands if kind.cmd == LC_CODE_SIGNATURE]
    code = path.read_bytes()[header.offset : header.offset + header.size]
    if not signatures or not _matches(code, signatures[0].dataoff):
        return "does not match a signature"
    return ""


def _matches(code: bytes, signature: int) -> bool:
    """A signature lists its parts. The code directory among them has a digest of each page of the code."""
    (count,) = struct.unpack_from(">I", code, signature + 8)
    parts = [signature + struct.unpack_from(">I", code, signature + 16 + 8 * index)[0] for index in range(count)]
    directory = next(part for part in parts if struct.unpack_from(">I", code, part)[0] == _CODE_DIRECTORY)
    digests, _, _, pages, end, size, kind, _, page_bits = struct.unpack_from(">5I4B", code, directory + 16)
    for page in range(pages):
        signed = code[page << page_bits : min((page + 1) << page_bits, end)]
        begin = directory + digests + page * size
        if hashlib.new(_DIGESTS[kind], signed).digest()[:size] != code[begin : begin + size]:
            return False
    return True
