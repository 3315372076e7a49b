"""Jellyfin, and Emby, which it was forked from."""

import os
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any, ClassVar, Self
from urllib.parse import quote, urlencode

from engine.errors import MatineeError
from engine.home import Home
from engine.importing.tables.cell_values import text_at
from engine.sources.adapter import Item, Listing, ListRequest, Watched
from engine.sources.remote import replies
from engine.sources.remote.replies import Fields, Page, number_at, value_at
from engine.sources.remote.sign_in import Code, Question, SignedIn, SignIn, Tokens, checked_token, expired
from engine.sources.remote.site import Site, server_address

_TICKS_PER_SECOND = 10_000_000
_VERSION = version("matinee")


@dataclass(frozen=True)
class Jellyfin:
    LABEL: ClassVar[str] = "Jellyfin"
    FIELDS: ClassVar[str] = "ProviderIds,Path,OriginalTitle"
    FILM_PAGE: ClassVar[str] = "/web/#/details"

    address: str
    account: str = ""
    user_id: str = ""
    # Signing in ends any other session with the same id, so each sign-in has its own.
    device_id: str = ""

    @classmethod
    def at(cls, typed: str) -> Self:
        return cls(server_address(typed, 8096))

    @property
    def location(self) -> str:
        return f"{self.address} as {self.account}" if self.account else self.address

    @property
    def suggested_name(self) -> str:
        return self.LABEL

    @property
    def token_owner(self) -> str:
        return f"{self.address} {self.user_id}"

    def begin_sign_in(self, home: Home) -> SignIn:
        fresh = replace(self, device_id=os.urandom(16).hex())
        site = fresh._site()
        # This finds a wrong address before the password is asked for.
        if not text_at(site.get("/System/Info/Public"), "Id"):
            raise site.bad_reply()
        about = f"Sign in to {self.address} with your own account. Matinee keeps a token, and not your password."
        has_codes = self._has_quick_connect(site)
        name = Question("User name (or nothing, for Quick Connect)" if has_codes else "User name", is_secret=False)
        return SignIn(
            about, (name, Question("Password")), fresh._with_password, fresh._with_code if has_codes else None
        )

    def list_items(self, request: ListRequest) -> Listing:
        site = self._site(Tokens(request.home).get(self), {401: expired(self.LABEL), 403: expired(self.LABEL)})
        query: dict[str, str | int] = {
            "userId": self.user_id,
            "recursive": "true",
            "includeItemTypes": "Movie",
            # Otherwise a library that groups films into collections lists none of them.
            "collapseBoxSetItems": "false",
            "fields": self.FIELDS,
            "enableImages": "false",
            "sortBy": "DateCreated,SortName",
            "limit": replies.PAGE_SIZE,
        }

        def page_from(start: int) -> Page:
            reply = site.get(self._items_path, query | {"startIndex": start})
            return Page(
                replies.checked_rows(site, value_at(reply, "Items"), "Id"), number_at(reply, "TotalRecordCount")
            )

        return replies.read_pages(site, page_from, self._item, request.progress)

    @property
    def _items_path(self) -> str:
        return "/Items"

    def _has_quick_connect(self, site: Site) -> bool:
        return site.get_if_offered("/QuickConnect/Enabled") is True

    def _headers(self, token: str) -> dict[str, str]:
        client = f'Client="Matinee", Device="Matinee", DeviceId="{self.device_id}", Version="{_VERSION}"'
        return {"Authorization": f"MediaBrowser {client}" + (f', Token="{token}"' if token else "")}

    def _site(self, token: str = "", refusals: dict[int, str] | None = None) -> Site:
        return Site(self.LABEL, self.address, self._headers(token), refusals or {})

    def _with_password(self, name: str, password: str) -> SignedIn:
        if not name.strip():
            raise MatineeError("No user name was given.")
        refusals = {
            401: f"{self.LABEL} did not accept that name and password.",
            403: f"{self.LABEL} does not let that account sign in from here.",
        }
        body = {"Username": name.strip(), "Pw": password}
        return self._signed_in(self._site(refusals=refusals).post("/Users/AuthenticateByName", body))

    def _with_code(self) -> Code:
        refusals = {401: "Quick Connect is turned off on this server.", 404: "The code has expired. Start again."}
        site = self._site(refusals=refusals)
        reply = site.post("/QuickConnect/Initiate")
        code, secret = text_at(reply, "Code")[:20], text_at(reply, "Secret")
        if not (code and secret):
            raise site.bad_reply()
        instructions = f"In Jellyfin, open your user's settings, choose Quick Connect and enter {code}."
        return Code(instructions, partial(self._check_code, site, secret))

    def _check_code(self, site: Site, secret: str) -> SignedIn | None:
        if value_at(site.get("/QuickConnect/Connect", {"secret": secret}), "Authenticated") is not True:
            return None
        return self._signed_in(site.post("/Users/AuthenticateWithQuickConnect", {"Secret": secret}))

    def _signed_in(self, reply: Any) -> SignedIn:
        user_id, token = text_at(reply, "User", "Id"), text_at(reply, "AccessToken")
        if not (user_id and token):
            raise self._site().bad_reply()
        account = replies.short_text(text_at(reply, "User", "Name") or user_id)
        return SignedIn([replace(self, account=account, user_id=user_id)], checked_token(token))

    def _item(self, row: Fields) -> Item:
        ids = value_at(row, "ProviderIds")
        ids = {name.lower(): text_at(ids, name) for name in ids} if isinstance(ids, dict) else {}
        film = replies.film_from(
            text_at(row, "Name"),
            year=number_at(row, "ProductionYear"),
            ids=ids.get("imdb", ""),
            tmdb=ids.get("tmdb", ""),
            original_title=text_at(row, "OriginalTitle"),
            seconds=(number_at(row, "RunTimeTicks") or 0) // _TICKS_PER_SECOND,
        )
        key = text_at(row, "Id")
        page = f"{self.address}{self.FILM_PAGE}?{urlencode({'id': key, 'serverId': text_at(row, 'ServerId')})}"
        return Item(key, film, replies.shown_paths(text_at(row, "Path")), page, _watched(value_at(row, "UserData")))


@dataclass(frozen=True)
class Emby(Jellyfin):
    LABEL = "Emby"
    # Emby leaves the year, the count and the date out of a list unless they are asked for.
    FIELDS = f"{Jellyfin.FIELDS},ProductionYear,UserDataPlayCount,UserDataLastPlayedDate"
    FILM_PAGE = "/web/index.html#!/item"

    @property
    def _items_path(self) -> str:
        return f"/Users/{quote(self.user_id, safe='')}/Items"

    def _has_quick_connect(self, site: Site) -> bool:
        return False

    def _headers(self, token: str) -> dict[str, str]:
        return super()._headers(token) | ({"X-Emby-Token": token} if token else {})


def _watched(data: Any) -> Watched | None:
    """The count and the date change whenever playback starts. Only `Played` means that the film was ever finished."""
    if value_at(data, "Played") is not True:
        return None
    return Watched(
        number_at(data, "PlayCount") or 1,
        replies.iso_time(text_at(data, "LastPlayedDate"), is_utc=True),
        is_partway=bool(number_at(data, "PlaybackPositionTicks")),
        counts_starts=True,
    )
