"""A streaming service's films in one country, from Watchmode, with the person's own key."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from engine.errors import MatineeError
from engine.home import Home
from engine.importing.tables.cell_values import text_at
from engine.sources.adapter import Item, Listing, ListRequest
from engine.sources.remote import replies
from engine.sources.remote.replies import Fields, Page, number_at, objects_at, value_at
from engine.sources.remote.sign_in import Question, SignedIn, SignIn, Tokens, checked_token, expired
from engine.sources.remote.site import RefusedError, Site

_PAGE_SIZE = 250
# The other types are shops, and channels that need a television subscription.
_SERVICE_TYPES = ("sub", "free")
_ABOUT = (
    "Watchmode lists what each service has. Get a free key, for personal use, at "
    "https://api.watchmode.com/requestApiKey. Watchmode learns your address on the internet, your country, your "
    "services and the films that you open on them, and nothing from your diary."
)


@dataclass(frozen=True)
class Streaming:
    service: str
    country: str
    service_id: int = 0
    service_type: str = "sub"

    @classmethod
    def of(cls, service: str, country: str) -> Self:
        """`service` may be part of a name. Signing in finds the services that it could mean."""
        code = country.strip().upper()
        if not re.fullmatch(r"[A-Z]{2}", code):
            raise MatineeError(f"“{country[:40]}” is not a country's two-letter code, such as US, GB or DE.")
        return cls(service.strip(), "GB" if code == "UK" else code)

    @property
    def location(self) -> str:
        return f"{self.service} in {self.country}"

    @property
    def suggested_name(self) -> str:
        return re.sub(r"[^\w ]", "", self.service)

    @property
    def token_owner(self) -> str:
        """One key serves every service."""
        return _address()

    def begin_sign_in(self, home: Home) -> SignIn:
        """The saved key is used for a further service, unless Watchmode no longer accepts it."""
        if not self.service_id and (key := Tokens(home).get(self)):
            try:
                signed_in = self._with_key(key)
                return SignIn("", (), lambda: signed_in)
            except RefusedError as error:
                if error.status != 401:
                    raise
        return SignIn(_ABOUT, [Question("Watchmode key")], self._with_key)

    def list_items(self, request: ListRequest) -> Listing:
        site = self._site(Tokens(request.home).get(self), expired("Watchmode"))
        requests_left, numbers = _requests_left(site), count(1)
        _check_quota(max(1, -(-len(request.known) // _PAGE_SIZE)), requests_left)
        query: dict[str, str | int] = {
            "types": "movie",
            "regions": self.country,
            "source_types": self.service_type,
            "source_ids": self.service_id,
            "sort_by": "title_asc",
            "limit": _PAGE_SIZE,
        }

        def page_from(start: int) -> Page:
            number = next(numbers)
            reply = site.get("/list-titles/", query | {"page": number})
            rows, pages = replies.checked_rows(site, value_at(reply, "titles"), "id"), number_at(reply, "total_pages")
            if pages is None:
                raise site.bad_reply()
            _check_quota(pages, requests_left)
            # The number of pages decides where the list ends, so that no request is spent on an empty one.
            return Page(rows, start + len(rows) + _PAGE_SIZE * max(pages - number, 0))

        return replies.read_pages(site, page_from, self._item, request.progress)

    def page_of(self, home: Home, item: Item) -> str | None:
        """The film's page on the service, which costs one request. If that fails, a search for the film."""
        with suppress(MatineeError):
            site = self._site(Tokens(home).get(self), "")
            for offer in objects_at(site.get(f"/title/{item.key}/sources/", {"regions": self.country})):
                page = text_at(offer, "web_url")
                if number_at(offer, "source_id") == self.service_id and re.fullmatch(r"https?://[!-~]+", page):
                    return page
        return item.page

    def _site(self, key: str, refusal: str) -> Site:
        refusals = {
            400: f"Watchmode refused the request. Check that your key's plan covers {self.country}.",
            401: refusal,
            402: "Your Watchmode key has used up this month's requests.",
            429: "Watchmode asks for fewer requests. Try again in a minute.",
        }
        return Site("Watchmode", _address(), {"X-API-Key": key}, refusals, is_public=True)

    def _with_key(self, typed: str) -> SignedIn:
        key = checked_token(typed, "key")
        site = self._site(key, "Watchmode did not accept that key.")
        if self.service_id:
            _requests_left(site)
            return SignedIn([self], key)
        services = [
            replace(self, service=replies.short_text(text_at(row, "name")), service_id=number, service_type=row["type"])
            for row in replies.checked_rows(site, site.get("/sources/", {"regions": self.country}), "name")
            if row.get("type") in _SERVICE_TYPES and (number := number_at(row, "id"))
        ]
        wanted = _name_key(self.service)
        exact = [each for each in services if _name_key(each.service) == wanted]
        if found := exact[:1] or [each for each in services if wanted in _name_key(each.service)]:
            return SignedIn(found, key)
        known = f" It has: {', '.join(each.service for each in services[:30])}." if services else ""
        called = f" called “{self.service}”" if self.service else ""
        raise MatineeError(f"Watchmode has no subscription or free service{called} in {self.country}.{known}")

    def _item(self, row: Fields) -> Item:
        # TMDB numbers its films and its series separately.
        tmdb = text_at(row, "tmdb_id") if row.get("tmdb_type") != "tv" else ""
        film = replies.film_from(
            text_at(row, "title"), year=number_at(row, "year"), ids=text_at(row, "imdb_id"), tmdb=tmdb
        )
        return Item(str(number_at(row, "id")), film, page=film.where_to_watch(self.country))


def _address() -> str:
    return (os.environ.get("MATINEE_WATCHMODE_URL") or "https://api.watchmode.com/v1").rstrip("/")


def _name_key(name: str) -> str:
    """The same for Disney+, Disney Plus and disney."""
    return re.sub(r"\W|_|plus\b", "", name.casefold())


def _requests_left(site: Site) -> int | None:
    """Asking costs nothing. None if Watchmode does not say."""
    status = site.get("/status/")
    quota, used = number_at(status, "quota"), number_at(status, "quotaUsed")
    return None if quota is None or used is None else max(quota - used, 0)


def _check_quota(needed: int, left: int | None) -> None:
    if left is not None and needed > left:
        raise MatineeError(f"Your Watchmode key has {left:,} requests left this month, and this list needs {needed:,}.")
