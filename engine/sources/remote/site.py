"""Asking one server for JSON, so that its token goes nowhere else and its replies stay within limits."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from engine.build.net.client import (
    BAD_ADDRESS,
    CHECK_NETWORK,
    UNREACHABLE,
    ReplyTooLargeError,
    how_it_failed,
    open_client,
    read_body,
    site_of,
    why_unreachable,
)
from engine.errors import MatineeError

SECONDS = 20.0
LARGEST_REPLY = 32 << 20
_CONNECT_SECONDS, _MOST_REDIRECTS = 5, 3


class RefusedError(MatineeError):
    """The server answered with an error status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Site:
    """Errors never quote a reply or a header, because either may hold the token."""

    name: str
    address: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    # What to say for a status that this service gives a meaning.
    refusals: Mapping[int, str] = field(default_factory=dict)
    is_public: bool = False  # a service on the internet, and not the person's own server
    if_unreachable: str = "Check that the server is running, and that the address is right"

    def get(self, path: str, query: Mapping[str, str | int] | None = None) -> Any:
        return self._ask("GET", path, query, None)

    def get_if_offered(self, path: str) -> Any:
        """None if the server is there but refuses this request."""
        try:
            return self.get(path)
        except RefusedError:
            return None

    def post(self, path: str, body: object = None) -> Any:
        return self._ask("POST", path, None, body)

    def bad_reply(self) -> MatineeError:
        return MatineeError(f"The reply from {self.address} is not what {self.name} sends. Check the address.")

    def _ask(self, method: str, path: str, query: Mapping[str, str | int] | None, body: object) -> Any:
        # A proxy could read the token in a plain request, and could not reach a server at home.
        use_proxy = self.is_public and self.address.startswith("https://")
        try:
            with open_client(SECONDS, follow_redirects=False, use_proxy=use_proxy) as client:
                data = self._send(client, method, httpx.URL(self.address + path, params=query), body)
        except BAD_ADDRESS:
            raise MatineeError(f"{self.address} is not a web address, or redirects to something that is not.") from None
        except UNREACHABLE as error:
            advice = CHECK_NETWORK if self.is_public else self.if_unreachable
            raise MatineeError(why_unreachable(error, self.address, advice=advice)) from None
        except httpx.HTTPError as error:
            raise MatineeError(f"The reply from {self.address} {how_it_failed(error)}. Try again later.") from None
        except ReplyTooLargeError:
            raise MatineeError(f"{self.address} sent more than {LARGEST_REPLY >> 20} MB at once.") from None
        try:
            return json.loads(data)
        except ValueError, RecursionError:
            raise self.bad_reply() from None

    def _send(self, client: httpx.Client, method: str, url: httpx.URL, body: object) -> bytes:
        headers = {"Accept": "application/json", "User-Agent": "Matinee", **self.headers}
        timeout = httpx.Timeout(SECONDS, connect=_CONNECT_SECONDS)
        for _ in range(_MOST_REDIRECTS + 1):
            with client.stream(method, url, json=body, headers=headers, timeout=timeout) as reply:
                if reply.is_success:
                    return read_body(reply, LARGEST_REPLY, 2 * SECONDS)
                if not reply.has_redirect_location:
                    raise self._refusal(reply.status_code)
                target = url.join(reply.headers["Location"])
            if site_of(target) != site_of(url) or target.userinfo:
                raise MatineeError(
                    f"{self.address} redirects to {site_of(target)}. Matinee signs in only at the address that you "
                    "gave. If the server has moved, add it at its new address."
                )
            url = target
        raise MatineeError(f"{self.address} redirects too many times.")

    def _refusal(self, status: int) -> RefusedError:
        answered = f"{self.address} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        advice = "Try again later" if httpx.codes.is_server_error(status) else f"Check that it is {self.name}'s address"
        return RefusedError(self.refusals.get(status, f"{answered}. {advice}."), status)


def server_address(typed: str, usual_port: int) -> str:
    """The server's address, from a host's name or from the address of one of its pages."""
    typed = typed.strip()
    if "@" in typed or re.search(r"(?i)token=|api_?key=", typed):
        raise MatineeError("Leave the name, password or token out of the address. Matinee asks for them.")
    error = MatineeError(f"“{typed[:80]}” is not a web address, such as http://192.168.1.20:{usual_port}.")
    try:
        url = httpx.URL(typed if "://" in typed else f"http://{typed}")
        if "://" not in typed and not re.match(r"[^/]*:\d+(/|$)", typed):
            url = url.copy_with(port=usual_port)
        if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", url.host) or (url.port or 0) > 0xFFFF:
            raise error
    except BAD_ADDRESS:
        raise error from None
    path = url.raw_path.decode("ascii").partition("?")[0]
    return site_of(url) + re.sub(r"/(web|jsonrpc)(/.*)?$", "", path).rstrip("/")
