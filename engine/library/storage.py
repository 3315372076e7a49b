"""Arrays on disk: written once, checked cheaply, and memory-mapped."""

import math
import mmap
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from engine.catalogue.traits import Array

_ALIGNMENT = 64


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> dict[str, Any]:
    """Write the arrays one after another, and return the receipt that `open_arrays` needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    places, checksum = {}, 0
    with path.open("wb") as file:
        for name, array in arrays.items():
            places[name] = (array.dtype.str, array.shape, file.tell())
            data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
            for part in (data, bytes(_ALIGNMENT - len(data) % _ALIGNMENT)):
                file.write(part)
                checksum = zlib.crc32(part, checksum)
        file.flush()
        os.fsync(file.fileno())
    return {"size": path.stat().st_size, "modified": path.stat().st_mtime_ns, "checksum": checksum, "arrays": places}


def open_arrays(path: Path, receipt: Mapping[str, Any]) -> dict[str, Array]:
    """Raises OSError or ValueError when the file is missing or is not what was written."""
    with path.open("rb") as file:
        now = os.fstat(file.fileno())
        checksum = receipt["checksum"]
        # Reading every byte would cost more than the rest of a launch, so only a file that was touched is read.
        if now.st_mtime_ns != receipt["modified"]:
            checksum = 0
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        if (now.st_size, checksum) != (receipt["size"], receipt["checksum"]):
            raise ValueError(f"{path.name} has changed")
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return {
        name: np.frombuffer(mapped, dtype, math.prod(shape), start).reshape(shape)
        for name, (dtype, shape, start) in receipt["arrays"].items()
    }
