"""Merging the imported ratings of one film with its current rating."""

from dataclasses import replace
from typing import NamedTuple

from engine.importing.batch import SPREADSHEET, ImportEntry
from engine.importing.changes import DiaryField
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.report import RowOutcome
from engine.importing.services import letterboxd
from engine.profiles.ledger.entries import OWN_CSV, SHEET_PREFIX, RatingClaim
from engine.profiles.records import Record
from engine.stars import HALF_STARS


class _RatingKey(NamedTuple):
    origin: str
    stars: float | None
    rated_at: str | None


def merge_rating(film: FilmImport) -> None:
    rated = [entry for entry in film.entries if entry.record.stars or entry.record.rated_at]
    if not rated and film.record.stars is None:
        return
    in_file = {_RatingKey(film.origins.of(entry), entry.record.stars, entry.record.rated_at): entry for entry in rated}
    earlier = {_RatingKey(claim.origin, claim.stars, claim.rated_at): claim for claim in film.ledger.of(RatingClaim)}
    withdrawn = [claim for key, claim in earlier.items() if key not in in_file and film.should_be_repeated(claim)]
    replaced = [claim for claim in withdrawn if film.origins.replacing(claim)]
    new = {key: entry for key, entry in in_file.items() if key not in earlier}
    ours = film.record
    source_of_ours = next((claim for claim in (replaced if rated else withdrawn) if _is_source_of(claim, ours)), None)
    if rated and film.origins.has_own_csv:
        # Every row of a film repeats its rating, and an edit to any of them counts.
        edited = [entry for entry in rated if entry.record.stars != ours.stars]
        is_resolved = not edited or _take(film, edited[0], ask=bool(ours.stars))
    elif source_of_ours:
        remaining = [claim for claim in earlier.values() if claim not in withdrawn]
        is_resolved = _follow_withdrawal(film, source_of_ours, rated, remaining)
    elif rated:
        newest = _newest(rated)
        is_continued = any(_is_source_of(each, ours) and film.origins.replacing(each) for each in earlier.values())
        is_resolved = _take_if_newer(film, newest, is_new=newest in new.values(), is_continued=is_continued)
        is_ours_by_hand = ours.rating_source is None
        if is_resolved and replaced and new and is_ours_by_hand and film.record.stars != newest.record.stars:
            film.conflict(DiaryField.RATING, ours.stars, newest.record.stars)
    else:
        is_resolved = True
    if is_resolved:
        # If the user cleared the rating, its claims are kept, so that no version of the file brings it back.
        if ours.stars:
            film.forget(withdrawn if source_of_ours else replaced)
        for key, entry in new.items():
            file = film.origins.file_of(entry)
            film.ledger.add(RatingClaim(origin=key.origin, file=file, stars=key.stars, rated_at=key.rated_at))


def _newest(entries: list[ImportEntry]) -> ImportEntry:
    return max(reversed(entries), key=lambda each: (_is_explicit(each.record), each.record.rated_at or ""))


def _is_explicit(record: Record) -> bool:
    """False for a rating taken from a Letterboxd diary entry, which ratings.csv overrides."""
    return record.rating_source != letterboxd.FROM_DIARY


def _service(source: str | None) -> str | None:
    if source in (letterboxd.FROM_DIARY, letterboxd.FEED):
        return letterboxd.SOURCE
    return SPREADSHEET if source and source.startswith(SHEET_PREFIX) else source


def _is_source_of(claim: RatingClaim, ours: Record) -> bool:
    is_same = (claim.stars, claim.rated_at) == (ours.stars, ours.rated_at)
    return is_same and (claim.origin == OWN_CSV or _service(claim.origin) == _service(ours.rating_source))


def _take_if_newer(film: FilmImport, entry: ImportEntry, *, is_new: bool, is_continued: bool) -> bool:
    """Take the file's rating if it is newer. Returns False if the user has not allowed that.

    `is_continued` means that the current rating came from an earlier version of the same file.
    """
    ours, theirs = film.record, entry.record
    new_date, old_date = theirs.rated_at or "", ours.rated_at or ""
    if ours.stars is None:
        if (is_new and (new_date > old_date or not old_date)) or (theirs.stars and film.restore_or_report(entry)):
            _take(film, entry, ask=False)
        return True
    service = _service(ours.rating_source)
    is_same_service = service is not None and service == _service(theirs.rating_source)
    is_corrected = is_same_service and new_date == old_date and theirs.stars != ours.stars
    is_overruled = theirs.rating_source == letterboxd.SOURCE and not _is_explicit(ours)
    if theirs.stars is None or not (is_corrected or (is_new and (new_date > old_date or is_overruled))):
        return True
    if theirs.stars == ours.stars:
        return _take(film, entry, ask=False)
    is_across_services = not is_same_service and not {service, theirs.rating_source} & {None, SPREADSHEET}
    # After a rewatch is added to a sheet, the earlier stars are still on the earlier viewing.
    is_rewatch = is_continued and not is_corrected and any(each.stars == ours.stars for each in ours.viewings)
    if not (is_across_services or is_rewatch):
        return _take(film, entry, ask=True)
    change = film.change(DiaryField.RATING, ours.stars, theirs.stars)
    return film.differences.may_follow_rule(change) and _take(film, entry, ask=False)


def _follow_withdrawal(
    film: FilmImport, claim: RatingClaim, rated: list[ImportEntry], remaining: list[RatingClaim]
) -> bool:
    """The file no longer has the current rating, so the newest remaining one replaces it, if the user allows."""
    others = [
        each for each in independent_claims(remaining) if each.stars in HALF_STARS and not film.origins.replacing(each)
    ]
    other = max(others, key=lambda each: each.rated_at or "", default=None)
    if rated and (other is None or (_newest(rated).record.rated_at or "") >= (other.rated_at or "")):
        return _take(film, _newest(rated), ask=True)
    ours = film.record
    if not film.origins.has_own_csv and any(each.edited and each.stars == ours.stars for each in ours.viewings):
        return False  # The user edited that viewing, so it is kept, and so is its rating.
    now = replace(ours, stars=None, rated_at=None, rating_source=None, raw_score=None)
    if other and other.stars:
        now = replace(now, stars=float(other.stars), rated_at=other.rated_at, rating_source=_service(other.origin))
    if now.stars != ours.stars and not film.may_remove(film.change(DiaryField.RATING, ours.stars, now.stars), claim):
        return False
    film.record = now
    return True


def _take(film: FilmImport, entry: ImportEntry, *, ask: bool) -> bool:
    ours, theirs = film.record, entry.record
    if theirs.stars != ours.stars:
        if ask and not film.may_change(film.change(DiaryField.RATING, ours.stars, theirs.stars)):
            return False
        film.count(entry, RowOutcome.UPDATED if ours.stars else RowOutcome.ADDED)
    elif ask and (theirs.rated_at or "") < (ours.rated_at or ""):
        # If the rating's date is a viewing's date, the user is already asked about that viewing.
        change = film.change(DiaryField.RATED_ON, ours.rated_at, theirs.rated_at)
        is_dated_by_viewing = any(each.date == ours.rated_at for each in ours.viewings)
        if not (film.differences.allows(change) if is_dated_by_viewing else film.may_change(change)):
            return False
    film.record = replace(
        ours,
        stars=theirs.stars,
        rated_at=theirs.rated_at,
        rating_source=theirs.rating_source,
        raw_score=theirs.raw_score,
    )
    return True
