"""When to suggest downloading current films: on the first run, after an unfinished fetch, and when they are old."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from engine.build.installed.store import STARTER, Store
from engine.build.offers import ALL, IMDB, IMDB_TITLES_MEGABYTES, OFFERS, offers_named
from engine.errors import MatineeError
from engine.home import Home

OLD_AFTER_MONTHS = 3
_DAYS_PER_MONTH = 30.44
_ASKED, _DECLINED, _UNFINISHED = "asked-for-todays-films", "declined-todays-films", "unfinished-fetch"


class DownloadPrompt(NamedTuple):
    """A suggestion to download something."""

    name: str  # for `Get` or `data get`
    line: str
    details: tuple[str, ...] = ()  # paragraphs


def first_offer() -> DownloadPrompt:
    offers = offers_named(ALL)
    order = (
        f"Matinee comes with films up to 2016. Newer ones arrive with the first {IMDB_TITLES_MEGABYTES} MB, then far "
        "more ratings for better picks, then directors. You can use Matinee meanwhile, and stop and resume at any time."
    )
    return DownloadPrompt(
        ALL,
        f"Get today's films? About {sum(offer.megabytes for offer in offers):,} MB.",
        (order, *map(str, offers), "IMDb and GroupLens see your IP address, but nothing from your diary."),
    )


def should_ask(home: Home) -> bool:
    """Whether to show `first_offer`: it has never been answered, and the user has only the bundled films."""
    chosen = Store(home).chosen()
    return not home.setting(_ASKED) and chosen.name == STARTER and not chosen.imdb


def note_asked(home: Home) -> None:
    """Record that the first offer was shown, so that the app does not open with it again."""
    _remember(home, _ASKED, True)


def note_declined(home: Home) -> None:
    """Record a plain no, after which `matinee setup` neither asks again nor resumes a download."""
    note_asked(home)
    _forget_unfinished(home)
    _remember(home, _DECLINED, True)


def was_declined(home: Home) -> bool:
    return bool(home.setting(_DECLINED))


def titles_date(home: Home) -> date | None:
    """When the IMDb titles of the library in use were read. None if it has none."""
    return Store(home).chosen().imdb_date


def unfinished(home: Home) -> str:
    """The name of the download that was agreed to and has not finished, if any."""
    name = home.setting(_UNFINISHED)
    return str(name) if name in (ALL, IMDB) else ""


def pending_offer(home: Home) -> DownloadPrompt | None:
    """One line that offers to finish a fetch, or to refresh titles that are months old."""
    if name := unfinished(home):
        return DownloadPrompt(name, "Getting today's films was left unfinished, and can be resumed.")
    read_on = titles_date(home)
    months = int((date.today() - read_on).days / _DAYS_PER_MONTH) if read_on else 0
    if months < OLD_AFTER_MONTHS:
        return None
    return DownloadPrompt(
        IMDB, f"IMDb's titles are {months} months old, and can be refreshed ({OFFERS[IMDB].megabytes} MB)."
    )


def note_begun(home: Home, name: str) -> None:
    if (name := name.strip().lower()) in (ALL, IMDB):
        note_asked(home)
        _remember(home, _UNFINISHED, name)


def note_finished(home: Home, name: str) -> None:
    if name.strip().lower() in (ALL, IMDB):
        _forget_unfinished(home)


def _forget_unfinished(home: Home) -> None:
    """Stop offering to resume. What was downloaded stays."""
    _remember(home, _UNFINISHED, None)


def _remember(home: Home, name: str, value: object) -> None:
    # If this fails, the worst outcome is that an offer is shown again.
    with suppress(MatineeError):
        home.remember(name, value)
