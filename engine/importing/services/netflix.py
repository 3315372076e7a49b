"""Netflix: the simple history, and the viewing activity, thumbs and My List of an account's download."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from engine.catalogue.film import Film
from engine.dates import DateOrder, date_order, parse_datetime
from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.batch import ImportEntry, SkipKind, SkipRowError
from engine.importing.mapping import BLANK, Meaning, Role
from engine.importing.services.netflix_titles import TitleMatcher
from engine.importing.tables.saved_answers import saved_answers_for
from engine.importing.tables.table import DoubtfulRowRule, Service, Table, TableRow
from engine.tables import column_key

SOURCE = "Netflix"
# The only files in an account's download that are about films. The first shows which titles are series.
FILES = ("viewingactivity.csv", "ratings.csv", "mylist.csv")
_THUMBS = {"1": Meaning.HIDDEN, "2": Meaning.LIKED, "3": Meaning.LIKED, "0": Meaning.SKIP, BLANK: Meaning.SKIP}
# The longest gap between two sittings of one viewing: if the film was left unfinished, and otherwise.
_LONGEST_BREAK, _SAME_EVENING = timedelta(days=30), timedelta(hours=12)
_FEATURE_MINUTES, _SAMPLE_MINUTES = 60, 20
_FINISHED_SHARE, _SAMPLE_SHARE = 0.9, 1 / 3


def is_history(table: Table) -> bool:
    """Many people's own sheets have the same header, so the file's name or its episode titles decide."""
    if not table.has("title", "date") or table.has("year") or table.has("rating"):
        return False
    titles = list(table.column(table.position["title"]))
    has_episodes = len(titles) >= 10 and sum(title.count(":") > 1 for title in titles) > len(titles) / 4
    return has_episodes or "netflixviewing" in column_key(table.path.name)


def describe_history(table: Table) -> Service:
    titles = TitleMatcher(table, "title")
    return Service(
        source=SOURCE,
        columns={"title": Role.TITLE, "date": Role.DATE},
        every_row_is_a_viewing=True,
        check=_check_title,
        film=lambda film, row, day: titles.film(film.title, day),
    )


def describe_marks(table: Table) -> Service:
    """Thumbs and My List include series without marking them. Only the viewing activity shows what is a film."""
    titles, service = TitleMatcher(table, "titlename"), _for_one_viewer(table)
    columns = {
        "profilename": Role.DETAIL,
        "titlename": Role.TITLE,
        "thumbsvalue": Role.STATUS,
        "starvalue": Role.RATING,
        "eventutcts": Role.RATED,
        "utctitleadddate": Role.ADDED,
    }
    return replace(
        service,
        columns=columns,
        scale=5,
        statuses=_THUMBS,
        kind=None if table.has("thumbsvalue") else "watchlist",
        # Zero stars, or a negative number, means "not interested".
        cleaners={Role.RATED: _in_utc, Role.RATING: lambda text: "" if text.startswith(("0", "-")) else text},
        film=lambda film, row, day: titles.film(film.title, day, may_be_series=True),
        doubt=DoubtfulRowRule(
            _is_unplayed, "that nobody played as a film, and that could be a series of the same name"
        ),
    )


def _is_unplayed(film: Film, row: TableRow) -> bool:
    return row.values[Role.TITLE] not in row.table.context.played


@dataclass
class _NetflixViewing:
    """The sittings that make up one viewing."""

    first_line: int
    began: datetime
    ended: datetime
    minutes: float = 0


def describe_activity(table: Table) -> Service:
    service, titles = _for_one_viewer(table), TitleMatcher(table, "title")
    furthest: dict[str, float] = defaultdict(float)
    for _, cells in table.rows:
        title = table.cell(cells, "title")
        furthest[title] = max(furthest[title], _minutes(table.cell(cells, "bookmark")))
    table.context.played.update(title for title, minutes in furthest.items() if minutes >= _SAMPLE_MINUTES / 4)
    viewing_of = _group_sittings(table, service.viewer, furthest)

    def check(row: TableRow) -> None:
        _check_viewer(row, service.viewer)
        if row.cell("supplementalvideotype"):
            raise SkipRowError(SkipKind.TRAILER, "a trailer or other extra")
        _check_title(row)

    def film(film: Film, row: TableRow, day: str | None) -> Film:
        titles.skip_if_episode(film.title)
        viewing = viewing_of.get(row.location.line)
        if viewing and viewing.first_line != row.location.line:
            raise SkipRowError(SkipKind.SAME_VIEWING, f"it continues the viewing at line {viewing.first_line}")
        if viewing and viewing.minutes < _SAMPLE_MINUTES:
            raise _sampled_error(viewing)
        found = titles.film(film.title, day, minutes=furthest[row.cell("title")])
        if viewing and viewing.minutes < _SAMPLE_SHARE * (found.runtime or 0):
            raise _sampled_error(viewing)
        return found

    def with_viewing_id(entry: ImportEntry, row: TableRow) -> ImportEntry:
        # The UTC time is the viewing's id, so importing in another time zone does not duplicate it.
        viewing = viewing_of.get(row.location.line)
        return replace(entry, viewing_id=viewing.began.isoformat()) if viewing else entry

    details = dict.fromkeys(("profilename", "duration", "bookmark", "supplementalvideotype"), Role.DETAIL)
    return replace(
        service,
        columns=details | {"title": Role.TITLE, "starttime": Role.DATE},
        every_row_is_a_viewing=True,
        cleaners={Role.DATE: _in_utc},
        check=check,
        film=film,
        entry=with_viewing_id,
    )


def _sampled_error(viewing: _NetflixViewing) -> SkipRowError:
    return SkipRowError(SkipKind.SAMPLED, f"only {viewing.minutes:.0f} min were played")


def _group_sittings(table: Table, viewer: str | None, furthest: dict[str, float]) -> dict[int, _NetflixViewing]:
    """The viewing that each of the viewer's sittings belongs to, by line number."""
    sittings: dict[str, list[tuple[datetime, int, float]]] = defaultdict(list)
    # A spreadsheet program may have reformatted the times.
    chosen = table.answers.dates or saved_answers_for(table).dates
    order = DateOrder(chosen) if chosen else date_order(table.column(table.position["starttime"]))
    for line, cells in table.rows:
        if table.cell(cells, "profilename") == viewer and not table.cell(cells, "supplementalvideotype"):
            try:
                began = datetime.fromisoformat(parse_datetime(table.cell(cells, "starttime"), order))
            except MatineeError:
                continue
            sittings[table.cell(cells, "title")].append((began, line, _minutes(table.cell(cells, "duration"))))
    viewing_of = {}
    for title, of_title in sittings.items():
        full_length = _FINISHED_SHARE * max(furthest[title], _FEATURE_MINUTES)
        viewing: _NetflixViewing | None = None
        for began, line, minutes in sorted(of_title):
            # A few minutes watched on an earlier day do not set the viewing's date.
            is_apart = viewing is not None and not _SAMPLE_MINUTES / 4 <= viewing.minutes < full_length
            if not viewing or began - viewing.ended > (_SAME_EVENING if is_apart else _LONGEST_BREAK):
                viewing = _NetflixViewing(line, began, began)
            viewing.ended, viewing.minutes = began + timedelta(minutes=minutes), viewing.minutes + minutes
            viewing_of[line] = viewing
    return viewing_of


def _minutes(text: str) -> float:
    found = re.fullmatch(r"(\d{1,3}):(\d\d):(\d\d)", text)
    return 60 * int(found[1]) + int(found[2]) + int(found[3]) / 60 if found else 0


def _in_utc(text: str) -> str:
    return f"{text.replace(' ', 'T')}Z" if re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", text) else text


def _check_title(row: TableRow) -> None:
    if Role.TITLE not in row.values:
        raise SkipRowError(SkipKind.UNCLEAR, "it has no title")


def _check_viewer(row: TableRow, viewer: str | None) -> None:
    if row.cell("profilename") != viewer:
        raise SkipRowError(SkipKind.OTHER_VIEWER, f"it belongs to the profile {row.cell('profilename')[:40]}")


def _for_one_viewer(table: Table) -> Service:
    counts = Counter(table.cell(cells, "profilename") for _, cells in table.rows)
    viewer = table.context.viewer = table.context.viewer or _viewer(table, counts)
    viewers = tuple(name for name, _ in counts.most_common())
    return Service(source=SOURCE, viewer=viewer, viewers=viewers, check=lambda row: _check_viewer(row, viewer))


def _viewer(table: Table, counts: Counter[str]) -> str | None:
    given = table.answers.viewer
    wanted = (given or saved_answers_for(table).viewer or "").casefold()
    if found := [name for name in counts if wanted and name.casefold() == wanted]:
        return found[0]
    if not counts or (len(counts) == 1 and not given):
        return next(iter(counts), None)
    cause = f"has no profile called {given}" if given else f"has the history of {len(counts)} Netflix profiles"
    choices = {name: f"{name} ({count:,} rows)" for name, count in counts.most_common()}
    raise AmbiguousFileError(f"{table.path.name} {cause}.", "viewer", choices)
