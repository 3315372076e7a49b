"""Merging documents. The result is the same in any order and after any number of repeats, and no clock is trusted.

A document is one film with everything about it. Each of its entries, such as a viewing, has the versions that nobody
has replaced yet, and the ids of those that have been replaced. A deletion replaces the versions it saw with none.
"""

import json
import re
from collections.abc import Callable
from functools import reduce
from os import urandom
from typing import Any, NamedTuple

from engine.profiles.records import TEXT_COLUMNS
from engine.profiles.store.schema import VIEWING
from engine.profiles.store.stable_ids import digest

# A row's columns, without the blank ones.
type Values = dict[str, Any]

ORDER, TAGS, TAG = "order", "tags", "tag "
_TIME_DIGITS = 11
_TIMED = re.compile(f"[0-9a-f]{{{_TIME_DIGITS + 10}}}")
# Among an entry's replaced ids, this prefix says that the texts written by that version were erased for good.
_ERASED = "x"
# And this one says that the entry's earlier texts were erased, though the entry itself is still there.
_EARLIER_TEXTS_ERASED = "w"
# An earlier release gave edit ids of this length to data from before a join. No deletion lists those ids.
_OLD_EDIT_ID_LENGTH = 10
# Columns that make sense only together are one field.
_FIELD_OF = {
    "rated_at": "stars", "rating_source": "stars", "raw_score": "stars", "wanted_on": "wanted",
}  # fmt: skip


class Version(NamedTuple):
    values: Values
    # For each field, the ids of the edits that led to its value, the latest last.
    edits: dict[str, list[str]]


class DocumentEntry(NamedTuple):
    replaced: list[str]  # version ids
    versions: dict[str, Version]  # by id


# An entry's name is a letter for its kind and then an id.
type Document = dict[str, DocumentEntry]
NO_ENTRY = DocumentEntry([], {})


def packed(document: Document) -> str:
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def unpacked(text: str) -> Document:
    return {
        name: DocumentEntry(replaced, {version_id: Version(*version) for version_id, version in versions.items()})
        for name, (replaced, versions) in json.loads(text).items()
    }


def merged(ours: Document, theirs: Document) -> Document:
    document = ours | theirs
    for name in ours.keys() & theirs.keys():
        replaced = {*ours[name].replaced, *theirs[name].replaced}
        versions = ours[name].versions | theirs[name].versions
        for key, version in ours[name].versions.items():
            if version != versions[key]:
                # One copy has had outdated text removed.
                versions[key] = min(version, versions[key], key=lambda each: (len(each.values), repr(each)))
        current = {key: version for key, version in versions.items() if key not in replaced}
        document[name] = without_outdated_text(name, DocumentEntry(sorted(replaced), current))
    return document


def merge_packed(texts: dict[str, str], more: dict[str, str]) -> None:
    """Merge the packed documents in `more` into `texts`."""
    for key, text in more.items():
        other = texts.get(key, text)
        texts[key] = text if other == text else packed(merged(unpacked(other), unpacked(text)))


def erased(entry: DocumentEntry) -> DocumentEntry:
    """A deleted entry whose texts no machine can bring back."""
    version_ids = {each.removeprefix(_ERASED) for each in entry.replaced}
    return DocumentEntry(sorted(version_ids | {_ERASED + each for each in version_ids}), {})


def with_earlier_texts_erased(entry: DocumentEntry) -> DocumentEntry:
    """Mark an entry whose text was rewritten, so that other machines drop the earlier texts from their history."""
    rewrites = [
        edit_ids[-1]
        for version in entry.versions.values()
        for field, edit_ids in version.edits.items()
        if _is_text(field) and len(edit_ids) > 1
    ]
    markers = {_EARLIER_TEXTS_ERASED + each for each in rewrites}
    return DocumentEntry(sorted(markers.union(entry.replaced)), entry.versions)


def erasure_markers(entry: DocumentEntry) -> set[str]:
    return {each for each in entry.replaced if each.startswith((_ERASED, _EARLIER_TEXTS_ERASED))}


def without_text(values: Values) -> Values:
    return {column: value for column, value in values.items() if column != TAGS and not _is_text(column)}


def is_erased(entry: DocumentEntry) -> bool:
    return not entry.versions and any(each.startswith(_ERASED) for each in entry.replaced)


def without_outdated_text(name: str, entry: DocumentEntry) -> DocumentEntry:
    """Remove the notes and tags that were rewritten or erased, which a machine that was behind may still send.

    An erased viewing stays deleted, unless that machine wrote in its note.
    """
    erased_ids = {each.removeprefix(_ERASED) for each in entry.replaced if each.startswith(_ERASED)}
    if not erased_ids and len(entry.versions) < 2:
        return entry

    def was_erased(edit_id: str) -> bool:
        return edit_id in erased_ids or (bool(erased_ids) and len(edit_id) == _OLD_EDIT_ID_LENGTH)

    def is_outdated(version: Version, field: str) -> bool:
        is_superseded = version not in _not_superseded(list(entry.versions.values()), field)
        return is_superseded or all(map(was_erased, version.edits.get(field, ())))

    kept = {}
    for key, version in entry.versions.items():
        follows_erased = any(was_erased(each) for edit_ids in version.edits.values() for each in edit_ids)
        if name[0] == VIEWING and follows_erased and all(map(was_erased, version.edits.get("note", ()))):
            continue
        outdated = {each for each in version.values if _is_text(each) and is_outdated(version, each)}
        values = {column: value for column, value in version.values.items() if column not in outdated}
        kept[key] = Version(_with_present_tags(values), version.edits)
    return DocumentEntry(entry.replaced, kept)


def _is_text(column: str) -> bool:
    return column in TEXT_COLUMNS or column.startswith(TAG)


def _with_present_tags(values: Values) -> Values:
    """The list of tags only gives their order. Each tag has a field that says whether it is there."""
    if TAGS in values:
        values = values | {TAGS: [tag for tag in values[TAGS] if TAG + digest(tag) in values]}
    return {name: value for name, value in values.items() if value != []}


def new_version_id(changed: int | None) -> str:
    """Random, so that no copied or restored profile repeats one. The time only breaks ties between edits."""
    return _time_digits(changed) + urandom(5).hex()


def repeatable_version_id(changed: int | None, *cause: object) -> str:
    """For a version that every machine would make in the same way."""
    return _time_digits(changed) + digest(*cause)[:10]


def _time_digits(changed: int | None) -> str:
    return f"{max(changed or 0, 0):0{_TIME_DIGITS}x}"


def changed_at(entry: DocumentEntry) -> int | None:
    """None if no time of change was recorded."""
    for version_ids in (entry.versions, entry.replaced):
        if latest := max(
            (int(version_id[:_TIME_DIGITS], 16) for version_id in version_ids if _TIMED.fullmatch(version_id)),
            default=0,
        ):
            return latest
    return None


def edited(entry: DocumentEntry, values: Values | None, version_id: str) -> DocumentEntry:
    """`entry` with all its versions replaced by a new one. If `values` is None, the entry is deleted."""
    replaced = sorted({*entry.replaced, *entry.versions})
    if values is None:
        return DocumentEntry(replaced, {})
    before = resolved(entry) or {}
    edits: dict[str, list[str]] = {}
    for _, version in sorted(entry.versions.items()):
        for field, version_ids in version.edits.items():
            edits[field] = list(dict.fromkeys([*edits.get(field, ()), *version_ids]))
    for field in {field_of(name) for name in before.keys() | values.keys() if before.get(name) != values.get(name)}:
        if field != ORDER or is_reordered(before.get(ORDER, []), values.get(ORDER, [])) or field not in edits:
            edits[field] = [*edits.get(field, ()), version_id]
    return DocumentEntry(replaced, {version_id: Version(values, edits)})


def recorded_again(entry: DocumentEntry) -> DocumentEntry:
    """The same values as a new edit, which wins over a deletion or a blank from a machine that has not seen it.

    Texts and a list's order get no new edit, so that they can still be rewritten, erased or reordered without conflict.
    """
    values, version_id = resolved(entry), new_version_id(changed_at(entry))
    if values is None:
        return entry
    renewed = edited(entry, values, version_id)
    edits = renewed.versions[version_id].edits
    for field in {field_of(column) for column in without_text(values)} - {ORDER}:
        edits[field] = [*edits.get(field, ()), version_id]
    return renewed


def resolved(entry: DocumentEntry) -> Values | None:
    """The row that results from combining an entry's versions. None if it is deleted."""
    versions = [version for _, version in sorted(entry.versions.items())]
    if len(versions) < 2:
        return versions[0].values if versions else None
    values: Values = {}
    for field in {field for version in versions for field in version.edits}:
        candidates = sorted(_not_superseded(versions, field), key=_rank(field), reverse=True)
        values |= _columns(candidates[0].values, field)
        if field in TEXT_COLUMNS and field in values:
            values[field] = _joined_texts([each.values[field] for each in candidates if field in each.values])
        elif field == ORDER:
            values[field] = reduce(_interleaved, [each.values.get(field, []) for each in candidates + versions])
        elif field == TAGS:
            values[field] = list(
                dict.fromkeys(key for each in candidates + versions for key in each.values.get(field, ()))
            )
    return _with_present_tags(values)


def field_of(column: str) -> str:
    return _FIELD_OF.get(column, column)


def _columns(values: Values, field: str) -> Values:
    return {name: value for name, value in values.items() if field_of(name) == field}


def is_reordered(before: list[str], after: list[str]) -> bool:
    """Adding or removing films does not count, so that it does not conflict with reordering on another machine."""
    staying = set(before) & set(after)
    return [key for key in before if key in staying] != [key for key in after if key in staying]


def _interleaved(order: list[str], other: list[str]) -> list[str]:
    """Add the films that only `other` has to `order`. Each goes after the film it follows in `other`, or at the end."""
    known, waiting = set(order), list[str]()
    following: dict[str | None, list[str]] = {}
    previous = None
    for key in dict.fromkeys(other):
        if key in known:
            following[previous], previous, waiting = waiting, key, []
        else:
            waiting.append(key)
    middle = [each for key in order for each in (key, *following.get(key, ()))]
    return [*following.get(None, ()), *middle, *waiting]


def conflicting_texts(entry: DocumentEntry) -> dict[str, list[str]]:
    """The texts that `resolved` had to join, by column."""
    values, found = resolved(entry) or {}, {}
    for field in values.keys() & TEXT_COLUMNS:
        candidates = _not_superseded(list(entry.versions.values()), field)
        if len(texts := {each.values[field] for each in candidates if field in each.values}) > 1:
            found[field] = sorted(texts)
    return found


def _not_superseded(versions: list[Version], field: str) -> list[Version]:
    seen = [set(version.edits.get(field, ())) for version in versions]
    return [version for version, own in zip(versions, seen, strict=True) if not any(own < other for other in seen)]


def _rank(field: str) -> Callable[[Version], tuple[object, ...]]:
    """In order: a value beats a blank, the newer rating wins, a correction beats an import, the later edit wins."""

    def rank(version: Version) -> tuple[object, ...]:
        values = version.values
        rated_at = values.get("rated_at", "") if field == "stars" else ""
        return field in values, rated_at, "edited" in values, version.edits.get(field, [])[-1:]

    return rank


def _joined_texts(texts: list[str]) -> str:
    """Join the texts, earliest first, without repeating a shared beginning or paragraph."""
    whole, *others = reversed(texts)
    for text in others:
        if text.startswith(whole):
            whole = text
        elif not whole.startswith(text):
            there = whole.split("\n\n")
            whole = "\n\n".join([whole, *(each for each in text.split("\n\n") if each not in there)])
    return whole
