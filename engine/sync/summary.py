"""Describing the changes of a sync. No note or tag is quoted, so erasing does not have to look here."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from engine.profiles.records import TEXT_COLUMNS, film_from_details
from engine.profiles.replica.entries import ITEM, TABLES
from engine.profiles.replica.replica import Difference
from engine.profiles.replica.versions import ORDER, TAG, TAGS, Values
from engine.profiles.store.schema import FILM, LIST, VIEWING
from engine.stars import drawn
from engine.text import counted

_MARKS = {
    "seen": ("seen", "no longer marked as seen"),
    "liked": ("liked", "no longer liked"),
    "hidden": ("hidden", "no longer hidden"),
    "wanted": ("on the watchlist", "off the watchlist"),
}
_OTHERS = {"facts": "details changed", "correction": "match corrected", "wanted_note": "watchlist note changed"}
# What is counted, and what to call it.
_ROWS = {VIEWING: "viewing", LIST: "list", ITEM: "listed film"}
_COLUMNS = {
    "stars": "rating",
    "wanted": "watchlist film",
    "seen": "seen mark",
    "liked": "like",
    "hidden": "hidden film",
}
_NOT_SHOWN = ("edited", "source", "raw_score", TAG)


def described(differences: Iterable[Difference], *, gone: str = "deleted") -> list[str]:
    """A line for each film and each list. `gone` is what to say of one that is no longer there."""
    said: dict[str, list[str]] = {}
    differences = paired(differences)
    deleted = {subject_of(each) for each in differences if each.entry[0] in (FILM, LIST) and each.after is None}
    for each in differences:
        if words := _words(each):
            said.setdefault(subject_of(each), []).extend(words)
    return [f"{subject}: {gone if subject in deleted else ', '.join(words)}" for subject, words in said.items()]


def paired(differences: Iterable[Difference]) -> list[Difference]:
    """When two records of one film or viewing are merged, one is removed and one added. That counts as one change."""
    known = [each for each in differences if each.entry[0] in (FILM, VIEWING, ITEM, LIST)]
    removed = {_identity(each): at for at, each in enumerate(known) if each.after is None}
    result = dict(enumerate(known))
    for at, each in enumerate(known if removed else ()):
        if each.before is None and _identity(each) in removed:
            result[at] = each._replace(before=result.pop(removed.pop(_identity(each))).before)
    return [each for each in result.values() if each.before != each.after]


def _identity(difference: Difference) -> tuple[object, ...]:
    values = difference.after or difference.before or {}
    return subject_of(difference), difference.entry[0], values.get("date"), difference.list_name


def subject_of(difference: Difference) -> str:
    if difference.film:
        return film_from_details(json.loads(difference.film["facts"])).label
    return f"The list “{(difference.after or difference.before or {})['name']}”"


def viewing_name(difference: Difference) -> str:
    values = difference.after or {}
    return f"{values.get('date', 'undated')} {drawn(values['stars']) if 'stars' in values else ''}".strip()


def replaces(difference: Difference) -> bool:
    """Whether it changes or removes a value, rather than only adding."""
    before, after = difference.before or {}, difference.after or {}
    names = before.keys() & {"stars", "date", "name", "correction", ORDER, TAGS, *TEXT_COLUMNS, *_MARKS}
    return any(before[name] != after.get(name) for name in names)


def amount(numbers: Counter[str]) -> str:
    """Such as "3 viewings, 2 ratings". Empty if there is nothing."""
    return ", ".join(counted(numbers[noun], noun) for noun in (*_ROWS.values(), *_COLUMNS.values()) if numbers[noun])


def size_of_profile(db: Connection) -> str:
    sources = {noun: TABLES[kind] for kind, noun in _ROWS.items()}
    sources |= {noun: f"films WHERE {column}" for column, noun in _COLUMNS.items()}
    numbers = {noun: db.execute(f"SELECT count(*) FROM {source}").fetchone()[0] for noun, source in sources.items()}
    return amount(Counter(numbers))


def counts(differences: Iterable[Difference], *, removed: bool = False) -> Counter[str]:
    """How many things of each kind are added, or removed."""
    found = Counter[str]()
    for each in differences:
        without, having = (each.after, each.before) if removed else (each.before, each.after)
        if each.entry == FILM:
            found.update(
                noun for name, noun in _COLUMNS.items() if name in (having or {}) and name not in (without or {})
            )
        elif each.entry[0] in _ROWS and without is None:
            found[_ROWS[each.entry[0]]] += 1
    return found


def shortened(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"and {counted(len(lines) - most, 'other')}"] if len(lines) > most else list(lines)


def _words(difference: Difference) -> list[str]:
    kind, before, after = difference.entry[0], difference.before, difference.after
    if kind == FILM:
        return ["deleted"] if after is None else _of_film(before, after)
    if kind == ITEM:
        verb = "added to" if before is None else "taken off" if after is None else "note changed on"
        return [f"{verb} “{difference.list_name}”"]
    what = "added" if before is None else "deleted" if after is None else f"changed ({_differing(before, after)})"
    if kind == LIST:
        return [what]
    day = (after or before or {}).get("date")
    return [f"viewing of {day} {what}" if day else f"undated viewing {what}"]


def _of_film(before: Values | None, after: Values) -> list[str]:
    old, words = before or {}, []
    if old.get("stars") != after.get("stars"):
        was = f" (was {drawn(old['stars'])})" if "stars" in old else ""
        words.append((f"rated {drawn(after['stars'])}" if "stars" in after else "rating cleared") + was)
    words += [on if mark in after else off for mark, (on, off) in _MARKS.items() if old.get(mark) != after.get(mark)]
    if before is None:
        return words or ["added"]
    return words + [text for name, text in _OTHERS.items() if old.get(name) != after.get(name)]


def _differing(before: Values, after: Values) -> str:
    names = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    words = {name: name for name in sorted(names) if not name.startswith(_NOT_SHOWN)}
    if "date" in words and "date" in before:
        words["date"] = f"date was {before['date']}"
    if "stars" in words and "stars" in before and "stars" in after:
        words["stars"] = f"{drawn(after['stars'])}, was {drawn(before['stars'])}"
    return ", ".join(words.values()) or "source"
