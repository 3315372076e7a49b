"""Following a Letterboxd member's feed. The feed reader is imported only when a check is due."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.store.stable_ids import digest
lazy from engine.importing.batch import ImportBatch
lazy from engine.importing.report import Report
lazy from engine.importing.services import letterboxd_feed
lazy from engine.importing.services.letterboxd_feed import member_named
lazy from engine.profiles.records import Record

_SETTING, _HOUR = "follow", 3600


class Followed(NamedTuple):
    member: str
    checked_at: float  # in seconds since 1970
    # A checksum of each entry seen so far. Only other entries are imported, so what was undone stays undone.
    entries: list[str]

    def __str__(self) -> str:
        when = datetime.fromtimestamp(self.checked_at)
        return f"Following {self.member} on Letterboxd, last checked {when:%Y-%m-%d %H:%M}."


class FeedNews(NamedTuple):
    member: str
    added: int = 0
    updated: int = 0
    skipped: tuple[str, ...] = ()
    may_have_missed: bool = False

    @property
    def is_news(self) -> bool:
        return bool(self.added or self.updated or self.skipped)

    def __str__(self) -> str:
        if not self.is_news:
            return f"Nothing new from {self.member} on Letterboxd."
        sentences = [f"From {self.member} on Letterboxd: {self.added} added, {self.updated} updated.", *self.skipped]
        if self.may_have_missed:
            sentences.append(
                "The feed has only the latest 50 entries, so earlier ones may be missing: import an export for those."
            )
        return " ".join(sentences)


class Following:
    """`import_batch` must import into the profile called `name`."""

    def __init__(self, home: Home, name: str, import_batch: Callable[[ImportBatch], Report]) -> None:
        self._home, self._name, self._import_batch = home, name, import_batch

    @property
    def followed(self) -> Followed | None:
        match self._home.personal(_SETTING).get(self._name):
            case [str(member), float(checked_at), list(entries)]:
                return Followed(member, checked_at, entries)
        return None

    @property
    def is_due(self) -> bool:
        followed = self.followed
        return followed is not None and not 0 <= time.time() - followed.checked_at < _HOUR

    def start(self, typed: str) -> FeedNews:
        """Nothing is remembered unless the feed can be read."""
        return self._read(Followed(member_named(typed), time.time(), []))

    def check(self) -> FeedNews | None:
        """None if the last check was less than an hour ago, even if that check failed."""
        if not self.is_due or (followed := self.followed) is None:
            return None
        self._remember(followed := followed._replace(checked_at=time.time()))
        return self._read(followed, unless_stopped=True)

    def stop(self) -> str:
        if (followed := self.followed) is None:
            raise MatineeError(f"“{self._name}” follows nobody.")
        self._remember(None)
        return f"No longer following {followed.member}. What came from the feed stays in your diary."

    def _read(self, followed: Followed, *, unless_stopped: bool = False) -> FeedNews:
        news = FeedNews(followed.member)
        batch = letterboxd_feed.read(letterboxd_feed.fetch(followed.member), followed.member)
        if unless_stopped and self.followed != followed:
            return news
        entries = {digest(each.viewing_id, _checksum_text(each.record)): each for each in batch.entries}
        skipped = {digest(each.title, each.reason): each for each in batch.skipped}
        batch.entries = [entry for checksum, entry in entries.items() if checksum not in followed.entries]
        if batch.entries:
            report = self._import_batch(batch)
            is_all_new = report.added + len(skipped) >= letterboxd_feed.LENGTH
            news = news._replace(added=report.added, updated=report.updated, may_have_missed=is_all_new)
        self._remember(followed._replace(entries=[*entries, *skipped]))
        unread = [each for checksum, each in skipped.items() if checksum not in followed.entries]
        return news._replace(skipped=tuple(f"Skipped {each.title}: {each.reason}." for each in unread))

    def _remember(self, followed: Followed | None) -> None:
        self._home.remember_personal(_SETTING, {self._name: followed})


def _checksum_text(record: Record) -> str:
    """Everything that the feed can say about an entry.

    Checksums of this text are stored, so its form must not change: every entry would look new. It is how an earlier
    release printed a record.
    """
    film, (viewing,) = record.film, record.viewings
    return (
        f"Record(id=0, film=Film(title={film.title!r}, year={film.year}, genres=(), imdb=None, tmdb={film.tmdb}, "
        "movielens=None, edition=None, letterboxd=None, other_titles=(), directors=(), runtime=None, imdb_score=None, "
        f"imdb_votes=None, imdb_year=None, row=None, own_id=None), correction=None, stars={record.stars}, "
        f"rated_at={record.rated_at!r}, rating_source={record.rating_source!r}, raw_score={record.raw_score!r}, "
        f"seen={record.seen}, liked={record.liked}, hidden=False, wanted=False, wanted_on=None, wanted_note='', "
        f"viewings=(Viewing(date={viewing.date!r}, stars={viewing.stars}, note={viewing.note!r}, tags=(), "
        f"rewatch={viewing.rewatch}, source={viewing.source!r}, raw_score={viewing.raw_score!r}, edited=False, id=0),))"
    )
