"""Reading Kodi's database or its exported library, into the fields that its web server sends."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from engine.errors import MatineeError, reading
from engine.home import sqlite_uri
from engine.sources.remote.replies import Fields, check_size, number_at

_WHICH_FILE = "Give MyVideos….db from Kodi's userdata/Database folder, or an exported videodb.xml."


def read_films(path: Path) -> Iterator[Fields]:
    if path.is_dir():
        raise MatineeError(f"{path} is a folder. {_WHICH_FILE}")
    with reading(path):
        with path.open("rb") as file:
            is_database = file.read(6) == b"SQLite"
        try:
            for count, row in enumerate(_database_films(path) if is_database else _exported_films(path), 1):
                check_size(path.name, count)
                yield row
        except (sqlite3.Error, ElementTree.ParseError, LookupError, ValueError) as error:
            raise MatineeError(f"Could not read {path} as a Kodi library ({error}). {_WHICH_FILE}") from error


def newer_databases(path: Path) -> list[str]:
    """When Kodi is upgraded, it copies its database to a new name and stops changing the old one."""
    newer = [each for each in path.parent.glob("MyVideos*.db") if 0 < _version(path) < _version(each)]
    return (
        [f"Kodi now uses {max(newer, key=_version).name}, so this list is old. Add that file instead."] if newer else []
    )


def _version(path: Path) -> int:
    found = re.fullmatch(r"MyVideos([0-9]{1,6})\.db", path.name)
    return int(found[1]) if found else 0


def _database_films(path: Path) -> Iterator[Fields]:
    with closing(sqlite3.connect(sqlite_uri(path, "ro"), uri=True)) as db:
        db.row_factory = sqlite3.Row
        db.text_factory = lambda data: data.decode(errors="replace")
        ids: dict[int, Fields] = defaultdict(dict)
        for number, kind, value in db.execute("SELECT media_id, type, value FROM uniqueid WHERE media_type = 'movie'"):
            ids[number][kind] = value
        for row in map(dict, db.execute("SELECT * FROM movie_view")):
            # Since Kodi 21, each other version and extra of a film has a row too.
            if row.get("isDefaultVersion", True):
                name = str(row["strFileName"] or "")
                yield {
                    "title": row["c00"],
                    "originaltitle": row["c16"],
                    "year": str(row["premiered"])[:4],
                    "uniqueid": ids[row["idMovie"]],
                    "file": name if "://" in name else f"{row['strPath']}{name}",
                    "runtime": row["c11"],
                    "playcount": row["playCount"],
                    "lastplayed": row["lastPlayed"],
                    "resume": {"position": row["resumeTimeInSeconds"]},
                }


def _exported_films(path: Path) -> Iterator[Fields]:
    with path.open("rb") as file:
        events = ElementTree.iterparse(file, ("start", "end"))
        _, root = next(events)
        if root.tag != "videodb":
            raise ValueError("it is not an export of the whole library")
        for event, element in events:
            if event == "end" and element.tag == "movie":
                row: Fields = {child.tag: child.text for child in element}
                yield row | {
                    "year": row.get("year") or (row.get("premiered") or "")[:4],
                    "uniqueid": {each.get("type", ""): each.text for each in element.findall("uniqueid")},
                    "imdbnumber": row.get("id"),
                    "file": row.get("filenameandpath"),
                    "runtime": 60 * (number_at(row, "runtime") or 0),
                    "resume": {"position": element.findtext("resume/position")},
                }
            if event == "end" and element.tag in ("movie", "tvshow", "musicvideo"):
                root.clear()
