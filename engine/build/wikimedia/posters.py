"""The poster cache. Images are validated and shrunk, and the least recently used are deleted."""

import hashlib
import io
import os
import time
import warnings
from contextlib import suppress
from pathlib import Path

from PIL import Image

from engine.home import Home, replacing

CACHE_BYTES = 50 << 20
MOST_PIXELS = 12_000_000
_KEPT_SIZE = (400, 600)
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
_BLOCK = 4096  # the disk space that even an empty file takes
_RETRY_SECONDS = 7 * 24 * 60 * 60

# Pillow would print this warning over the screen, about images that are refused here anyway.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(data: bytes) -> Image.Image | None:
    """Decode and shrink an image. Returns None if it is broken or too large."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                return None
            image.thumbnail(_KEPT_SIZE)
            # Put it on white, because a logo is often dark text on a transparent background.
            return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    except Exception:  # Pillow's decoders raise errors of many kinds
        return None


class PosterCache:
    """An empty file records an address that gave no image, so that it is not requested again and again."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self, address: str) -> Image.Image | None:
        path = self._path(address)
        try:
            image = read_image(path.read_bytes())
        except OSError:
            return None
        if image is not None:
            with suppress(OSError):
                os.utime(path)
        return image

    def was_unusable(self, address: str) -> bool:
        with suppress(OSError):
            found = self._path(address).stat()
            return not found.st_size and time.time() - found.st_mtime < _RETRY_SECONDS
        return False

    def keep(self, address: str, image: Image.Image | None) -> None:
        self._home.prepare(self._home.posters)
        with replacing(self._path(address)) as draft:
            if image is not None:
                image.save(draft, "JPEG", quality=90)
        # Another program may be trimming too.
        with suppress(OSError):
            self._trim()

    def _trim(self) -> None:
        files = [(path, path.stat()) for path in self._home.posters.iterdir()]
        total = 0
        for path, found in sorted(files, key=lambda file: -file[1].st_mtime_ns):
            total += max(found.st_size, _BLOCK)
            if total > CACHE_BYTES:
                path.unlink(missing_ok=True)

    def _path(self, address: str) -> Path:
        return self._home.posters / f"{hashlib.sha256(address.encode()).hexdigest()[:32]}.jpg"
