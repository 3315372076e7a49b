"""`data check`: one small request to each source, about a fixed film that reveals nothing about the user."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import httpx

from engine.build.fetching.fetch import imdb_address, movielens_address
from engine.build.net.client import BAD_ADDRESS, UNREACHABLE, how_it_failed, open_client, why_unreachable
from engine.build.wikimedia.client import ONE_TRY, Client
from engine.build.wikimedia.languages import wikidata_codes
from engine.build.wikimedia.poster_download import download_poster
from engine.build.wikimedia.services import IMAGES, WIKIDATA, WIKIPEDIA
from engine.build.wikimedia.wikidata import Wanted, ask_wikidata
from engine.build.wikimedia.wikipedia import ask_wikipedia
from engine.errors import MatineeError
from engine.home import Home

_FILM, _ARTICLE = 133093, "The_Matrix"
_SECONDS = 15
_ZIP, _GZIP = b"PK", b"\x1f\x8b"


@dataclass(frozen=True)
class SourceCheck:
    """Whether one source works, and if not, why."""

    source: str
    address: str
    works: bool
    trouble: str | None

    def __str__(self) -> str:
        if self.works:
            return f"{self.source} works: {self.address}"
        where = "" if self.address in str(self.trouble) else f" ({self.address})"
        return f"{self.source} fails: {self.trouble}{where}"


def check_sources(home: Home) -> Iterator[SourceCheck]:
    """Check each source. The Wikimedia checks use the same requests and parsing as a real fetch."""
    edition, ratings = f"{movielens_address()}/ml-32m.zip", f"{imdb_address()}/title.ratings.tsv.gz"
    yield _checked("GroupLens", edition, lambda: _check_start(edition, _ZIP, "MATINEE_MOVIELENS_URL"))
    yield _checked("IMDb", ratings, lambda: _check_start(ratings, _GZIP, "MATINEE_IMDB_URL"))
    wikimedia = _Wikimedia(home)
    for address in WIKIDATA.addresses:
        yield _checked("Wikidata", address, partial(wikimedia.check_facts, address))
    yield _checked("Wikipedia", WIKIPEDIA.addresses[0], wikimedia.check_lead)
    yield _checked("Images", " ".join(IMAGES.addresses), wikimedia.check_poster)


def all_work(checks: Sequence[SourceCheck]) -> bool:
    """Whether every source works. One address is enough for a source that has a fallback."""
    return {check.source for check in checks} == {check.source for check in checks if check.works}


def _checked(source: str, address: str, check: Callable[[], None]) -> SourceCheck:
    try:
        check()
    except MatineeError as error:
        return SourceCheck(source, address, works=False, trouble=str(error))
    return SourceCheck(source, address, works=True, trouble=None)


def _check_start(address: str, expected: bytes, setting: str) -> None:
    try:
        with (
            open_client(_SECONDS, follow_redirects=True) as client,
            client.stream("GET", address, headers={"Range": "bytes=0-1023"}) as reply,
        ):
            if not reply.is_success:
                raise MatineeError(f"The server answered {reply.status_code} {reply.reason_phrase} for {address}.")
            start = next(reply.iter_raw(len(expected)), b"")
    except BAD_ADDRESS as error:
        raise MatineeError(f"{address} cannot be fetched ({error}). Check {setting}.") from error
    except UNREACHABLE as error:
        raise MatineeError(why_unreachable(error, address)) from error
    except httpx.HTTPError as error:
        raise MatineeError(f"The reply from {address} {how_it_failed(error)}.") from error
    if start != expected:
        raise MatineeError(f"{address} did not return the data. It may be a network's sign-in page.")


class _Wikimedia:
    """The three Wikimedia checks. The poster check uses the address that the Wikipedia check found."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._poster = ""

    def check_facts(self, address: str) -> None:
        wanted = Wanted({_FILM}, {language: {_FILM} for language in wikidata_codes(self._home)})
        with self._client() as client:
            if not any(facts.directors and facts.wikipedia for facts in ask_wikidata(client, wanted, address)):
                raise MatineeError("Wikidata answers, but the query found no director and article for The Matrix.")

    def check_lead(self) -> None:
        with self._client() as client:
            lead = ask_wikipedia(client, [_ARTICLE]).get(_ARTICLE)
        if lead is None or not lead.text:
            raise MatineeError("Wikipedia answers, but gave no synopsis for The Matrix.")
        self._poster = lead.poster

    def check_poster(self) -> None:
        if not self._poster:
            raise MatineeError("Not tried, because Wikipedia gave no poster address.")
        with self._client() as client:
            if download_poster(client, self._poster, _ARTICLE) is None:
                raise MatineeError("The poster of The Matrix has no usable thumbnail.")

    def _client(self) -> closing[Client]:
        return closing(Client(self._home, ONE_TRY, lambda service, pause: None))
