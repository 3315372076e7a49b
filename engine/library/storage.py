"""Arrays on disk: written once, checked cheaply, and memory-mapped."""

import math
import mmap
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array

_ALIGNMENT = 64


class ArrayLocation(NamedTuple):
    """Where an array is in its file."""

    dtype: str
    shape: tuple[int, ...]
    start: int


class ArrayFileInfo(NamedTuple):
    """What was written to a file of arrays, for checking and opening it later."""

    size: int
    modified: int  # nanoseconds since 1970
    checksum: int
    arrays: Mapping[str, ArrayLocation]


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> ArrayFileInfo:
    locations, checksum = {}, 0
    with path.open("wb") as file:
        for name, array in arrays.items():
            locations[name] = ArrayLocation(array.dtype.str, array.shape, file.tell())
            data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
            for part in (data, bytes(_ALIGNMENT - len(data) % _ALIGNMENT)):
                file.write(part)
                checksum = zlib.crc32(part, checksum)
        file.flush()
        os.fsync(file.fileno())
    written = path.stat()
    return ArrayFileInfo(size=written.st_size, modified=written.st_mtime_ns, checksum=checksum, arrays=locations)


def open_arrays(path: Path, file_info: ArrayFileInfo) -> dict[str, Array]:
    """Memory-map the arrays. Raises ValueError if the file has changed since it was written."""
    with path.open("rb") as file:
        now = os.fstat(file.fileno())
        checksum = file_info.checksum
        # A checksum would take longer than the rest of a launch, so check it only if the modification time changed.
        if now.st_mtime_ns != file_info.modified:
            checksum = 0
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        if now.st_size != file_info.size or checksum != file_info.checksum:
            raise ValueError(f"{path.name} has changed")
        if now.st_mtime_ns != file_info.modified:
            # The file was only copied. Give it its old time back, so that the next launch is quick again.
            with suppress(OSError):
                os.utime(path, ns=(now.st_atime_ns, file_info.modified))
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return {
        name: np.frombuffer(mapped, location.dtype, math.prod(location.shape), location.start).reshape(location.shape)
        for name, location in file_info.arrays.items()
    }
