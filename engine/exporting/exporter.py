"""Exporting a diary to text or to files. An export replaces only files that an earlier export wrote."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
lazy import zipfile

from engine.errors import MatineeError
from engine.exporting.saving import check_replaceable, digest, file_digest, write_file
from engine.home import expand_home, saving
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.store.profile import Profile
lazy from engine.exporting import letterboxd_files, matinee_csv, matinee_json

# The table `meta`, which undo leaves alone, has the digests of the files written to each destination.
_META_KEY, _DESTINATIONS_KEPT = "exported files", 200
_LETTERBOXD_FILE = r"(diary-\d+|watchlist(-\d+)?|list-\d+(-.*)?)\.csv"


@dataclass(frozen=True)
class SavedExport:
    written: tuple[Path, ...]
    # Files of an earlier export to the same place that this one does not have. Those that were edited are left.
    removed: tuple[Path, ...]
    left: tuple[Path, ...]


def export(linked: LinkedProfile, kind: str, since: str | None = None) -> dict[str, str]:
    """The text of each file by name, the main file first. With `since`, only what is new from that date on."""
    if since and kind != "letterboxd":
        raise MatineeError("--since works only with --format letterboxd.")
    if kind == "json":
        return {"matinee.json": matinee_json.write(linked)}
    if kind == "letterboxd":
        return letterboxd_files.write(linked, since)
    return {"matinee.csv": matinee_csv.write(linked)}


def save_export(
    linked: LinkedProfile, kind: str, path: Path, *, overwrite: bool = False, since: str | None = None
) -> SavedExport:
    """Write to a file, a folder or a zip. If a file is named and the export has several, the others go next to it."""
    path = expand_home(path)
    # Without a byte order mark, Excel assumes Windows-1252. Letterboxd's importer is not known to accept one.
    encoding = "utf-8-sig" if kind == "csv" else "utf-8"
    data = {name: text.encode(encoding) for name, text in export(linked, kind, since).items()}
    with saving(path):
        targets, stale = _targets(path, kind, data)
    destinations = _earlier_exports(linked.profile)
    digests = {target: digest(content) for target, content in targets.items()}
    if not overwrite:
        exported_before = [each for earlier in destinations.values() for each in earlier]
        for target in targets:
            check_replaceable(target, [digests[target], *exported_before])
    destination = f"{kind} {path.absolute()}"
    earlier = destinations.pop(destination, [])
    # If writing is interrupted, both old and new files may be there.
    _store_digests(linked.profile, destinations | {destination: [*earlier, *digests.values()]})
    for target, content in targets.items():
        write_file(target, content)
    removed = [each for each in stale if file_digest(each) in earlier]
    for each in removed:
        with saving(each):
            each.unlink()
    _store_digests(linked.profile, destinations | {destination: list(digests.values())})
    return SavedExport(tuple(targets), tuple(removed), tuple(each for each in stale if each not in removed))


def _targets(path: Path, kind: str, data: dict[str, bytes]) -> tuple[dict[Path, bytes], list[Path]]:
    """The content of each file to write, and the files next to them that an earlier export may have left."""
    if path.suffix.lower() == ".zip":
        return {path: _zipped(data)}, []
    if path.is_dir() or (kind == "letterboxd" and not path.suffix and not path.exists()):
        path.mkdir(exist_ok=True)
        folder, prefix = path, ""
        targets = {path / name: content for name, content in data.items()}
    else:
        first, *rest = data
        folder, prefix = path.parent, f"{path.stem}-"
        targets = {path: data[first]} | {folder / (prefix + name): data[name] for name in rest}
    existing = _letterboxd_files_in(folder, prefix) if kind == "letterboxd" else []
    return targets, [each for each in existing if each not in targets]


def _letterboxd_files_in(folder: Path, prefix: str) -> list[Path]:
    with suppress(OSError):
        pattern = re.compile(re.escape(prefix) + _LETTERBOXD_FILE)
        return sorted(path for path in folder.iterdir() if pattern.fullmatch(path.name) and path.is_file())
    return []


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
