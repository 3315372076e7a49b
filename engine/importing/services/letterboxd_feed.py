"""A member's public feed: their latest diary entries, as rows to import."""

import io
import os
import re
import time
from dataclasses import replace
from typing import Any

import feedparser
import httpx

from engine.catalogue.film import Film
from engine.dates import parse_datetime
from engine.errors import MatineeError
from engine.importing.answers import Answers
from engine.importing.batch import ImportBatch, ImportEntry, RowLocation, SkipKind, SkipRowError
from engine.importing.services.letterboxd import FEED, FROM_DIARY, SOURCE
from engine.importing.tables.cell_values import parse_title, parse_year, rated_record
from engine.profiles.viewing import Viewing
from engine.text import LONGEST_NOTE, storable

# How many diary entries Letterboxd puts in a feed.
LENGTH = 50
_URL_VARIABLE = "MATINEE_LETTERBOXD_URL"
_MAX_BYTES, _SECONDS = 8_000_000, 20
_MEMBER = re.compile(r"(?:(?:https?://)?(?:www\.)?letterboxd\.com/|@)?(\w{1,40})(?:/\S*)?", re.ASCII | re.IGNORECASE)
# Parts of the site whose URLs look like a member's.
_NOT_A_MEMBER = re.compile(
    "films?|lists?|members|reviews|search|tag|journal|actor|director|writer|producer|studio|imdb|tmdb|settings|activity"
)
# An entry keeps its number when it gains a review.
_GUID = re.compile(r"letterboxd-(?:watch|review)-(\d+)")
_NOT_THE_REVIEW = re.compile(r"\A\s*(<p><img [^>]*></p>)?\s*(<p><em>This review may contain spoilers\.</em></p>)?")


def member_named(typed: str) -> str:
    advice = "Give your member name, which is the NAME in your profile's address, letterboxd.com/NAME."
    if "boxd.it/" in typed.lower():
        raise MatineeError(f"A boxd.it link does not say whose profile it leads to. {advice}")
    if not (found := _MEMBER.fullmatch(typed.strip())):
        raise MatineeError(f"“{typed[:60]}” is not a Letterboxd name. {advice}")
    if _NOT_A_MEMBER.fullmatch(found[1].lower()):
        raise MatineeError(f"“{typed[:60]}” is a page of Letterboxd, not a member. {advice}")
    return found[1].lower()


def fetch(member: str) -> bytes:
    site = (os.environ.get(_URL_VARIABLE) or "https://letterboxd.com").rstrip("/")
    body, deadline = bytearray(), time.monotonic() + 2 * _SECONDS
    try:
        with httpx.stream("GET", f"{site}/{member}/rss/", headers={"User-Agent": "Matinee"}, timeout=_SECONDS) as reply:
            if reply.status_code == httpx.codes.NOT_FOUND:
                raise MatineeError(f"Letterboxd has no member called “{member}”.")
            if not reply.is_success:
                raise MatineeError(f"Letterboxd answered {reply.status_code} instead of the feed. Try again later.")
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > _MAX_BYTES or time.monotonic() > deadline:
                    raise MatineeError("Letterboxd's reply was too long or too slow to be a feed.")
    except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
        raise MatineeError(f"{_URL_VARIABLE} is not a web address.") from error
    except httpx.HTTPError as error:
        raise MatineeError("Letterboxd could not be reached. Check the network.") from error
    return bytes(body)


def read(data: bytes, member: str) -> ImportBatch:
    # Given bytes, feedparser would first try them as a file's name.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not str(feed.get("version")).startswith("rss"):
        raise MatineeError("Letterboxd sent a web page instead of the feed. Try again later.")
    if feed.bozo:
        raise MatineeError("Letterboxd's feed was damaged or cut short. Try again later.")
    # The feed is always up to date, and someone who follows it wants their edits on Letterboxd applied here.
    batch = ImportBatch(f"the Letterboxd feed of {member}", Answers(earlier="update"))
    batch.add_source(FEED)
    for number, item in reversed(list(enumerate(feed.entries, 1))):
        if guid := _GUID.fullmatch(item.get("id", "")):
            location = RowLocation("feed", number)
            try:
                batch.entries.append(_entry(item, location, guid[1]))
            except MatineeError as error:
                batch.skip(location, item.get("title", ""), error)
    return batch


def _entry(item: Any, location: RowLocation, name: str) -> ImportEntry:
    def field(name: str) -> str:
        return str(item.get(f"letterboxd_{name}", "")).strip()

    if item.get("tmdb_tvid"):
        raise SkipRowError(SkipKind.TELEVISION)
    tmdb = str(item.get("tmdb_movieid", ""))
    film = Film(
        parse_title(field("filmtitle")),
        parse_year(field("filmyear")),
        tmdb=int(tmdb) if re.fullmatch(r"[0-9]{1,9}", tmdb) else None,
    )
    day = parse_datetime(field("watcheddate"))[:10] if field("watcheddate") else None
    record = rated_record(film, FROM_DIARY, field("memberrating"), 5, day)
    viewing = Viewing(
        date=day,
        stars=record.stars,
        note=_review(item.get("summary", "")) if "review" in item["id"] else "",
        rewatch=field("rewatch") == "Yes",
        source=SOURCE,
        raw_score=record.raw_score,
    )
    return ImportEntry(location, FEED, replace(record, liked=field("memberlike") == "Yes", viewings=(viewing,)), name)


def _review(description: str) -> str:
    """The review as an export would have it: with its inline HTML, and blank lines between paragraphs."""
    text = re.sub(r"</p>\s*<p>", "\n\n", _NOT_THE_REVIEW.sub("", description, 1))
    return storable(re.sub(r"<br ?/?>\n?", "\n", re.sub(r"</?p>", "", text)).strip(), "review", LONGEST_NOTE)
