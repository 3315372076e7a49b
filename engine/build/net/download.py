"""Downloads one file, with resuming. The file gets its final name only when it is complete."""

import errno
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx

from engine.build.disk import need_space
from engine.build.net.client import BAD_ADDRESS, UNREACHABLE, how_it_failed, open_client, why_unreachable
from engine.errors import MatineeError
from engine.home import move, saving
from engine.progress import Progress

STALL_SECONDS = 30.0
LARGEST = 4 << 30
_TRIES = 3
BY_HAND = "fetch the file yourself and give it to `matinee data use`"

# Called with the bytes received and the total, which is 0 if the server does not give it.
type Received = Callable[[int, int], None]


class _Download(NamedTuple):
    address: str
    part: Path
    received: Received
    largest: int
    or_else: str


def reporting(name: str, progress: Progress) -> Received:
    def received(done: int, size: int) -> None:
        of = f" of {size / 1e6:,.0f}" if size else ""
        progress(f"Fetching {name}, {done / 1e6:,.0f}{of} MB", done / size if size else 0)

    return received


def download(
    address: str,
    path: Path,
    received: Received = lambda done, size: None,
    *,
    largest: int | None = None,
    or_else: str = BY_HAND,
) -> bool:
    """Returns whether the download was resumed, in which case a careless server may have mixed two versions.

    `or_else` is the advice to give if the site is down.
    """
    part = path.with_name(path.name + ".part")
    with open_client(STALL_SECONDS, follow_redirects=True) as client, saving(path.parent):
        joined = _fetch_with_retries(client, _Download(address, part, received, largest or LARGEST, or_else))
        move(part, path)
        _version_file(part).unlink(missing_ok=True)
    return joined


def _fetch_with_retries(client: httpx.Client, wanted: _Download) -> bool:
    address, part, or_else = wanted.address, wanted.part, f", or {wanted.or_else}"
    failures, furthest = 0, 0
    while True:
        try:
            return _fetch(client, wanted)
        except BAD_ADDRESS as error:
            raise MatineeError(f"{address} cannot be fetched ({error}). Check the address.") from error
        except UNREACHABLE as error:
            raise MatineeError(why_unreachable(error, address, or_else)) from error
        except httpx.HTTPError as error:
            # Only attempts that made no progress count towards giving up.
            if _size(part) > furthest:
                failures, furthest = 0, _size(part)
            failures += 1
            if failures == _TRIES:
                raise MatineeError(
                    f"The download of {part.stem} {how_it_failed(error)}. Run it again to resume{or_else}."
                ) from error
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            raise MatineeError(
                f"The disk filled while fetching {part.stem}. Make room and run it again to resume."
            ) from error


def _size(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0


def _version_file(part: Path) -> Path:
    return part.with_suffix(".version")


def _fetch(client: httpx.Client, wanted: _Download) -> bool:
    address, part, largest = wanted.address, wanted.part, wanted.largest
    have, version_file = _size(part), _version_file(part)
    known_version = version_file.read_text("utf-8") if version_file.exists() else ""
    headers = {}
    if have:
        headers["Range"] = f"bytes={have}-"
        # IMDb's files change daily, so resume only if it is still the same version.
        if known_version:
            headers["If-Range"] = known_version
    with client.stream("GET", address, headers=headers) as response:
        version = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        # Some servers ignore If-Range, so the version is compared here too.
        fits = response.headers.get("Content-Range", "").startswith(f"bytes {have}-") and version in ("", known_version)
        if have and ((resumed and not fits) or response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE):
            response.close()
            part.unlink()
            return _fetch(client, wanted)
        if not response.is_success:
            raise MatineeError(
                f"The server answered {response.status_code} {response.reason_phrase} for {address}. "
                f"Try again later, or {wanted.or_else}."
            )
        done = have if resumed else 0
        left = int(response.headers.get("Content-Length", 0))
        size = done + left if left else 0
        need_space(part.parent, min(left, largest))
        with part.open("ab" if resumed else "wb") as file:
            if not resumed:
                version_file.write_text(version, "utf-8")
            for chunk in response.iter_raw():
                done += len(chunk)
                if max(size, done) > largest:
                    raise MatineeError(f"{address} is larger than {largest >> 20:,} MB, so it is not the data set.")
                file.write(chunk)
                wanted.received(done, size)
    return resumed
