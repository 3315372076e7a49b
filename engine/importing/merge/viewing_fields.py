"""A three-way merge of one viewing: the diary's values, the file's, and what the file said in the last import."""

from dataclasses import replace
from typing import Any, NamedTuple

from engine.importing.batch import SPREADSHEET
from engine.importing.changes import shown_value, viewing_differences
from engine.importing.merge.film_import import FilmImport
from engine.importing.merge.notes import replace_note_part
from engine.importing.merge.viewing_pairing import FINGERPRINTED, ImportedViewing, fingerprints
from engine.profiles.ledger.entries import ViewingClaim, fingerprint
from engine.profiles.viewing import FIELDS, FieldType, Viewing, with_both_sources
from engine.text import joined_texts

DATE_FIELD = FIELDS["date"]


class MergedViewing(NamedTuple):
    viewing: Viewing
    # What to store in the claim. A change that the user has not allowed is left out, so it comes up again.
    date: str | None
    values: dict[str, str] | None


def merge_fields(
    film: FilmImport, ours: Viewing, imported: ImportedViewing, claims: list[ViewingClaim]
) -> MergedViewing:
    """Take each field that the file has changed, unless it was also changed in the diary. `claims` are about `ours`."""
    theirs, earlier = imported.viewing, imported.earlier
    in_diary, in_file = fingerprints(ours), dict(imported.claim.values or {})
    before = _values_before(ours, imported, claims)
    # A blank from a service removes nothing. For example, Letterboxd's diary.csv has no reviews.
    may_clear = earlier is not None and theirs.source == SPREADSHEET
    result = ours
    for name in FINGERPRINTED:
        old, new, current = before.get(name, ""), in_file.get(name, ""), in_diary.get(name, "")
        if new in (old, current):
            continue
        if (new or may_clear) and (changed := _with_field(film, result, theirs, name, old=old, current=current)):
            result = changed
        else:
            in_file[name] = old

    day = theirs.date
    if earlier and earlier.date != day and ours.date != day:
        # For a row with no id, the change of date was allowed when the row was paired.
        is_allowed = not (ours.date and imported.claim.key)
        if ours.date != earlier.date:
            film.conflict(DATE_FIELD, ours.date, day, ours.date)
        elif is_allowed or film.may_change(film.change(DATE_FIELD, ours.date, day, ours.date)):
            result = replace(result, date=day)
        else:
            day = earlier.date

    if result.stars != ours.stars:
        result = replace(result, raw_score=theirs.raw_score)
    if result != ours:
        film.is_revised |= earlier is not None
        # An edit made in an export of this diary counts as the user's own edit.
        result = replace(result, edited=True) if film.origins.has_own_csv else with_both_sources(result, theirs)
    elif earlier and earlier.values is None:
        return MergedViewing(ours, day, None)
    return MergedViewing(result, day, {name: checksum for name, checksum in in_file.items() if checksum})


def _values_before(ours: Viewing, imported: ImportedViewing, claims: list[ViewingClaim]) -> dict[str, str]:
    """The fingerprints of what the file said before, or the best substitute if those were not recorded."""
    earlier, in_file = imported.earlier, imported.claim.values or {}
    if earlier and earlier.values is not None:
        return earlier.values
    is_unedited = not ours.edited and ours.source == imported.viewing.source
    if is_unedited and (earlier or ours.source != SPREADSHEET):
        # It is still as its service gave it, whether in an export or in the feed.
        return fingerprints(ours)
    if earlier or (ours.edited and any(claim.values is None for claim in claims)):
        # The imported values are unknown, so they cannot be separated from the user's edits. Change nothing.
        return in_file
    # A value that another source gave, and that the user then deleted, must not come back.
    from_others = {item for claim in claims for item in (claim.values or {}).items()}
    return dict(in_file.items() & from_others)


def _with_field(
    film: FilmImport, ours: Viewing, theirs: Viewing, name: str, *, old: str, current: str
) -> Viewing | None:
    """`ours` with one field merged, or None if the user has not allowed the change.

    `old` is the fingerprint of what the file said before, and `current` is that of the diary's value.
    """
    our_value, their_value = getattr(ours, name), getattr(theirs, name)
    value: Any
    if current == old:
        value = their_value
    elif FIELDS[name].type is FieldType.TAGS:
        removed = set(old.split()) - set(fingerprint(their_value).split())
        kept = [tag for tag in our_value if fingerprint(tag) not in removed]
        added = [tag for tag in their_value if fingerprint(tag) not in old.split()]
        value = tuple(dict.fromkeys([*kept, *added]))
    elif FIELDS[name].type is FieldType.TEXT:
        value = replace_note_part(our_value, old, their_value) if old else joined_texts(our_value, their_value)
    else:
        value = None if old else our_value
    if current != old and value is None:
        film.conflict(FIELDS[name], shown_value(ours, name), shown_value(theirs, name), ours.date)
        return ours
    changed = replace(ours, **{name: value})
    losses = [each for each in viewing_differences(film.record.intended_film, ours, changed) if each.is_loss]
    # If the file said nothing before, this only appends a second source's text to the first.
    is_allowed = film.may_change if old else film.differences.may_follow_rule
    return changed if all(map(is_allowed, losses)) else None
