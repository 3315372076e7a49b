"""Kodi, through its web server or from a file of its library."""

import base64
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from engine.errors import MatineeError
from engine.home import Home, expand_home
from engine.importing.tables.cell_values import text_at
from engine.sources.adapter import Item, Listing, ListRequest, Watched
from engine.sources.remote import kodi_files, replies
from engine.sources.remote.replies import Fields, Page, number_at, value_at
from engine.sources.remote.sign_in import Question, SignedIn, SignIn, Tokens, expired
from engine.sources.remote.site import RefusedError, Site, server_address

_PROPERTIES = (
    "title", "originaltitle", "year", "uniqueid", "imdbnumber", "file", "runtime", "playcount", "lastplayed", "resume",
)  # fmt: skip
_STACK = "stack://"
_TURN_ON = "In Kodi's settings, under Services and Control, allow remote control via HTTP"


@dataclass(frozen=True)
class Kodi:
    address: str = ""
    file: str = ""
    account: str = ""  # Kodi's profile. Each has its own record of what was watched.

    @classmethod
    def at(cls, typed: str) -> Self:
        path = expand_home(Path(typed.strip()))
        if "://" not in typed and (path.suffix.lower() in (".db", ".xml") or path.is_absolute() or path.is_file()):
            return cls(file=str(path.absolute()))
        return cls(server_address(typed, 8080))

    @property
    def location(self) -> str:
        return self.file or self.address

    @property
    def suggested_name(self) -> str:
        return "Kodi"

    @property
    def token_owner(self) -> str:
        return f"{self.location} {self.account}"

    def begin_sign_in(self, home: Home) -> SignIn:
        if self.file:
            return SignIn("", (), lambda: SignedIn([self]))
        try:
            signed_in = self._signed_in("")
        except RefusedError as error:
            if error.status != 401:
                raise
            questions = Question("User name", is_secret=False, default="kodi"), Question("Password")
            about = "These are in Kodi's settings, under Services and Control. Matinee keeps them in a private file."
            return SignIn(about, questions, self._with_password)
        return SignIn("", (), lambda: signed_in)

    def list_items(self, request: ListRequest) -> Listing:
        if self.file:
            listing = replies.listing_of(map(self._item, kodi_files.read_films(Path(self.file))))
            return listing._replace(problems=[*listing.problems, *kodi_files.newer_databases(Path(self.file))])
        site = self._site(Tokens(request.home).get(self), expired("Kodi"))
        if (profile := _profile(site)) != self.account:
            raise MatineeError(f"Kodi is using the profile “{profile}”, and this source is for “{self.account}”.")

        def page_from(start: int) -> Page:
            limits = {"start": start, "end": start + replies.PAGE_SIZE}
            result = _call(site, "VideoLibrary.GetMovies", {"properties": _PROPERTIES, "limits": limits})
            total = number_at(result, "limits", "total")
            # Older versions leave out a list that is empty.
            rows = [] if total == 0 else value_at(result, "movies")
            return Page(replies.checked_rows(site, rows, "movieid"), total)

        return replies.read_pages(site, page_from, self._item, request.progress)

    def _site(self, token: str, refusal: str) -> Site:
        headers = {"Authorization": f"Basic {token}"} if token else {}
        return Site(
            "Kodi", self.address, headers, {401: refusal}, if_unreachable=f"Check that it is running. {_TURN_ON}"
        )

    def _with_password(self, name: str, password: str) -> SignedIn:
        return self._signed_in(base64.b64encode(f"{name}:{password}".encode(errors="replace")).decode())

    def _signed_in(self, token: str) -> SignedIn:
        site = self._site(token, "Kodi did not accept that name and password.")
        return SignedIn([replace(self, account=_profile(site))], token)

    def _item(self, row: Fields) -> Item:
        ids = value_at(row, "uniqueid")
        # An IMDb id may have any type, and `imdbnumber` may be another site's number.
        listed = [text_at(ids, name) for name in ids] if isinstance(ids, dict) else []
        film = replies.film_from(
            text_at(row, "title") or text_at(row, "label"),
            year=number_at(row, "year"),
            ids=" ".join([text_at(ids, "imdb"), *listed, text_at(row, "imdbnumber")]),
            tmdb=text_at(ids, "tmdb"),
            original_title=text_at(row, "originaltitle"),
            seconds=number_at(row, "runtime"),
        )
        paths = _paths(text_at(row, "file"))
        number = number_at(row, "movieid")
        page = f"{self.address}/#movie/{number}" if self.address else None
        # Kodi numbers its films afresh when its library is made again, so a number is not a lasting key.
        return Item(paths[0] if paths else film.label, film, paths, page, _watched(row))


def _call(site: Site, method: str, params: Fields) -> Any:
    return value_at(site.post("/jsonrpc", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), "result")


def _profile(site: Site) -> str:
    return replies.short_text(text_at(_call(site, "Profiles.GetCurrentProfile", {}), "label"))


def _paths(file: str) -> tuple[str, ...]:
    """Only Kodi can open an add-on's address. A stack lists the parts of a film, with each comma in a name doubled."""
    parts = (
        [each.replace(",,", ",") for each in file.removeprefix(_STACK).split(" , ")]
        if file.startswith(_STACK)
        else [file]
    )
    return replies.shown_paths(*(each for each in parts if not each.startswith("plugin://")))


def _watched(row: Fields) -> Watched | None:
    """`lastplayed` changes whenever playback stops, but `playcount` only at the end of the film."""
    if not (times := number_at(row, "playcount")):
        return None
    last_at = replies.iso_time(text_at(row, "lastplayed"), is_utc=False)
    return Watched(times, last_at, is_partway=bool(number_at(row, "resume", "position")))
