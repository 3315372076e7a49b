"""The three files in a library's folder: the manifest, the community's arrays and the catalogue's arrays."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
lazy from concurrent.futures import ThreadPoolExecutor

from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.library.storage import ArrayFileInfo, ArrayLocation, open_arrays, save_arrays

# A library of another format is compiled again, never migrated.
FORMAT = 5
MANIFEST = "library.json"


class UnusableLibraryError(MatineeError):
    """A library cannot be opened. `trouble` completes a sentence that starts with the library's name."""

    def __init__(self, folder: Path, trouble: str) -> None:
        super().__init__(f"The library in {folder} {trouble}.")
        self.trouble = trouble


class OutdatedLibraryError(UnusableLibraryError):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "was compiled by another version of Matinee")


class Manifest(NamedTuple):
    """A library's summary, stored as JSON."""

    name: str
    edition: str  # a hash of the community's list of films
    catalogue_id: str  # a hash of the catalogue's list of films
    taste_columns: str  # the signature of the columns that the taste model was trained on
    preview: bool
    people: int
    ratings: int
    overall_mean: float
    lowest_stars: float


class Contents(NamedTuple):
    """Everything in a library."""

    manifest: Manifest
    community: Mapping[str, Array]  # learned from the ratings
    catalogue: Mapping[str, Array]  # can be rebuilt without training on the ratings again


def save_contents(contents: Contents, folder: Path) -> None:
    """Write a library. The manifest goes last, so a valid manifest means that the library is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(1) as pool:
        community = pool.submit(save_arrays, folder / "community.bin", contents.community)
        catalogue = save_arrays(folder / "catalogue.bin", contents.catalogue)
    stored = {
        "format": FORMAT,
        **contents.manifest._asdict(),
        "community": community.result()._asdict(),
        "catalogue": catalogue._asdict(),
    }
    (folder / MANIFEST).write_text(json.dumps(stored), "utf-8")


def open_contents(folder: Path) -> Contents:
    with explaining_errors(folder):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] != FORMAT:
            raise OutdatedLibraryError(folder)
        return Contents(
            manifest=Manifest(**{name: stored[name] for name in Manifest._fields}),
            community=open_arrays(folder / "community.bin", file_info_from(**stored["community"])),
            catalogue=open_arrays(folder / "catalogue.bin", file_info_from(**stored["catalogue"])),
        )


def open_community(folder: Path, *, check_every_byte: bool = False) -> dict[str, Array]:
    """Open only the community's arrays, from a library of this format or an earlier one."""
    with explaining_errors(folder):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] > FORMAT:
            raise OutdatedLibraryError(folder)
        file_info = file_info_from(**stored["community"])
        return open_arrays(folder / "community.bin", file_info._replace(modified=-1) if check_every_byte else file_info)


def file_info_from(arrays: Mapping[str, Any], **fields: int) -> ArrayFileInfo:
    return ArrayFileInfo(arrays={name: ArrayLocation(*place) for name, place in arrays.items()}, **fields)


@contextmanager
def explaining_errors(folder: Path) -> Iterator[None]:
    """Turn any failure to open a library into an UnusableLibraryError that names the cause."""
    try:
        yield
    except FileNotFoundError as error:
        raise UnusableLibraryError(folder, "is missing a file" if folder.exists() else "is missing") from error
    except OSError as error:
        raise UnusableLibraryError(folder, f"cannot be read ({error.strerror or error})") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnusableLibraryError(folder, "is damaged") from error
