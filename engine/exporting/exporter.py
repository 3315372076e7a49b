"""Taking a diary out, and never over a file that somebody wrote."""

import hashlib
import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.errors import MatineeError, reading
from engine.exporting import letterboxd_files, matinee_csv, matinee_json
from engine.home import replacing, saving
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.store.profile import Profile

# In `meta`, which undo passes by: for each place exported to, the digest of each file written there.
_META_KEY, _DESTINATIONS_KEPT = "exported files", 200
_LETTERBOXD_PART = r"(diary-\d+|watchlist(-\d+)?|list-\d+(-.*)?)\.csv"


class FileInTheWayError(MatineeError):
    """Nothing was written, because it would have replaced `path`."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is already there, and is not this profile's own untouched export. "
            "Choose another name, or replace it with --force."
        )
        self.path = path


@dataclass(frozen=True)
class SavedExport:
    written: tuple[Path, ...]
    # Parts of an earlier export to the same place that this one does not have: deleted if untouched, and else left.
    removed: tuple[Path, ...]
    left: tuple[Path, ...]


def export(linked: LinkedProfile, kind: str, since: str | None = None) -> dict[str, str]:
    """The files of an export, by name, the main one first. With `since`, a date, only what is new from that day on."""
    if since and kind != "letterboxd":
        raise MatineeError("--since goes only with --format letterboxd.")
    if kind == "json":
        return {"matinee.json": matinee_json.write(linked) + "\n"}
    if kind == "letterboxd":
        return letterboxd_files.write(linked, since)
    return {"matinee.csv": matinee_csv.write(linked)}


def save_export(
    linked: LinkedProfile, kind: str, path: Path, *, overwrite: bool = False, since: str | None = None
) -> SavedExport:
    """Write to a file, a folder or a zip. Where one file is named and there are more, they go beside it."""
    path = path.expanduser()
    texts = export(linked, kind, since)
    # Excel takes a file without the mark for Windows-1252. Letterboxd's importer is not known to allow one.
    data = {name: text.encode("utf-8-sig" if kind == "csv" else "utf-8") for name, text in texts.items()}
    others: list[Path] = []
    if path.suffix.lower() == ".zip":
        targets = {path: _zipped(data)}
    elif path.is_dir() or (not path.suffix and kind == "letterboxd" and not path.exists()):
        with saving(path):
            path.mkdir(exist_ok=True)
        targets = {path / name: content for name, content in data.items()}
        others = _parts_in(path, "") if kind == "letterboxd" else []
    else:
        first, *rest = data
        targets = {path: data[first]} | {path.with_name(f"{path.stem}-{name}"): data[name] for name in rest}
        others = _parts_in(path.parent, f"{path.stem}-") if kind == "letterboxd" else []
    destinations = _earlier_exports(linked.profile)
    own = {digest for digests in destinations.values() for digest in digests}
    digests = {target: hashlib.sha256(content).hexdigest() for target, content in targets.items()}
    for target in [] if overwrite else targets:
        if _digest_of(target) not in (None, digests[target], *own):
            raise FileInTheWayError(target)
    destination = f"{kind} {path.absolute()}"
    earlier = destinations.pop(destination, [])
    # Until every part is written, both the old and the new may be there.
    _store_digests(linked.profile, destinations | {destination: [*earlier, *digests.values()]})
    for target, content in targets.items():
        _write(target, content)
    stale = [other for other in others if other not in targets]
    removed = [other for other in stale if _digest_of(other) in earlier]
    for other in removed:
        with saving(other):
            other.unlink()
    _store_digests(linked.profile, destinations | {destination: list(digests.values())})
    return SavedExport(tuple(targets), tuple(removed), tuple(other for other in stale if other not in removed))


def _write(target: Path, content: bytes) -> None:
    if target.exists() and not target.is_file():
        with saving(target):
            target.write_bytes(content)  # a pipe or a device, which must not be replaced by a file
        return
    with replacing(target) as draft:
        draft.write_bytes(content)


def _parts_in(folder: Path, prefix: str) -> list[Path]:
    with suppress(OSError):
        named = re.compile(re.escape(prefix) + _LETTERBOXD_PART)
        return sorted(path for path in folder.iterdir() if named.fullmatch(path.name) and path.is_file())
    return []


def _digest_of(path: Path) -> str | None:
    """None where there is nothing to lose."""
    with reading(path):
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def _earlier_exports(profile: Profile) -> dict[str, list[str]]:
    destinations: dict[str, list[str]] = json.loads(profile.meta(_META_KEY) or "{}")
    return destinations


def _store_digests(profile: Profile, destinations: dict[str, list[str]]) -> None:
    latest = dict(list(destinations.items())[-_DESTINATIONS_KEPT:])
    with suppress(MatineeError), profile.writing():
        profile.db.execute("REPLACE INTO meta VALUES (?, ?)", (_META_KEY, json.dumps(latest)))


def _zipped(data: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in data.items():
            archive.writestr(name, content)
    return packed.getvalue()
