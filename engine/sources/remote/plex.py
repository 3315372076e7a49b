"""Plex Media Server. Signing in with a code goes through plex.tv."""

import os
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Self
from urllib.parse import quote

from engine.errors import MatineeError
from engine.home import Home
from engine.importing.tables.cell_values import text_at
from engine.sources.adapter import Item, Listing, ListRequest, Watched
from engine.sources.remote import replies
from engine.sources.remote.replies import Fields, Page, number_at, objects_at, value_at
from engine.sources.remote.sign_in import Code, Question, SignedIn, SignIn, Tokens, checked_token, expired
from engine.sources.remote.site import Site, server_address

_LAST_TIME = 1 << 32


@dataclass(frozen=True)
class Plex:
    address: str
    account: str = ""  # known only after signing in with a code
    machine_id: str = ""
    client_id: str = ""

    @classmethod
    def at(cls, typed: str) -> Self:
        return cls(server_address(typed, 32400))

    @property
    def location(self) -> str:
        return f"{self.address} as {self.account}" if self.account else self.address

    @property
    def suggested_name(self) -> str:
        return "Plex"

    @property
    def token_owner(self) -> str:
        # A pasted token may be anybody's, so each one counts as another account.
        return f"{self.address} {self.account or self.client_id}"

    def begin_sign_in(self, home: Home) -> SignIn:
        fresh = replace(self, account="", client_id=os.urandom(16).hex())
        identity = fresh._server("").get_if_offered("/identity")
        fresh = replace(fresh, machine_id=text_at(identity, "MediaContainer", "machineIdentifier"))
        about = (
            f"Sign in to {self.address} with your own account. With a code, plex.tv learns that you use Matinee. "
            "A token that you paste goes only to your server."
        )
        return SignIn(about, [Question("Token (or nothing, for a code)")], fresh._with_token, fresh._with_code)

    def list_items(self, request: ListRequest) -> Listing:
        """The counts and dates here are those of the token's account. The server's history has everybody's."""
        site = self._server(Tokens(request.home).get(self), expired("Plex"))
        items: list[Item] = []
        problems: list[str] = []
        for section in _film_sections(site):
            # Home videos are of the type "movie" too, but have no agent to identify them.
            if text_at(section, "agent").endswith(".none"):
                problems.append(
                    f"Passed over “{replies.short_text(text_at(section, 'title'))}”, which has home videos."
                )
                continue
            found = replies.read_pages(
                site, partial(_page, site, text_at(section, "key")), self._item, request.progress
            )
            items += found.items
            problems += found.problems
            replies.check_size(site.name, len(items))
        return Listing(items, problems)

    def _headers(self, token: str) -> dict[str, str]:
        headers = {"X-Plex-Product": "Matinee", "X-Plex-Client-Identifier": self.client_id}
        return headers | ({"X-Plex-Token": token} if token else {})

    def _server(self, token: str, refusal: str = "Plex did not accept that token.") -> Site:
        return Site("Plex", self.address, self._headers(token), {401: refusal, 403: refusal})

    def _plex_tv(self, token: str = "") -> Site:
        address = (os.environ.get("MATINEE_PLEX_URL") or "https://plex.tv").rstrip("/")
        return Site("Plex", address, self._headers(token), {404: "The code has expired. Start again."}, is_public=True)

    def _with_token(self, typed: str) -> SignedIn:
        token = checked_token(typed)
        _film_sections(self._server(token))
        return SignedIn([self], token)

    def _with_code(self) -> Code:
        site = self._plex_tv()
        reply = site.post("/api/v2/pins")
        pin, code = number_at(reply, "id"), text_at(reply, "code")[:40]
        if pin is None or not code:
            raise site.bad_reply()
        return Code(f"Open https://plex.tv/link and enter {code}.", partial(self._check_code, pin))

    def _check_code(self, pin: int) -> SignedIn | None:
        """The account's token is for plex.tv alone, and is not kept. The server has a token of its own."""
        if not (token := text_at(self._plex_tv().get(f"/api/v2/pins/{pin}"), "authToken")):
            return None
        site = self._plex_tv(checked_token(token))
        servers = objects_at(site.get("/api/v2/resources", {"includeHttps": 1}))
        server = next(filter(self._is_this_server, servers), None)
        if not (server_token := text_at(server, "accessToken")):
            raise MatineeError(f"That Plex account has no access to the server at {self.address}.")
        account = replies.short_text(text_at(site.get_if_offered("/api/v2/user"), "username"))
        machine_id = text_at(server, "clientIdentifier")
        return replace(self, account=account, machine_id=machine_id)._with_token(server_token)

    def _is_this_server(self, server: Fields) -> bool:
        if self.machine_id:
            return text_at(server, "clientIdentifier") == self.machine_id
        return any(text_at(each, "uri") == self.address for each in objects_at(server, "connections"))

    def _item(self, row: Fields) -> Item:
        # Older libraries have one `guid`, such as com.plexapp.agents.imdb://tt0113277?lang=en.
        ids = " ".join([*(text_at(each, "id") for each in objects_at(row, "Guid")), text_at(row, "guid")])
        tmdb = re.search(r"\b(?:tmdb|themoviedb)://(\d+)", ids)
        film = replies.film_from(
            text_at(row, "title"),
            year=number_at(row, "year"),
            ids=ids,
            tmdb=tmdb[1] if tmdb else "",
            original_title=text_at(row, "originalTitle"),
            seconds=(number_at(row, "duration") or 0) // 1000,
        )
        key = text_at(row, "ratingKey")
        paths = [text_at(part, "file") for media in objects_at(row, "Media")[:1] for part in objects_at(media, "Part")]
        details = f"server/{quote(self.machine_id, safe='')}/details?key={quote(f'/library/metadata/{key}', safe='')}"
        page = f"{self.address}/web/index.html" + (f"#!/{details}" if self.machine_id else "")
        return Item(key, film, replies.shown_paths(*paths), page, _watched(row))


def _container(site: Site, reply: object) -> Fields:
    if not isinstance(container := value_at(reply, "MediaContainer"), dict):
        raise site.bad_reply()
    return container


def _rows(site: Site, container: Fields, name: str, id_field: str) -> list[Fields]:
    """Plex leaves out a list that is empty."""
    return replies.checked_rows(site, container.get(name, [] if container.get("size") == 0 else None), id_field)


def _film_sections(site: Site) -> list[Fields]:
    sections = _rows(site, _container(site, site.get("/library/sections")), "Directory", "key")
    if len(sections) > replies.MOST_PAGES:
        raise site.bad_reply()
    return [each for each in sections if each.get("type") == "movie"]


def _page(site: Site, section: str, start: int) -> Page:
    paging = {"X-Plex-Container-Start": str(start), "X-Plex-Container-Size": str(replies.PAGE_SIZE)}
    query = {"type": "1", "includeGuids": "1", "sort": "addedAt"} | paging
    container = _container(site, site.get(f"/library/sections/{quote(section, safe='')}/all", query))
    return Page(_rows(site, container, "Metadata", "ratingKey"), number_at(container, "totalSize"))


def _watched(row: Fields) -> Watched | None:
    """`lastViewedAt` is also set on a film that was only started."""
    if not (times := number_at(row, "viewCount")):
        return None
    seconds = number_at(row, "lastViewedAt") or 0
    last_at = datetime.fromtimestamp(seconds, UTC).isoformat() if 0 < seconds < _LAST_TIME else None
    return Watched(times, last_at, is_partway=bool(number_at(row, "viewOffset")))
