"""Facts files: gzipped JSON Lines with one film per line, for copying facts between machines."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from engine.errors import MatineeError, reading
from engine.home import replacing
from engine.library.fact_store import FactStore
from engine.library.facts import LISTS, Facts, FilmKind, article_name
from engine.progress import Progress, silent
from engine.text import LONGEST_NAME, counted, one_line, printable

MOST_BYTES, MOST_LINES, LONGEST_LINE = 256 << 20, 500_000, 1 << 18
LONGEST_SYNOPSIS, LONGEST_ADDRESS, MOST_NAMES = 10_000, 2000, 200
_ENDINGS = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz", ".json.gz")
_IMDB_ID = re.compile(r"(?:tt)?([0-9]{1,10})")
_BAD_LINES_NAMED = 5


def is_facts_file(path: Path) -> bool:
    """Decide by the file's name, which a browser may have changed to `facts.jsonl (1).gz` or `facts (1).jsonl`."""
    return re.sub(r" ?\(\d+\)", "", path.name.lower()).endswith(_ENDINGS) and not path.is_dir()


def load_facts(path: Path, store: FactStore, progress: Progress = silent) -> int:
    """Merge a file into the store, and return how many films it had. A file with a bad line changes nothing."""
    films: set[int] = set()

    def noted() -> Iterator[Facts]:
        for facts in read_facts(path, progress):
            films.add(facts.imdb)
            yield facts

    store.merge(noted())
    store.mark_public(films)
    return len(films)


def save_facts(store: FactStore, path: Path, *, with_private: bool = False) -> int:
    """Write a facts file and return the number of films. Posters may not be shared, so they are left out."""
    count, left_out = 0, set() if with_private else store.private_ids()
    with (
        replacing(path) as draft,
        draft.open("wb") as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if path.suffix.lower() == ".gz" else raw as file,
    ):
        for facts in store.all():
            if facts.imdb in left_out:
                continue
            line = {"imdb": f"tt{facts.imdb:07}", **facts.known()}
            line.pop("poster", None)
            file.write(json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
            count += 1
        if not count:
            raise MatineeError(
                "All the facts here are about your own films. Add --own-films to write them."
                if left_out and len(store)
                else "There are no facts to write. `matinee data get facts` fetches them."
            )
    return count


def read_facts(path: Path, progress: Progress = silent) -> Iterator[Facts]:
    """Yield each film's facts. Bad lines raise an error at the end, so store nothing until then."""
    lines = _count_lines(path)
    problems, any_film = [], False
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), b""), 1):
            if number % 1000 == 1:
                progress(f"Reading {path.name}", number / lines)
            if len(line) > LONGEST_LINE:
                problems.append(f"Line {number} is longer than {LONGEST_LINE >> 10} KB. Each film takes one line.")
                break
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield _facts(json.loads(text))
                    any_film = True
            except (ValueError, RecursionError) as error:
                problems.append(f"Line {number} {_problem(error)}.")
            if len(problems) == _BAD_LINES_NAMED:
                problems.append("The rest was not read.")
                break
    if problems:
        raise MatineeError("\n  ".join([f"{path.name} cannot be used as facts, and nothing was changed.", *problems]))
    if not any_film:
        raise MatineeError(f"{path.name} has no films in it.")


def _count_lines(path: Path) -> int:
    """Count lines and check the size limits. This is fast, so an oversized file is refused before any parsing."""
    size, lines = 0, 1
    with _opened(path) as file:
        while block := file.read(1 << 20):
            size, lines = size + len(block), lines + block.count(b"\n")
            if size > MOST_BYTES or lines > MOST_LINES + 1:
                raise MatineeError(
                    f"{path.name} is too large: a facts file may unpack to {MOST_BYTES >> 20} MB "
                    f"and {counted(MOST_LINES, 'line')}."
                )
    return lines


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    """Detect gzip by the first bytes, because some browsers unpack a download but keep its name."""
    with reading(path), path.open("rb") as raw:
        try:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise MatineeError(f"{path.name} is damaged or cut short ({error}). Copy it again.") from error


def _problem(error: Exception) -> str:
    match error:
        case UnicodeError():
            return "is not UTF-8 text"
        case json.JSONDecodeError():
            return f"is not a complete JSON object ({error.msg}, column {error.colno})"
        case _BadFieldError():
            return str(error)
    return "is nested too deeply, or has too long a number"


class _BadFieldError(ValueError):
    def __init__(self, key: str, value: object, wanted: str) -> None:
        found = "nothing" if value is None else one_line(json.dumps(value, ensure_ascii=False)[:40])
        super().__init__(f"has {found} for {key}, which must be {wanted}")


def _facts(line: Any) -> Facts:
    """Parse one line. Unknown keys and kinds are ignored, since a later version may add some."""
    if not isinstance(line, dict):
        raise _BadFieldError("a film", line, "a JSON object")
    found = _IMDB_ID.fullmatch(str(line.get("imdb")).strip().lower())
    if not found or not 0 < int(found[1]) < 1 << 31:
        raise _BadFieldError("imdb", line.get("imdb"), "an id like tt0113277")
    kind = _text(line, "kind").lower()
    lists: dict[str, Any] = {key: _names(line, key) for key in LISTS}
    return Facts(
        imdb=int(found[1]),
        title=_name(_text(line, "title")),
        year=_year(line.get("year")),
        certificate=_name(_certificate(line)),
        kind=FilmKind(kind) if kind in tuple(FilmKind) else FilmKind.UNKNOWN,
        synopsis=printable(_text(line, "synopsis", LONGEST_SYNOPSIS)),
        wikipedia=article_name(_text(line, "wikipedia", LONGEST_ADDRESS)),
        poster=one_line(_text(line, "poster", LONGEST_ADDRESS)),
        **lists,
    )


def _year(year: object) -> int | None:
    if year in (None, ""):
        return None
    # pandas writes 1995.0 when the column has missing values.
    if not (found := re.fullmatch(r"([12][0-9]{3})(?:\.0)?", str(year).strip())):
        raise _BadFieldError("year", year, "a year like 1995")
    return int(found[1])


def _certificate(line: dict[str, Any]) -> str:
    # Most British and German certificates are numbers, and a script may write them without quotes.
    certificate = line.get("certificate")
    return str(certificate) if type(certificate) is int and 0 <= certificate <= 21 else _text(line, "certificate")


def _text(line: dict[str, Any], key: str, longest: int = LONGEST_NAME) -> str:
    text = line.get(key)
    if text is None:
        return ""
    if not isinstance(text, str) or len(text) > longest:
        raise _BadFieldError(key, text, f"text of up to {longest:,} characters")
    return text.strip()


def _names(line: dict[str, Any], key: str) -> tuple[str, ...]:
    names = line.get(key)
    if names is None:
        return ()
    is_list = isinstance(names, list) and len(names) <= MOST_NAMES
    if not is_list or not all(isinstance(name, str) and len(name) <= LONGEST_NAME for name in names):
        raise _BadFieldError(key, names, f"a list of up to {MOST_NAMES} names")
    return tuple(dict.fromkeys(filter(None, map(_name, names))))


def _name(text: str) -> str:
    return one_line(" ".join(text.split()))
