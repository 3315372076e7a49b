"""Folders of arrays on disk: written once, checked cheaply, and memory-mapped on first use."""

import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from engine.catalogue.traits import Array

# For each array: its file's size, modification time and checksum.
Receipt = dict[str, tuple[int, int, int]]


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> Receipt:
    folder.mkdir(parents=True)
    receipt = {}
    for name, array in arrays.items():
        path = folder / f"{name}.npy"
        with path.open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        receipt[name] = (path.stat().st_size, path.stat().st_mtime_ns, _checksum(path))
    return receipt


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


class Arrays(Mapping[str, Array]):
    """Raises OSError or ValueError when a file is missing or is not what was written."""

    def __init__(self, folder: Path, receipt: Receipt) -> None:
        self._open: dict[str, Array] = {}
        self._maps: dict[str, Path] = {}
        for name, (size, modified, checksum) in receipt.items():
            path = self._maps[name] = folder / f"{name}.npy"
            now = path.stat()
            # Reading every byte would cost more than the rest of a launch, so only touched files are read.
            if now.st_size != size or (now.st_mtime_ns != modified and _checksum(path) != checksum):
                raise ValueError(f"{path.name} has changed")

    def __getitem__(self, name: str) -> Array:
        if name not in self._open:
            self._open[name] = np.asarray(np.load(self._maps[name], mmap_mode="r"))
        return self._open[name]

    def __contains__(self, name: object) -> bool:
        return name in self._maps

    def __iter__(self) -> Iterator[str]:
        return iter(self._maps)

    def __len__(self) -> int:
        return len(self._maps)
