"""Describing the changes of a sync. Notes and tags are never quoted, so stored descriptions cannot leak them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from engine.profiles.records import TEXT_COLUMNS, film_from_details
from engine.profiles.replica.differences import Difference
from engine.profiles.replica.entries import ITEM, TABLES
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
_OTHER_CHANGES = {"facts": "details changed", "correction": "match corrected", "wanted_note": "watchlist note changed"}
# The things that are counted, each with its noun.
_COUNTED_ROWS = {VIEWING: "viewing", LIST: "list", ITEM: "listed film"}
_COUNTED_COLUMNS = {
    "stars": "rating",
    "wanted": "watchlist film",
    "seen": "seen mark",
    "liked": "like",
    "hidden": "hidden film",
}
_NOT_SHOWN = ("edited", "source", "raw_score", TAG)


def describe(differences: Iterable[Difference], *, gone: str = "deleted") -> list[str]:
    """A line for each film and each list. `gone` is what to say of one that is no longer there."""
    by_subject: dict[str, list[str]] = {}
    differences = paired(differences)
    deleted = {subject_of(each) for each in differences if each.entry[0] in (FILM, LIST) and each.after is None}
    for each in differences:
        if phrases := _phrases(each):
            by_subject.setdefault(subject_of(each), []).extend(phrases)
    return [
        f"{subject}: {gone if subject in deleted else ', '.join(phrases)}" for subject, phrases in by_subject.items()
    ]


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


def describe_counts(numbers: Counter[str]) -> str:
    """Such as "3 viewings, 2 ratings". Empty if there is nothing."""
    nouns = (*_COUNTED_ROWS.values(), *_COUNTED_COLUMNS.values())
    return ", ".join(counted(numbers[noun], noun) for noun in nouns if numbers[noun])


def size_of_profile(db: Connection) -> str:
    sources = {noun: TABLES[kind] for kind, noun in _COUNTED_ROWS.items()}
    sources |= {noun: f"films WHERE {column}" for column, noun in _COUNTED_COLUMNS.items()}
    numbers = {noun: db.execute(f"SELECT count(*) FROM {source}").fetchone()[0] for noun, source in sources.items()}
    return describe_counts(Counter(numbers))


def count_changes(differences: Iterable[Difference], *, removed: bool = False) -> Counter[str]:
    """How many things of each kind are added, or removed."""
    found = Counter[str]()
    for each in differences:
        without, having = (each.after, each.before) if removed else (each.before, each.after)
        if each.entry == FILM:
            gained = (having or {}).keys() - (without or {}).keys()
            found.update(noun for name, noun in _COUNTED_COLUMNS.items() if name in gained)
        elif each.entry[0] in _COUNTED_ROWS and without is None:
            found[_COUNTED_ROWS[each.entry[0]]] += 1
    return found


def shortened(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"and {counted(len(lines) - most, 'other')}"] if len(lines) > most else list(lines)


def _phrases(difference: Difference) -> list[str]:
    kind, before, after = difference.entry[0], difference.before, difference.after
    if kind == FILM:
        return ["deleted"] if after is None else _film_phrases(before, after)
    if kind == ITEM:
        verb = "added to" if before is None else "taken off" if after is None else "note changed on"
        return [f"{verb} “{difference.list_name}”"]
    what = "added" if before is None else "deleted" if after is None else f"changed ({_changed_fields(before, after)})"
    if kind == LIST:
        return [what]
    day = (after or before or {}).get("date")
    return [f"viewing of {day} {what}" if day else f"undated viewing {what}"]


def _film_phrases(before: Values | None, after: Values) -> list[str]:
    old, phrases = before or {}, []
    if old.get("stars") != after.get("stars"):
        was = f" (was {drawn(old['stars'])})" if "stars" in old else ""
        phrases.append((f"rated {drawn(after['stars'])}" if "stars" in after else "rating cleared") + was)
    phrases += [on if mark in after else off for mark, (on, off) in _MARKS.items() if old.get(mark) != after.get(mark)]
    if before is None:
        return phrases or ["added"]
    return phrases + [text for name, text in _OTHER_CHANGES.items() if old.get(name) != after.get(name)]


def _changed_fields(before: Values, after: Values) -> str:
    names = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    phrases = {name: name for name in sorted(names) if not name.startswith(_NOT_SHOWN)}
    if "date" in phrases and "date" in before:
        phrases["date"] = f"date was {before['date']}"
    if "stars" in phrases and "stars" in before and "stars" in after:
        phrases["stars"] = f"{drawn(after['stars'])}, was {drawn(before['stars'])}"
    return ", ".join(phrases.values()) or "source"
